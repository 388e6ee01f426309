"""What a tabular method works with: its table, its settings and one step of experience."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...worlds.table import Floats, Indices, OutcomeTable
from ..compiled import Records, kernel, span

NONE = -1

TRANSITION = np.dtype(
    [(name, np.int64) for name in ("state", "pair", "entered", "next_state", "reward_index")],
    align=True,
)

UPDATE = np.dtype(
    [(name, np.int64) for name in ("entry", "entered", "next_state", "next_entry")]
    + [(name, np.float64) for name in ("old", "reward", "discount", "bootstrap", "new")]
    + [(name, np.float64) for name in ("alpha", "gamma")],
    align=True,
)
UPDATES_KEPT = 4


class Transition(NamedTuple):
    state: int
    pair: int
    """The state and the action taken in it, as one index into Q."""
    entered: int
    next_state: int
    reward_index: int
    reward: float
    discount: float
    """γ, or 0 when the episode has truly ended."""


class Settings(NamedTuple):
    """Everything that people can change while the agent learns."""

    alpha: float
    gamma: float
    epsilon: float
    max_steps: int
    rewards: Floats


class Tables(NamedTuple):
    values: Floats
    """Q by pair or, for a method that only predicts, V by state."""
    first_pair: Indices
    """Where each state's actions begin."""
    held: Records
    """A transition whose update has to wait; its `pair` is `NONE` while there is none."""
    updates: Records
    """The terms of the last few updates, for the page to show."""
    update_count: NDArray[np.int64]


def new_tables(world: OutcomeTable, size: int, initial_value: float) -> Tables:
    return Tables(
        values=np.full(size, float(initial_value)),
        first_pair=world.first_pair,
        held=np.full(1, NONE, TRANSITION).view(np.recarray),
        updates=np.zeros(UPDATES_KEPT, UPDATE).view(np.recarray),
        update_count=np.zeros(1, np.int64),
    )


@kernel
def best_value(agent: Tables, state: int) -> float:
    """max Q(state, ·), over the legal actions."""
    first, stop = span(agent.first_pair, state)
    best = agent.values[first]
    for pair in range(first + 1, stop):
        best = max(best, agent.values[pair])
    return best


@kernel
def move_toward(
    agent: Tables,
    settings: Settings,
    step: Transition,
    entry: int,
    bootstrap: float,
    next_entry: int = NONE,
) -> None:
    """Move one entry of the table by α toward the target r + γ × bootstrap, and note the terms."""
    old = agent.values[entry]
    target = step.reward + step.discount * bootstrap
    agent.values[entry] = old + settings.alpha * (target - old)

    note = agent.updates[agent.update_count[0] & (UPDATES_KEPT - 1)]
    agent.update_count[0] += 1
    note.entry, note.old, note.new = entry, old, agent.values[entry]
    note.entered, note.reward, note.discount = step.entered, step.reward, step.discount
    note.next_state, note.next_entry, note.bootstrap = step.next_state, next_entry, bootstrap
    note.alpha, note.gamma = settings.alpha, settings.gamma


@kernel
def hold(agent: Tables, step: Transition) -> None:
    held = agent.held[0]
    held.state, held.pair, held.entered = step.state, step.pair, step.entered
    held.next_state, held.reward_index = step.next_state, step.reward_index


@kernel
def is_holding(agent: Tables) -> bool:
    return agent.held[0].pair != NONE


@kernel
def release(agent: Tables, settings: Settings, discount: float) -> Transition:
    """Hand back the held transition. Its reward is looked up afresh, in case it was edited."""
    held = agent.held[0]
    pair, held.pair = held.pair, NONE
    reward = float(settings.rewards[held.reward_index])
    return Transition(
        held.state, pair, held.entered, held.next_state, held.reward_index, reward, discount
    )
