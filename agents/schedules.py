"""A setting that falls as the steps go by, until someone gives it a value."""

from dataclasses import replace
from typing import NamedTuple

from ..worlds.settings import EPSILON, Setting
from .compiled import kernel

FALLING, CONSTANT = range(2)


class Schedule(NamedTuple):
    """From `start` to `end` by the same factor at each step, and level from then on."""

    start: float
    end: float
    steps: int


@kernel
def scheduled(schedule: Schedule, steps: int) -> float:
    return schedule.start * (schedule.end / schedule.start) ** min(steps / schedule.steps, 1.0)


@kernel
def steps_counted(steps: int, episodes: int, most: int) -> int:
    """For a method that learns between episodes: long ones must not use its schedules up."""
    return min(steps, most * (episodes + 1)) if most else steps


def scheduled_setting(
    name: str, symbol: str, label: str, help: str, schedule: Schedule, default: float
) -> tuple[Setting, Setting]:
    """The setting, and the choice of whether it follows its schedule."""
    start, end, steps = schedule
    choice = Setting(
        name=f"{name}_schedule",
        label=f"{symbol or name} schedule",
        help=f"Falling, {symbol or name} goes from {start:g} to {end:g} over {steps:,} steps. "
        "Giving it a value makes it constant.",
        choices=("falling", "constant"),
        default="falling" if end < start else "constant",
        folded=True,
        private=True,
    )
    setting = Setting(
        name=name,
        symbol=symbol,
        label=label,
        help=help,
        default=default,
        when=(choice.name, "constant"),
        private=True,
        reach=min(1, 2 * start),
    )
    return setting, choice


def scheduled_rate(schedule: Schedule) -> tuple[Setting, Setting]:
    help = "The optimiser's step size."
    return scheduled_setting("alpha", "α", "learning rate", help, schedule, schedule.start)


def scheduled_epsilon(schedule: Schedule) -> tuple[Setting, Setting]:
    return scheduled_setting("epsilon", "ε", EPSILON.label, EPSILON.help, schedule, 0.1)


def scheduled_entropy(schedule: Schedule) -> tuple[Setting, Setting]:
    help = "Keeps the policy from settling too soon. On a table, its unit is the largest reward."
    steady = schedule.end if schedule.start == schedule.end else 0.001
    setting, choice = scheduled_setting("entropy", "", "entropy bonus", help, schedule, steady)
    return replace(setting, folded=True), choice
