"""A run: a setup, and the edits made to it. Nothing else decides its result."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from ..worlds.errors import InputError
from ..worlds.table import Flags, Floats, OutcomeTable
from ..worlds.world import World
from .edits import Edit, Replace, SetValue
from .learned import Learned
from .setup import Setup

ENDLESS = 2**62


class Made(NamedTuple):
    """An edit, and how many steps were done when it took hold."""

    step: int
    edit: Edit


class Stretch(NamedTuple):
    """How far to go on: until any of these is done. A planner's episode is a sweep."""

    steps: int = ENDLESS
    episodes: int = ENDLESS
    phases: int = ENDLESS
    until_settled: bool = False
    watched_state: int = -1
    """A learner stops, and has `noticed`, on entering this state."""
    watched_best: Flags | None = None
    """The same, as soon as its best actions are not these."""
    seconds: float = math.inf
    """A run that `waits` comes back after about this long, however far it has got."""


COUNTS = Stretch._fields[:3]


class Run(ABC):
    costly = False
    """Whether its steps are so slow that a few hundred take a noticeable time."""
    waits = False
    """Whether its steps are taken elsewhere."""
    behind = False
    """Whether its table has yet to show the effect of an edit."""
    stranded = ""
    """Why it can go neither forward nor back, if it cannot."""

    def __init__(self, setup: Setup) -> None:
        self.first_setup = self.setup = setup
        self.edits: list[Made] = []
        self.overruled = frozenset[int]()
        """The cells that someone has painted since the world last changed them itself."""
        self.noticed = False

    @property
    def world(self) -> World:
        return self.setup.world

    @property
    def steps(self) -> int:
        return int(self.now["steps"])

    @property
    def episodes(self) -> int:
        return int(self.now["episodes"])

    @property
    def phases(self) -> int:
        return 0

    @property
    def settled(self) -> bool:
        """Whether more steps would change nothing."""
        return False

    @property
    def stride(self) -> int:
        """The steps that are taken at once."""
        return 1

    def advance(self, steps: int = ENDLESS, episodes: int = ENDLESS) -> None:
        self.cover(Stretch(steps, episodes))

    def counts_after(self, stretch: Stretch) -> dict[str, int]:
        return {name: getattr(self, name) + getattr(stretch, name) for name in COUNTS}

    def counts_left(self, until: dict[str, int]) -> dict[str, Any]:
        return {name: count - getattr(self, name) for name, count in until.items()}

    def can_take(self, edit: Edit) -> bool:
        """False for an edit that needs a new run."""
        if isinstance(edit, Replace):
            same_actions = self.world.action_names == edit.world.action_names
            sensed = "features" in self.setup.values
            same_inputs = not sensed or self.world.senses.match(edit.world.senses)
            return same_actions and same_inputs and self.world.has_states_of(edit.world)
        return not isinstance(edit, SetValue) or self.setup.declaration(edit.name).live

    def check(self, edit: Edit) -> None:
        if not self.can_take(edit):
            name = edit.name if isinstance(edit, SetValue) else "the world's shape"
            raise InputError(f"{name} cannot change during a run")

    def apply(self, edit: Edit) -> None:
        """Make an edit. One that is refused leaves the run as it was."""
        self.check(edit)
        made = Made(self.steps, edit)
        try:
            self._take(edit)
        except InputError:
            if self.steps > made.step:  # a move at which the values diverged is a step all the same
                self.edits.append(made)
            raise
        self.edits.append(made)

    def next_setup(self) -> Setup:
        """Where a reset begins: the world as edited, and the settings as they are."""
        return self.setup

    def version(self) -> Replace:
        """The edit that would bring the world back to how it is now."""
        return Replace(self.next_setup().world.bare(), self.overruled)

    def shelve(self) -> None:
        """Let go of the world's table, which is made again if the run goes on."""
        self.setup = self.setup.bare()

    def learned(self) -> Learned:
        return Learned(self.setup, self.steps, self.values.copy())

    def begin(self) -> None:  # noqa: B027
        """Do whatever comes before the first step."""

    def used(self, name: str) -> int | None:
        """How much of one of its `arrays` matters, where that is not all."""
        return None

    def copied_arrays(self) -> dict[str, np.ndarray]:
        return {name: array[: self.used(name)].copy() for name, array in self.arrays().items()}

    def load(self, arrays: dict[str, np.ndarray], facts: dict[str, Any]) -> None:
        """Make a blank run into the one that these were copied from."""
        for name, array in self.arrays().items():
            array[: len(arrays[name])] = arrays[name]
        self.take_facts(facts)

    def changed_itself(self, since: dict[str, Any]) -> bool:
        """Whether the world's own changes differ between these `facts` and now."""
        return False

    @abstractmethod
    def arrays(self) -> dict[str, np.ndarray]:
        """Its mutable arrays themselves. With its `facts` and its setup, they are all its state."""

    @abstractmethod
    def facts(self) -> dict[str, Any]: ...

    @abstractmethod
    def take_facts(self, facts: dict[str, Any]) -> None: ...

    @property
    @abstractmethod
    def now(self) -> np.void: ...

    @property
    @abstractmethod
    def values(self) -> Floats:
        """Its table: Q by pair, or V by state."""

    @property
    @abstractmethod
    def updates(self) -> int:
        """How often that table has been written."""

    @abstractmethod
    def cover(self, stretch: Stretch) -> None: ...

    @abstractmethod
    def policy(self, learned: Learned) -> Floats:
        """The policy that it follows, given this table."""

    @abstractmethod
    def _take(self, edit: Edit) -> None: ...


def plain_record(records: np.ndarray) -> np.void:
    """A live view of the first record, whose fields are far quicker to read than a recarray's."""
    return np.asarray(records).view(np.dtype((np.void, records.dtype)))[0]


def arrays_in(fields: tuple, path: str = "") -> Iterator[tuple[str, np.ndarray]]:
    """Every array in some nested named tuples, by its dotted name."""
    for name, value in zip(getattr(fields, "_fields", ()), fields, strict=True):
        if isinstance(value, np.ndarray):
            yield path + name, np.asarray(value)
        elif isinstance(value, tuple):
            yield from arrays_in(value, f"{path}{name}.")


def same_pairs(old: OutcomeTable, new: OutcomeTable) -> bool:
    return old.action is new.action or (
        np.array_equal(old.first_pair, new.first_pair) and np.array_equal(old.action, new.action)
    )


def carried(by_pair: np.ndarray, old: OutcomeTable, new: OutcomeTable, fill: float) -> np.ndarray:
    """An array for a world in which some states have other actions; new pairs get `fill`."""

    def keys(table: OutcomeTable) -> np.ndarray:
        return table.spread(np.arange(table.n_states) << 32) + table.action

    _, source, target = np.intersect1d(keys(old), keys(new), True, return_indices=True)
    result = np.full(new.n_pairs, fill, by_pair.dtype)
    result[target] = by_pair[source]
    return result
