"""The table and the curves as text for spreadsheets and papers.

`session` is read only by the functions that take it. What they return is a copy, which another
thread may write out while the run goes on.
"""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from ..worlds.errors import InputError
from ..worlds.table import Floats
from .latex import Row, tabular
from .learned import Learned
from .learner_run import LearnerRun
from .session import Session
from .views.curves import shown_checks, shown_progress
from .views.past import label_of

MOST_ACTIONS_AS_COLUMNS = 10

_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@]")
_NUMBER = re.compile(r"[+-]\d+(\.\d+)?")


class Curve(NamedTuple):
    run: int
    label: str
    name: str
    axis: str
    x: Floats
    y: Floats


def table_csv(learned: Learned) -> str:
    return csv_text(_table(learned))


def table_latex(learned: Learned) -> str:
    headings, *rows = _table(learned)
    return tabular(headings, rows)


def curves_of(session: Session) -> list[Curve]:
    """Every curve of every run on screen."""
    curves = []
    for number, lane in enumerate(session.lanes, 1):
        if not isinstance(lane.run, LearnerRun):
            progress = "sweep", "largest_change", "change_bound"
        elif lane.run.world.continuing:
            progress = "step", "reward_per_step"
        else:
            progress = "episode", "return", "share_cut_short"
        checks = "step", "distance", "greedy_value", "optimal_value"
        label = label_of(lane, session.lanes)
        for (axis, *names), (x, *ys) in [
            (progress, shown_progress(lane)),
            (checks, shown_checks(lane, session.look.blind)),
        ]:
            named = zip(names, ys, strict=False)
            curves += [Curve(number, label, name, axis, x, y) for name, y in named]
    return curves


def curves_csv(curves: Iterable[Curve]) -> str:
    """One row to a point."""
    rows: list[Row] = [("run", "label", "curve", "axis", "x", "y")]
    for *names, xs, ys in curves:
        rows += [(*names, int(x), y) for x, y in zip(xs, _cells(ys), strict=True)]
    return csv_text(rows)


def _table(learned: Learned) -> Iterator[Row]:
    """The headings, then a row for each state in which an agent can be."""
    world, table = learned.setup.world, learned.setup.world.table
    if not learned.setup.has_table:
        raise InputError("a network on a simulation has no table of values to export")
    states = np.flatnonzero(world.open)
    names = map(world.state_name, states.tolist())
    if not learned.setup.learns_q:
        yield "state", "V"
        yield from zip(names, _cells(learned.values[states]), strict=True)
        return
    pairs = np.flatnonzero(table.spread(world.open))
    owners = table.spread(np.arange(table.n_states))[pairs]
    actions, values = table.action[pairs], learned.values[pairs]
    used = np.flatnonzero(np.bincount(actions))
    if len(used) > MOST_ACTIONS_AS_COLUMNS:  # too wide for a page, and perhaps nearly all blank
        yield "state", "action", "Q"
        for state, action, q in zip(owners.tolist(), actions.tolist(), _cells(values), strict=True):
            yield world.state_name(state), world.action_names[action], q
        return
    wide = np.full((len(used), len(states)), np.nan)
    wide[used.searchsorted(actions), states.searchsorted(owners)] = values
    yield "state", *(world.action_names[action] for action in used)
    yield from zip(names, *map(_cells, wide), strict=True)


def _cells(values: Floats) -> list[float | None]:
    """What is not a number is left blank. Adding zero turns −0.0 into 0.0."""
    return np.where(np.isnan(values), np.array(None), values + 0).tolist()


def csv_text(rows: Iterable[Row]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(
        [_as_text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    return text.getvalue()


def _as_text(name: str) -> str:
    """An apostrophe stops a spreadsheet from running a name as a formula."""
    return f"'{name}" if _FORMULA.match(name) and not _NUMBER.fullmatch(name) else name
