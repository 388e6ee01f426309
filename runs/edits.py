"""Everything that a person can do to a run."""

from dataclasses import dataclass

from ..worlds.grid import Brush
from ..worlds.world import World


@dataclass(frozen=True)
class SetValue:
    name: str
    """A setting, or one of a family such as `reward.STATE`."""
    value: float | str | None
    """Perhaps as typed. None restores a default that follows from something else."""


@dataclass(frozen=True)
class Paint:
    states: tuple[int, ...]
    brush: Brush


@dataclass(frozen=True)
class Replace:
    """Go on in another version of the world, which has the same states."""

    world: World
    """Without the changes that it has made to itself, which the run makes again."""
    overruled: frozenset[int] = frozenset()
    """The cells that someone painted after such a change, and that it leaves alone."""


@dataclass(frozen=True)
class Place:
    """Put the agent somewhere, and begin an episode there."""

    state: int


@dataclass(frozen=True)
class Move:
    """Take one step with this action."""

    action: str


Edit = SetValue | Paint | Replace | Place | Move
