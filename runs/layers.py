"""The numbers behind each layer of the picture, and behind one inspected cell."""

import math
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from ..agents.exact.solver import Solution
from ..worlds.grid import Grid
from ..worlds.terrain import NOWHERE
from .learned import Learned
from .session import Look

MOST_CELLS_WITH_WORDS = 1_000


class Kind(IntEnum):
    """How a cell is drawn. `static/protocol.js` has the same list."""

    FLOOR = 0
    START = 1
    BONUS = 2
    PENALTY = 3
    WALL = 4
    GOAL = 5
    PIT = 6
    JUMP = 7


@dataclass(frozen=True)
class Marking:
    state: int
    label: str
    reward: float | None


@dataclass(frozen=True)
class Inspection:
    state: int
    label: str
    reward: float | None
    visits: int
    learned: list[float]
    """The state's value and then, where the agent has Q, each action's."""
    exact: list[float] | None


def cell_kinds(world: Grid) -> np.ndarray:
    terrain, reward, step = world.terrain, world.cell_rewards, world.step_reward
    kinds = np.zeros(len(reward), np.uint8)
    kinds[reward > step] = Kind.BONUS
    kinds[reward < step] = Kind.PENALTY
    kinds[terrain.start] = Kind.START
    kinds[terrain.end] = Kind.GOAL
    kinds[terrain.end & (reward <= min(step, 0))] = Kind.PIT
    kinds[terrain.sends_to != NOWHERE] = Kind.JUMP
    kinds[terrain.wall] = Kind.WALL
    return kinds


def markings(world: Grid) -> list[Marking]:
    """The cells that carry a word or a reward, unless they are too small for either."""
    if len(world.labels) > MOST_CELLS_WITH_WORDS:
        return []
    marked = np.flatnonzero((world.labels != "") | ~np.isnan(world.cell_rewards)).tolist()
    return [Marking(state, world.labels[state], _own_reward(world, state)) for state in marked]


def layer_arrays(
    look: Look, learned: Learned, exact: Solution | None, visits: np.ndarray
) -> tuple[dict[str, np.ndarray], float]:
    """The arrays to draw, and the value at which colours are strongest."""
    world = learned.setup.world
    table, learns_q = world.table, learned.setup.method.learns_q
    wedges = look.layer == "q" and learns_q
    if look.layer == "visits":
        field = table.row_sum(visits)
    elif look.layer == "error":
        field = learned.v - learned.exact_v(exact) if exact else np.full(table.n_states, np.nan)
    else:
        field = learned.v

    # States set the scale, not actions, so that a cliff's −100 does not wash out the rest.
    sizes = np.abs(field[world.terrain.open & np.isfinite(field)])
    scale = sizes.max(initial=0)
    if wedges and (moved := np.abs(learned.values[learned.values != 0])).size:
        scale = max(scale, np.median(moved[:: 1 + len(moved) // 500]))

    arrays: dict[str, np.ndarray] = {} if wedges else {"field": field.astype(np.float32)}
    if wedges or look.table:
        arrays["entries"] = learned.values.astype(np.float32)
    if look.arrows:
        arrays["best"] = learned.best.view(np.uint8)
    return arrays, _round_up(float(scale))


def inspect(
    state: int | None, learned: Learned, exact: Solution | None, visits: np.ndarray
) -> Inspection | None:
    world = learned.setup.world
    if state is None or state >= world.table.n_states:
        return None
    pairs = list(world.table.pairs(state))
    shown = pairs if learned.setup.method.learns_q else []
    return Inspection(
        state=state,
        label=world.labels[state],
        reward=_own_reward(world, state),
        visits=int(visits[pairs].sum()),
        learned=[float(learned.v[state]), *learned.values[shown].tolist()],
        exact=[float(learned.exact_v(exact)[state]), *exact.q[shown].tolist()] if exact else None,
    )


def _own_reward(world: Grid, state: int) -> float | None:
    reward = float(world.cell_rewards[state])
    return None if math.isnan(reward) else reward


def _round_up(size: float) -> float:
    """The next round number, so that the legend holds still."""
    if size < 1e-30:
        return 1.0
    power = 10.0 ** math.floor(math.log10(size))
    return next(n * power for n in (1, 1.5, 2, 3, 5, 7.5, 10) if size <= n * power * 1.001)
