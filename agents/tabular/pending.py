"""Steps whose update has to wait for what follows them."""

from typing import NamedTuple

import numpy as np

from ..compiled import Records, kernel
from .tables import Settings, Tables, Transition

STEP = np.dtype(
    [(name, np.uint32) for name in ("state", "pair", "entered", "next_state", "reward_index")]
    + [("repeat", np.bool_), ("noise", np.float64), ("reward", np.float64)],
    align=True,
)


class Pending(NamedTuple):
    steps: Records
    """A ring, whose size is a power of two."""
    waiting: Records
    """One record: the steps from `oldest` up to `stop` are waiting."""


def new_pending(size: int) -> Pending:
    waiting = np.zeros(1, [("oldest", np.int64), ("stop", np.int64)])
    return Pending(np.zeros(size, STEP).view(np.recarray), waiting.view(np.recarray))


@kernel
def count_waiting(pending: Pending) -> int:
    return pending.waiting[0].stop - pending.waiting[0].oldest


@kernel
def step_at(pending: Pending, place: int) -> Records:
    return pending.steps[place & (len(pending.steps) - 1)]


@kernel
def hold(pending: Pending, step: Transition) -> Records:
    held = step_at(pending, pending.waiting[0].stop)
    pending.waiting[0].stop += 1
    held.state, held.pair, held.entered = step.state, step.pair, step.entered
    held.next_state, held.reward_index, held.noise = step.next_state, step.reward_index, step.noise
    return held


@kernel
def reward_at(pending: Pending, settings: Settings, place: int) -> float:
    """A held step's reward, looked up afresh in case it was edited."""
    held = step_at(pending, place)
    held.reward = settings.rewards[held.reward_index] + held.noise
    return held.reward


@kernel
def leap(pending: Pending, place: int, reward: float, discount: float) -> Transition:
    """The held steps from this one to the newest, as a single transition."""
    first, last = step_at(pending, place), step_at(pending, pending.waiting[0].stop - 1)
    return Transition(
        first.state, first.pair, first.entered, last.next_state, 0, 0.0, reward, discount
    )


@kernel
def release(pending: Pending, settings: Settings, discount: float) -> Transition:
    """Hand back the oldest step, with the discounted rewards of all that followed it."""
    waiting = pending.waiting[0]
    total, weight = reward_at(pending, settings, waiting.oldest), 1.0
    for place in range(waiting.oldest + 1, waiting.stop):
        weight *= settings.gamma
        total += weight * reward_at(pending, settings, place)
    waiting.oldest += 1
    return leap(pending, waiting.oldest - 1, total, weight * discount)


def one_pending(agent: Tables) -> Pending:
    """The memory of a method that waits only for the next action."""
    return new_pending(1)
