"""The numbers behind each layer of the picture, for the states that are in sight."""

import math

import numpy as np

from ...agents.exact.solver import Solution
from ...worlds.table import Floats, OutcomeTable
from ..learned import Learned
from ..learner_run import LearnerRun
from ..look import Look
from ..run import Run
from ..starting import is_ready
from .scenery import Scenery

MOST_CELLS_IN_FULL = 2_500
SMALLEST_CELL_WITH_WEDGES = 4
SMALLEST_CELL_WITH_ARROWS = 7
MOST_DOTS = 6_000


def layer_arrays(
    run: Run, look: Look, scenery: Scenery, learned: Learned, exact: Solution | None
) -> tuple[dict[str, np.ndarray], float]:
    """The arrays to draw, and the value at which colours are strongest."""
    table, sight = run.world.table, slice(scenery.first, scenery.stop)
    cell = math.inf if scenery.states <= MOST_CELLS_IN_FULL else look.cell
    by_action = look.layer == "q" and run.setup.learns_q and cell >= SMALLEST_CELL_WITH_WEDGES
    visits = run.history.visits if isinstance(run, LearnerRun) else None
    field = field_of(run, look, learned, exact)

    # States set the scale, not actions, so that a cliff's −100 does not wash out the rest.
    scale = np.abs(field).max(initial=0, where=run.world.open & np.isfinite(field))
    if by_action and (moved := np.abs(learned.values[learned.values != 0])).size:
        scale = max(scale, np.median(moved[:: 1 + len(moved) // 500]))

    arrays: dict[str, np.ndarray] = {}
    if scenery.picture == "grid":
        pairs = _by_direction(table, scenery)
        arrays["entries" if by_action else "field"] = (
            learned.values[pairs] if by_action else field[sight]
        )
        if look.arrows and cell >= SMALLEST_CELL_WITH_ARROWS:
            arrays["arrows"] = arrows_of(run, look, learned)[pairs]
    else:
        arrays["field"] = field[sight]
        if exact:
            arrays["exact_field"] = learned.exact_v(exact)[sight]
        if scenery.picture != "chart":
            arrays |= {"entries": learned.values} if run.setup.learns_q else {}
            arrays |= {"arrows": arrows_of(run, look, learned)} if look.arrows else {}
            arrays |= {"exact_entries": exact.q} if exact else {}
            arrays |= {} if visits is None else {"visits": visits}
        elif look.arrows:
            arrays["dots"] = _dots(table, scenery, arrows_of(run, look, learned))
    small = {n: a if a.dtype.kind == "u" else a.astype(np.float32) for n, a in arrays.items()}
    return small, round_up(float(scale))


def field_of(run: Run, look: Look, learned: Learned, exact: Solution | None) -> Floats:
    """By state, the number that the layer shows."""
    table = run.world.table
    if look.layer == "visits" and isinstance(run, LearnerRun):
        return table.row_sum(run.history.visits)
    if look.layer == "error":
        return learned.v - learned.exact_v(exact) if exact else np.full(table.n_states, np.nan)
    return learned.v


def _by_direction(table: OutcomeTable, scenery: Scenery) -> slice | np.ndarray:
    """The pair of each cell in sight and each direction. An exit stands for all directions."""
    if table.n_pairs == table.n_states * scenery.moves:
        return slice(scenery.first * scenery.moves, scenery.stop * scenery.moves)
    first = table.first_pair[scenery.first : scenery.stop + 1, None]
    return np.minimum(first[:-1] + np.arange(scenery.moves), first[1:] - 1).ravel()


def arrows_of(run: Run, look: Look, learned: Learned) -> np.ndarray:
    """By pair, from 0 to 255: how likely each action is, beside the likeliest in its state."""
    setup = run.setup
    given = setup.method.seeks == "policy" or setup.method.improves or setup.method.samples
    if (given and not look.lookahead) or setup.values.get("exploration") == "softmax":
        if not (is_ready(setup.method) or setup.method.samples):
            return np.zeros(setup.world.table.n_pairs, np.uint8)
        return _relative(setup.world.table, run.policy(learned))
    # Looking ahead uses the model, so it cannot be done blind.
    return learned.best * np.uint8(0 if look.blind and not setup.learns_q else 255)


def _relative(table: OutcomeTable, policy: Floats) -> np.ndarray:
    return np.rint(255 * policy / table.spread(table.row_max(policy))).astype(np.uint8)


def _dots(table: OutcomeTable, scenery: Scenery, arrows: np.ndarray) -> np.ndarray:
    """Rows of state, action and strength, for each arrow in sight."""
    first, stop = table.first_pair[[scenery.first, scenery.stop]]
    pairs = (first + np.flatnonzero(arrows[first:stop])[:MOST_DOTS]).astype(np.uint32)
    states = table.states_of(pairs)
    rows = np.column_stack([states, table.action[pairs], arrows[pairs]])
    return rows[table.playable[states]].astype(np.uint32)


def round_up(size: float) -> float:
    """The next round number, so that the legend holds still."""
    if size < 1e-30:
        return 1.0
    power = 10.0 ** math.floor(math.log10(size))
    return next(n * power for n in (1, 1.5, 2, 3, 5, 7.5, 10) if size <= n * power * 1.001)
