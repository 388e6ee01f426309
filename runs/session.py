"""One person's work: the runs on screen, the runs before them, and how they are looking at it."""

import copy
from collections import deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Self

from ..agents.method import Method
from ..worlds.atari import Atari
from ..worlds.errors import InputError
from ..worlds.world import World
from .edits import Edit, Move, Place, SetValue
from .lane import Lane
from .look import Look
from .run import Run
from .setup import Setup, fitting
from .timeline import Timeline
from .transport import Transport
from .undoing import Versions, changes_layout

if TYPE_CHECKING:
    from .lessons.live import LiveLesson

EARLIER_RUNS_KEPT = 8
MOST_LANES = 4


class Session:
    def __init__(self, start: Setup | Timeline, wake: Callable[[], None]) -> None:
        self.wake = wake
        self.lanes = [Lane(Timeline(start) if isinstance(start, Setup) else start, wake)]
        self.chosen = 0
        """The lane whose settings and arithmetic are on show. The others keep in step with it."""
        self.earlier: deque[list[Lane]] = deque()
        self.versions = Versions()
        self.transport = Transport(self)
        self.look = Look().adapted(None, self.run.setup)
        self.offered: World | None = None
        """A world that has been read from a file, and waits to be accepted."""
        self.lesson: LiveLesson | None = None

    @property
    def current(self) -> Lane:
        return self.lanes[self.chosen]

    @property
    def run(self) -> Run:
        return self.current.run

    @property
    def all_lanes(self) -> list[Lane]:
        """Those on screen, and the earlier ones."""
        return [lane for lanes in (self.lanes, *self.earlier) for lane in lanes]

    @property
    def has_work(self) -> bool:
        return _any_work(self.lanes) or bool(self.earlier or self.versions.earlier)

    def look_at(self, look: Look) -> None:
        self.look = look.fitting(self.run.setup)
        if any(not look.fitting(lane.run.setup).blind for lane in self.lanes):
            self.look = replace(self.look, blind=False)
        if not look.hide_results:
            self.reveal()

    def reveal(self) -> None:
        for lane in self.lanes:
            lane.before_results = None

    def edit(self, edit: Edit, same_stroke: bool = False) -> None:
        """Make an edit. All of one stroke of a brush is undone together."""
        kept = changes_layout(self.run.setup, edit) and not (same_stroke and self.versions.earlier)
        before = self.run.version() if kept else None
        self._make(edit)
        if before:
            self.versions.keep(before)

    def undo(self, back: bool = True) -> None:
        self.transport.gather()
        if self.current.timeline.in_the_past:
            raise InputError("edits are undone at the run's end; here, Back goes to before one")
        self._make(self.versions.step(self.run.version(), back))

    def reset(self) -> None:
        self._begin(self._next_setups())

    def switch_method(self, method: Method) -> None:
        setups = self._next_setups()
        setups[self.chosen] = setups[self.chosen].with_method(method)
        self._begin(setups)

    def switch_world(self, world: World) -> None:
        bare = world.bare()
        lanes = [self.current] if isinstance(world, Atari) else self.lanes
        self._begin([Setup.of(bare, fitting(lane.run.setup.method, bare)) for lane in lanes])
        self.versions = Versions()

    def accept(self) -> None:
        if self.offered is None:
            raise InputError("no world is waiting to be opened")
        self.switch_world(self.offered)
        self.offered = None

    def open(self, lanes: list[Lane]) -> None:
        """Show runs that have been stored, or sent by someone."""
        self._show(lanes, self.earlier.append)
        self.versions = Versions()

    def go_back(self) -> None:
        """Return to the latest earlier run. Doing so again and again visits each in turn."""
        if not self.earlier:
            raise InputError("there is no earlier run")
        self._show(self.earlier.pop(), self.earlier.appendleft)
        self.versions = Versions()

    def return_to(self, number: int) -> bool:
        """Show the run with this number, if it is one of this session's."""
        for lanes in self.lanes, *self.earlier:
            numbers = [lane.number for lane in lanes]
            if number in numbers:
                if lanes is not self.lanes:
                    self.earlier.remove(lanes)
                    self.open(lanes)
                self.choose(numbers.index(number))
                return True
        return False

    def drop_earlier(self, number: int) -> None:
        kept = ([lane for lane in lanes if lane.number != number] for lanes in self.earlier)
        self.earlier = deque(filter(None, kept))

    def compare(self, methods: Iterable[Method], keep: bool) -> None:
        """Begin again with these agents side by side, beside those on screen or in their place."""
        setups = self._next_setups()
        self._begin(setups * keep + [setups[self.chosen].with_method(each) for each in methods])

    def can_compare_earlier(self) -> bool:
        if isinstance(self.run.world, Atari):
            return False
        return bool(self.earlier) and self.earlier[-1][0].run.world.has_states_of(self.run.world)

    def compare_earlier(self) -> None:
        """Put the latest earlier run, such as the future that a branch left, beside these."""
        if not self.can_compare_earlier():
            raise InputError("there is no earlier run on this world")
        _check_count(len(self.lanes) + len(self.earlier[-1]))
        self.lanes = self.lanes + self.earlier.pop()
        self.look_at(self.look)

    def choose(self, index: int) -> None:
        self.chosen = self._checked(index)
        self.look_at(self.look)

    def close_lane(self, index: int) -> None:
        if len(self.lanes) == 1:
            raise InputError("the only run on screen cannot be closed")
        current, closed = self.current, self.lanes.pop(self._checked(index))
        self._shelve([closed], self.earlier.append)
        self.choose(0 if closed is current else self.lanes.index(current))

    def copy(self) -> Self:
        twin = copy.copy(self)
        twin.lanes, *earlier = (
            [lane.copy() for lane in each] for each in (self.lanes, *self.earlier)
        )
        twin.earlier, twin.versions = deque(earlier), Versions()
        twin.versions.earlier += self.versions.earlier
        twin.versions.later += self.versions.later
        twin.transport = self.transport.copy(twin)
        twin.lesson = self.lesson and self.lesson.copy(twin)
        return twin

    def _make(self, edit: Edit) -> None:
        """An edit to the world reaches every lane; one to the agent, only the chosen lane."""
        setup = self.run.setup
        own = (
            isinstance(edit, SetValue) and setup.declaration(edit.name) not in setup.world.settings
        )
        others = [n for n in range(len(self.lanes)) if n != self.chosen]
        others *= not (own or isinstance(edit, Move | Place))
        if not self.run.can_take(edit):
            setups = self._next_setups()
            for n in self.chosen, *others:
                setups[n] = setups[n].edited(edit)
            self._begin(setups)
            return
        self.transport.gather()
        futures = self._apply(self.chosen, edit)
        for n in others:
            with suppress(InputError):  # a branch's world may differ
                futures += self._apply(n, edit)
        self._shelve(futures, self.earlier.append)
        if futures:  # its versions may be of a future that this branch does not have
            self.versions = Versions()
        if isinstance(edit, Move):
            self.transport.playback.pause()

    def _apply(self, index: int, edit: Edit) -> list[Lane]:
        """In the past this starts a branch, and returns the lane that holds the old future."""
        old = self.lanes[index]
        lane = old.branch() if old.timeline.in_the_past else old
        with lane.withholding(self.look.hide_results):
            lane.timeline.apply(edit)
        self.lanes[index] = lane
        return [] if lane is old else [old]

    def _next_setups(self) -> list[Setup]:
        return [lane.run.next_setup() for lane in self.lanes]

    def _begin(self, setups: list[Setup]) -> None:
        _check_count(len(setups))
        if len(setups) > 1 and isinstance(setups[0].world, Atari):
            raise InputError("an Atari run needs every core, so it cannot have another beside it")
        self._show([Lane(Timeline(setup), self.wake) for setup in setups], self.earlier.append)

    def _show(self, lanes: list[Lane], keep: Callable[[list[Lane]], None]) -> None:
        before = self.run.setup
        # A world that someone has shaped is work too, even if nothing has run on it.
        shaped = bool(self.versions.earlier) and lanes[0].run.world.name != before.world.name
        self._shelve(self.lanes, keep, shaped)
        self.lanes, self.chosen = lanes, min(self.chosen, len(lanes) - 1)
        self.transport.start_over()
        self.look_at(self.look.adapted(before, self.run.setup))

    def _shelve(
        self, lanes: list[Lane], keep: Callable[[list[Lane]], None], anyway: bool = False
    ) -> None:
        for lane in lanes:
            lane.shelve()
        if anyway or _any_work(lanes):
            keep(lanes)
        if len(self.earlier) > EARLIER_RUNS_KEPT:
            # The oldest goes, but one that has learned never goes before one that has not.
            older = (each for each in self.earlier if each is not lanes)
            self.earlier.remove(min(older, key=lambda each: each[0].timeline.length > 0))

    def _checked(self, index: int) -> int:
        if not 0 <= index < len(self.lanes):
            raise InputError(f"there is no run number {index + 1} on screen")
        return index


def _any_work(lanes: list[Lane]) -> bool:
    return any(lane.has_work for lane in lanes)


def _check_count(lanes: int) -> None:
    if not 0 < lanes <= MOST_LANES:
        raise InputError(f"from 1 to {MOST_LANES} runs fit side by side")
