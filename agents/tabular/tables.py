"""What a tabular method works with: its table, its settings and one step of experience."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...worlds.settings import ALPHA, STEP_SIZE
from ...worlds.table import Floats, Indices, OutcomeTable
from ..compiled import Records, kernel, span
from ..method import INITIAL_VALUE
from .history import UPDATES_KEPT, History

NONE = -1
LEARNING = (ALPHA, STEP_SIZE, INITIAL_VALUE)
ONE_OVER_K = STEP_SIZE.choices.index("1/k")


class Transition(NamedTuple):
    state: int
    pair: int
    """The state and the action taken in it, as one index into Q."""
    entered: int
    next_state: int
    reward_index: int
    noise: float
    reward: float
    """What was paid, noise included."""
    discount: float
    """γ, or 0 when the episode has truly ended."""
    ends: bool = False
    """For a model to remember, since at γ 0 the discount does not tell."""


class Settings(NamedTuple):
    """What people can change while the agent learns. A choice is the index of its word."""

    rewards: Floats
    continuing: bool
    max_steps: int
    gamma: float = 0.0
    alpha: float = 0.0
    step_size: int = 0
    exploration: int = 0
    epsilon: float = 0.0
    decay_steps: int = 0
    temperature: float = 0.0
    confidence: float = 0.0


class Tables[M](NamedTuple):
    values: Floats
    """Q by pair or, for a method that only predicts, V by state."""
    counts: NDArray[np.int64]
    """How often each of those has been updated."""
    first_pair: Indices
    """Where each state's actions begin."""
    policy: Floats
    """By pair: the chances of the policy being predicted, or room to work out one's own."""
    history: History
    memory: M
    """Whatever else the method keeps. A field that is named after a setting holds its value."""


def new_tables(world: OutcomeTable, values: Floats, history: History) -> Tables[tuple]:
    counts = np.zeros(len(values), np.int64)
    return Tables(values, counts, world.first_pair, np.zeros(world.n_pairs), history, ())


@kernel
def best_value(agent: Tables, state: int) -> float:
    """max Q(state, ·), over the legal actions."""
    first, stop = span(agent.first_pair, state)
    best = agent.values[first]
    for pair in range(first + 1, stop):
        best = max(best, agent.values[pair])
    return best


@kernel
def step_size(agent: Tables, settings: Settings, entry: int) -> float:
    return 1 / agent.counts[entry] if settings.step_size == ONE_OVER_K else settings.alpha


@kernel
def move_toward(
    agent: Tables,
    settings: Settings,
    step: Transition,
    entry: int,
    bootstrap: float,
    next_entry: int = NONE,
    trace: float = 1.0,
    noted: bool = True,
) -> float:
    """Move one entry of the table by α toward r + γ × bootstrap. Returns the error, δ."""
    agent.counts[entry] += 1
    alpha = step_size(agent, settings, entry)
    return move_by(agent, alpha, settings.gamma, step, entry, bootstrap, next_entry, trace, noted)


@kernel
def move_by(
    agent: Tables,
    alpha: float,
    gamma: float,
    step: Transition,
    entry: int,
    bootstrap: float,
    next_entry: int,
    trace: float,
    noted: bool,
) -> float:
    old = agent.values[entry]
    error = step.reward + step.discount * bootstrap - old
    agent.values[entry] = old + alpha * trace * error

    if noted:  # for the page to show
        agent.history.progress[0].updates += 1
        note = latest_note(agent)
        note.entry, note.old, note.new = entry, old, agent.values[entry]
        note.entered, note.reward, note.discount = step.entered, step.reward, step.discount
        note.next_state, note.next_entry, note.bootstrap = step.next_state, next_entry, bootstrap
        note.alpha, note.gamma = alpha, gamma
    return error


@kernel
def latest_note(agent: Tables) -> Records:
    return agent.history.updates[(agent.history.progress[0].updates - 1) & (UPDATES_KEPT - 1)]
