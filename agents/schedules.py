"""A setting that falls as the steps go by, until someone gives it a value."""

from typing import NamedTuple

from ..worlds.settings import Setting
from .compiled import kernel

FALLING, CONSTANT = range(2)


class Schedule(NamedTuple):
    start: float
    halved_after: float
    floor: float


@kernel
def scheduled(schedule: Schedule, steps: int) -> float:
    return max(schedule.start / (1 + steps / schedule.halved_after), schedule.floor)


def scheduled_setting(
    name: str, symbol: str, label: str, help: str, schedule: Schedule, default: float
) -> tuple[Setting, Setting]:
    """The setting, and the choice of whether it follows its schedule."""
    start, halved_after, floor = schedule
    choice = Setting(
        name=f"{name}_schedule",
        label=f"{symbol} schedule",
        help=f"While it is falling, {symbol} is {start:g} / (1 + steps / {halved_after:,g}), "
        f"and at least {floor:g}. Giving {symbol} a value makes it constant.",
        choices=("falling", "constant"),
        default="falling",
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
