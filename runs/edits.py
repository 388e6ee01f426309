"""Everything that a person can do to a run."""

from dataclasses import dataclass

from ..worlds.grid import Brush


@dataclass(frozen=True)
class SetValue:
    name: str
    """A setting, or `reward.STATE`."""
    value: float | str | None
    """A number, perhaps as typed. None restores a default that follows from something else."""


@dataclass(frozen=True)
class Paint:
    states: tuple[int, ...]
    brush: Brush


@dataclass(frozen=True)
class Place:
    """Put the agent somewhere, and begin an episode there."""

    state: int


@dataclass(frozen=True)
class Move:
    """Take one step with this action."""

    action: str


Edit = SetValue | Paint | Place | Move
