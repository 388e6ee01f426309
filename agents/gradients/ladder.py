"""What weights ∇log π(a|s) in the policy gradient, rung by rung (Sutton and Barto, 13.3 to 13.5).

Each rung drops some noise from the one before. The first four have the true gradient as their
mean; the last two have it only as far as the critic is right.
"""

from typing import NamedTuple

import numpy as np

from ...worlds.settings import Setting
from ...worlds.table import Floats
from ..compiled import Records, entry_point, interpreted, kernel

WEIGHT = Setting(
    name="weight",
    label="weight",
    help="What multiplies ∇log π: the whole return, the reward to go, that minus the last batch's "
    "mean return, or that minus a learned V(s).",
    choices=("return", "to-go", "constant", "learned"),
    default="learned",
)
ADVANTAGE = Setting(
    name="advantage",
    label="advantage",
    help="What multiplies ∇log π: the critic's Q(s,a) − V(s), or the TD error r + γV(s′) − V(s).",
    choices=("q-v", "td"),
    default="td",
)
RUNGS = (*WEIGHT.choices, *ADVANTAGE.choices)
RETURN, TO_GO, CONSTANT, LEARNED, Q_MINUS_V, TD = range(len(RUNGS))

BATCH_EPISODES = Setting(
    name="batch_episodes",
    symbol="m",
    label="episodes a batch",
    help="The policy moves after every m episodes, along the mean of their gradients.",
    low=1,
    high=200,
    default=8,
    whole=True,
)
FADE = Setting(
    name="fade",
    label="γᵗ factor",
    help="Whether step t counts γᵗ times, as in the true gradient. Most programs leave it out, "
    "so that late steps learn as fast as early ones.",
    choices=("off", "on"),
    default="off",
    folded=True,
)
LONGEST_BATCH = 2**15

STEP = np.dtype(
    [(name, np.uint32) for name in ("state", "pair", "next_state", "reward_index")]
    + [("ends", np.bool_), ("last", np.bool_)]  # a true end; an episode's last step for any cause
    + [(name, np.float64) for name in ("noise", "reward", "chance")]
    + [(name, np.float64) for name in ("value", "next_value", "q")]  # by the critic
    + [(name, np.float64) for name in ("to_go", "fade", "weight")],  # by `weigh`
    align=True,
)
TALLY = np.dtype(
    [(name, np.int64) for name in ("steps", "episodes", "used_steps", "used_episodes")]
    + [("updates", np.int64), ("rung", np.int64), ("gamma", np.float64)]
    + [("baseline", np.float64), ("next_baseline", np.float64)]
)


class Batch(NamedTuple):
    gathered: Records
    """The steps since the last update."""
    used: Records
    """The steps of the last update."""
    tally: Records
    """One record: how much each of those holds, and how the used ones were weighed."""


def new_batch(size: int = LONGEST_BATCH) -> Batch:
    arrays = np.zeros(size, STEP), np.zeros(size, STEP), np.zeros(1, TALLY)
    return Batch._make(array.view(np.recarray) for array in arrays)


@kernel
def weigh(steps: Records, rung: int, gamma: float, baseline: float, fades: int) -> float:
    """Give each step of some whole episodes its weight. Returns their mean return."""
    to_go = 0.0
    for t in range(len(steps) - 1, -1, -1):
        step = steps[t]
        if step.last:  # the critic stands in for the rest of an episode that was cut short
            to_go = 0.0 if step.ends else step.next_value
        step.to_go = to_go = step.reward + gamma * to_go

    whole, fade, total, episodes = 0.0, 1.0, 0.0, 0
    for t in range(len(steps)):
        step = steps[t]
        if t == 0 or steps[t - 1].last:
            whole, fade, total, episodes = step.to_go, 1.0, total + step.to_go, episodes + 1
        step.fade = 1.0 if rung == RETURN else fade  # the whole return has the factor in it
        step.weight = step.fade * _advantage(step, rung, whole, gamma, baseline)
        fade *= gamma if fades else 1.0
    return total / max(episodes, 1)


@kernel
def _advantage(step: Records, rung: int, whole: float, gamma: float, baseline: float) -> float:
    if rung == RETURN:
        return whole
    if rung == TO_GO:
        return step.to_go
    if rung == CONSTANT:
        return step.to_go - baseline
    if rung == LEARNED:
        return step.to_go - step.value
    if rung == Q_MINUS_V:
        return step.q - step.value
    return one_step_target(step, gamma) - step.value


@kernel
def one_step_target(step: Records, gamma: float) -> float:
    return step.reward + (0.0 if step.ends else gamma * step.next_value)


@kernel
def close_episode(batch: Batch, wanted: int) -> bool:
    """Mark the end of the episode under way. True if the batch is now complete."""
    tally = batch.tally[0]
    if tally.steps == 0 or batch.gathered[tally.steps - 1].last:
        return False
    batch.gathered[tally.steps - 1].last = True
    tally.episodes += 1
    return tally.episodes >= wanted or tally.steps == len(batch.gathered)


@kernel
def use_batch(batch: Batch, rewards: Floats, rung: int, gamma: float, fades: int) -> None:
    """Weigh the gathered steps, by the rewards as they are now, and begin a new batch."""
    tally = batch.tally[0]
    steps = batch.used[: tally.steps]
    for t in range(len(steps)):
        steps[t] = batch.gathered[t]
        steps[t].reward = rewards[steps[t].reward_index] + steps[t].noise
    tally.rung, tally.gamma, tally.baseline = rung, gamma, tally.next_baseline
    tally.next_baseline = weigh(steps, rung, gamma, tally.baseline, fades)
    tally.used_steps, tally.used_episodes = tally.steps, tally.episodes
    tally.steps, tally.episodes, tally.updates = 0, 0, tally.updates + 1


# The same, for Python to call.
weigh_steps = entry_point(interpreted(weigh))


@entry_point
def weigh_batch(batch: Batch, rewards: Floats, rung: int, gamma: float, fades: int) -> None:
    use_batch(batch, rewards, rung, gamma, fades)


def compile_ladder() -> None:
    batch = new_batch(1)
    weigh_batch(batch, np.zeros(1), RETURN, 0.0, 0)
    weigh_steps(batch.used, RETURN, 0.0, 0.0, 0)
