"""Values by name: those of one inspected state, and the rows of the table that are in sight."""

from dataclasses import dataclass

import numpy as np

from ...agents.exact.solver import Solution
from ...worlds.grid import Grid
from ..learned import Learned
from ..learner_run import LearnerRun
from ..look import Look
from ..run import Run
from .scenery import own_reward

MOST_ACTIONS = 10
MOST_COLUMNS = 64
ROWS_IN_SIGHT = 32


@dataclass(frozen=True)
class Reading:
    title: str
    learned: float | None
    exact: float | None
    action: str | None = None
    reward: float | None = None
    """In a graph, what the action pays on average."""


@dataclass(frozen=True)
class Inspection:
    state: int
    name: str
    label: str
    reward: float | None
    """In a grid, the cell's own reward."""
    visits: int | None
    readings: list[Reading]
    more: int
    """How many actions are left out. They are the least valued."""
    policy: list[str]
    """The actions that have been painted here."""


@dataclass(frozen=True)
class Sheet:
    total: int
    first: int
    followed: int | None
    """The row that was last updated."""
    headings: list[str]
    rows: list[tuple[int, str, list[tuple[int, float] | None]]]
    """A state, its name and, under each heading, the slot and value of a legal action."""


def inspect(run: Run, look: Look, learned: Learned, exact: Solution | None) -> Inspection | None:
    world, table, state = run.world, run.world.table, look.inspected
    if state is None or state >= world.n_states:
        return None
    is_grid, learns_q = isinstance(world, Grid), run.setup.learns_q
    pairs = np.array(table.pairs(state))
    listed = pairs[: len(pairs) * (table.playable[state] and (learns_q or not is_grid))]
    if len(listed) > MOST_ACTIONS:
        order = np.argsort(-learned.q[listed], kind="stable") if learns_q else listed - listed[0]
        listed = np.sort(listed[order[:MOST_ACTIONS]])
    truth = float(learned.exact_v(exact)[state]) if exact else None
    readings = [Reading("max Q" if learns_q else "V", float(learned.v[state]), truth)]
    for pair in listed.tolist():
        action = world.action_names[table.action[pair]]
        outcomes = slice(*table.first_outcome[pair : pair + 2])
        reward = table.probability[outcomes] @ table.rewards[table.reward_index[outcomes]]
        readings.append(
            Reading(
                title=f"Q({action})",
                learned=float(learned.values[pair]) if learns_q else None,
                exact=float(exact.q[pair]) if exact else None,
                action=action,
                reward=None if is_grid or look.blind else float(reward),
            )
        )
    return Inspection(
        state=state,
        name=world.state_name(state),
        label=world.labels[state] if isinstance(world, Grid) else "",
        reward=own_reward(world, state) if isinstance(world, Grid) else None,
        visits=int(run.history.visits[pairs].sum()) if isinstance(run, LearnerRun) else None,
        readings=readings,
        more=len(pairs) - len(listed) if len(listed) else 0,
        policy=list(run.setup.painted.get(world.state_name(state), ())),
    )


def sheet_of(look: Look, learned: Learned, updated: int | None) -> Sheet:
    world, table = learned.setup.world, learned.setup.world.table
    states = np.flatnonzero(world.open)
    first = min(look.table_row, len(states) - 1)
    in_sight = states[first : first + ROWS_IN_SIGHT].tolist()
    followed = None if updated is None else int(states.searchsorted(updated))
    if not learned.setup.learns_q:
        rows = [(s, world.state_name(s), [(0, float(learned.values[s]))]) for s in in_sight]
        return Sheet(len(states), first, followed, ["V"], rows)  # pyright: ignore

    def cells(state: int) -> dict[int, tuple[int, float]]:
        pairs = enumerate(table.pairs(state)[:MOST_COLUMNS])
        return {int(table.action[p]): (slot, float(learned.values[p])) for slot, p in pairs}

    by_state = {state: cells(state) for state in in_sight}
    few = len(world.action_names) <= MOST_COLUMNS
    used = sorted({action for row in by_state.values() for action in row})
    columns = range(len(world.action_names)) if few else used[:MOST_COLUMNS]
    return Sheet(
        len(states),
        first,
        followed,
        [world.action_names[action] for action in columns],
        [(s, world.state_name(s), [row.get(a) for a in columns]) for s, row in by_state.items()],
    )
