"""One person's work: the run on screen, the runs before it, and how they are looking at it."""

import copy
import math
import secrets
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Self

from ..agents.method import Method
from ..worlds.errors import InputError
from ..worlds.world import World
from .curves import Curves
from .edits import Edit, Move
from .examiner import Examiner
from .learned import Learned
from .look import Look
from .playback import Playback
from .run import Run, same_pairs
from .setup import Setup
from .starting import start_run
from .undoing import Versions, changes_layout

EARLIER_RUNS_KEPT = 8


@dataclass
class Attempt:
    run: Run
    curves: Curves = field(default_factory=Curves)
    number: int = field(default_factory=lambda: secrets.randbits(48) + 1)
    """Tells a page that it has a different run, even from a restarted server."""

    @property
    def has_work(self) -> bool:
        return bool(self.run.steps or self.run.edits)


class Session:
    def __init__(self, setup: Setup, wake: Callable[[], None]) -> None:
        self.current = Attempt(start_run(setup))
        self.earlier: deque[Attempt] = deque()
        self.versions = Versions()
        self.playback = Playback()
        self.examiner = Examiner(wake)
        self.look = Look().adapted(None, setup)
        self.offered: World | None = None
        """A world that has been read from a file, and waits to be accepted."""
        self._wake = wake
        self._before_results: Learned | None = None

    @property
    def run(self) -> Run:
        return self.current.run

    @property
    def withheld(self) -> bool:
        """Whether the latest results are being kept from the class."""
        return self.look.hide_results and self._before_results is not None

    @property
    def has_work(self) -> bool:
        return self.current.has_work or bool(self.earlier or self.versions.earlier)

    def shown(self) -> Learned:
        """What the class may see: while results are withheld, the table from before them."""
        if self._before_results and self.withheld:
            return replace(self._before_results, setup=self.run.setup)
        return self.run.learned()

    def reveal(self) -> None:
        self._before_results = None

    def step(self) -> None:
        self.playback.pause()
        with self._withholding():
            self.run.advance(1)

    def play_on(self) -> float:
        """Give the playback a turn. Returns the seconds until it wants another."""
        if not self.playback.moving:
            return math.inf
        with self._withholding():
            return self.playback.turn(self.run)

    def examine(self) -> float:
        """Keep the exact answer and the curves current. Returns the seconds until more is due."""
        moment = self.run.steps, self.run.updates, self.withheld
        return self.examiner.keep_up(self.run, self.current.curves.checks, self.shown, moment)

    def edit(self, edit: Edit, same_stroke: bool = False) -> None:
        """Make an edit. All of one stroke of a brush is undone together."""
        kept = changes_layout(self.run.setup, edit) and not (same_stroke and self.versions.earlier)
        before = self.run.version() if kept else None
        self._make(edit)
        if before:
            self.versions.keep(before)

    def undo(self, back: bool = True) -> None:
        self._make(self.versions.step(self.run.version(), back))

    def reset(self) -> None:
        self._begin(self.run.next_setup())

    def switch_method(self, method: Method) -> None:
        self._begin(self.run.next_setup().with_method(method))

    def switch_world(self, world: World) -> None:
        self._begin(Setup.of(world.bare(), self.run.setup.method))
        self.versions = Versions()

    def accept(self) -> None:
        if self.offered is None:
            raise InputError("no world is waiting to be opened")
        self.switch_world(self.offered)
        self.offered = None

    def go_back(self) -> None:
        """Return to the latest earlier run. Doing so again and again visits each in turn."""
        if not self.earlier:
            raise InputError("there is no earlier run")
        self._show(self.earlier.pop(), keep=self.earlier.appendleft)
        self.versions = Versions()

    def copy(self) -> Self:
        twin = copy.copy(self)
        twin.current, *earlier = (
            Attempt(attempt.run.copy(), copy.deepcopy(attempt.curves))
            for attempt in (self.current, *self.earlier)
        )
        twin.earlier, twin.versions = deque(earlier), Versions()
        twin.versions.earlier += self.versions.earlier
        twin.versions.later += self.versions.later
        twin.playback, twin.examiner = copy.deepcopy(self.playback), Examiner(self._wake)
        return twin

    def _make(self, edit: Edit) -> None:
        if not self.run.can_take(edit):
            self._begin(self.run.next_setup().edited(edit))
            return
        with self._withholding():
            self.run.apply(edit)
        self.current.curves.mark(self.run, edit)
        if isinstance(edit, Move):
            self.playback.pause()

    def _begin(self, setup: Setup) -> None:
        self._show(Attempt(start_run(setup)), keep=self.earlier.append)

    def _show(self, attempt: Attempt, keep: Callable[[Attempt], None]) -> None:
        before = self.run.setup
        # A world that someone has shaped is work too, even if nothing has run on it.
        if self.current.has_work or (
            self.versions.earlier and attempt.run.world.name != before.world.name
        ):
            self.run.shelve()
            keep(self.current)
        if len(self.earlier) > EARLIER_RUNS_KEPT:
            # The oldest goes, but one that has learned never goes before one that has not.
            self.earlier.remove(min(self.earlier, key=lambda each: each.run.steps > 0))
        self.current = attempt
        self.playback.pause()
        self.reveal()
        self.look = self.look.adapted(before, self.run.setup)

    @contextmanager
    def _withholding(self) -> Iterator[None]:
        """Wraps whatever may update the table."""
        run = self.run
        before = run.learned() if self.look.hide_results else None
        steps, updates = run.steps, run.updates
        yield
        if run.updates != updates:
            self._before_results = before
        elif run.steps != steps:
            self.reveal()
        # What was kept by pair cannot be drawn once the pairs have other numbers.
        kept = self._before_results
        by_pair = kept and (run.setup.learns_q or kept.held_policy is not None)
        if kept and by_pair and not same_pairs(kept.setup.world.table, run.world.table):
            self.reveal()
