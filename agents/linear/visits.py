"""Counts of visits, which set the learning rate and lead the exploring.

A far state is seen too seldom for a schedule of steps: α and ε have fallen by the time it is
reached. Counts are kept by weight, so states that look alike share them, as they share values.

Old tries are forgotten. Otherwise an action that was tried often under a poor policy would keep
that policy's value: it would look too bad to be tried again, and its α would be too low to mend it.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from ...worlds.settings import Setting
from ...worlds.table import Floats
from ..compiled import kernel
from ..features import Features
from ..schedules import Schedule

COUNTED = 2
"""The third choice of a schedule: `visits` for α, and `bonus` for ε."""
FIRST_RATE, HALVED_AT, LOWEST_RATE = 0.5, 3, 0.001
FORGETS_EVERY, FORGETS_BY_WEIGHT = 5_000, 20
BONUS, BONUS_EPSILON = Schedule(4, 0.004, 300_000), 0.003
"""SARSA's values include what exploring costs, so both must end up small beside a deep pit."""
TINY = 1e-12


def rate_by_visits(setting: Setting, choice: Setting) -> tuple[Setting, Setting]:
    rule = f"{FIRST_RATE:g} / (1 + n / {HALVED_AT}), down to {LOWEST_RATE:g}"
    help = (
        f"By visits, α is {rule}, after n tries of that action in that state. Every n is halved "
        f"after each {FORGETS_EVERY:,} updates, or {FORGETS_BY_WEIGHT} a weight if that is more."
    )
    return setting, _with_default(choice, "visits", help)


def exploring_by_bonus(setting: Setting, choice: Setting) -> tuple[Setting, Setting]:
    help = (
        f"With a bonus, ε is {BONUS_EPSILON:g}, and an action that has been tried n times looks "
        f"better by c / √(n + 1) of the largest reward seen. c goes from {BONUS.start:g} to "
        f"{BONUS.end:g} over {BONUS.steps:,} steps, and is 0 from then on."
    )
    return setting, _with_default(choice, "bonus", help)


def _with_default(choice: Setting, word: str, help: str) -> Setting:
    choices = (*choice.choices, word)
    return replace(choice, choices=choices, default=word, help=f"{help} {choice.help}")


def counted_values(values: Mapping[str, Any]) -> dict[str, float]:
    """α and ε where they go by counts. α is that of an action which has never been tried."""
    rate = {"alpha": FIRST_RATE} if values.get("alpha_schedule") == "visits" else {}
    return rate | ({"epsilon": BONUS_EPSILON} if values.get("epsilon_schedule") == "bonus" else {})


@kernel
def count_try(features: Features, state: int, tries: Floats, column: int) -> None:
    """Share one try among the state's weights, as an update is shared: in proportion to x²."""
    square = 0.0
    for n in range(features.number.shape[1]):
        square += features.value[state, n] ** 2
    for n in range(features.number.shape[1] if square > TINY else 0):
        tries[features.number[state, n], column] += features.value[state, n] ** 2 / square


@kernel
def forget_old_tries(tries: Floats, updates: int) -> None:
    """Halve every count now and then: less often with many weights, whose counts grow slowly."""
    if updates % max(FORGETS_EVERY, FORGETS_BY_WEIGHT * tries.size):
        return
    for row in range(tries.shape[0]):
        for column in range(tries.shape[1]):
            tries[row, column] /= 2


@kernel
def times_tried(features: Features, state: int, tries: Floats, column: int) -> float:
    """Each try in this state counts as 1, and one in another as far as the two are alike."""
    total, square, fourth = 0.0, 0.0, 0.0
    for n in range(features.number.shape[1]):
        share = features.value[state, n] ** 2
        total += share * tries[features.number[state, n], column]
        square, fourth = square + share, fourth + share**2
    return max(total * square / fourth, 0.0) if square > TINY else 0.0


def all_times_tried(features: Features, tries: Floats) -> Floats:
    """`times_tried` of every state and action at once."""
    shares = features.value**2
    square, fourth = shares.sum(1), (shares**2).sum(1)
    scale = np.divide(square, fourth, out=np.zeros(len(square)), where=square > TINY)
    return np.maximum(features._replace(value=shares).matrix @ tries * scale[:, None], 0)


@kernel
def rate_after(tried: float) -> float:
    """It falls like 1/n, which averages noise away, to a floor that can still follow an edit."""
    return max(FIRST_RATE / (1 + tried / HALVED_AT), LOWEST_RATE)


@kernel
def first_bonus(largest_reward: float, steps: int) -> float:
    """For an action that has never been tried. Before any reward, it only breaks ties."""
    start, end, last_step = BONUS
    size = start * (end / start) ** (steps / last_step) if steps < last_step else 0.0
    return size * max(largest_reward, TINY)
