"""One person's work: the run on screen, the runs before it, and how they are looking at it."""

import copy
import math
import secrets
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Literal, Self

from ..agents.tabular.method import Method
from ..worlds.errors import InputError
from ..worlds.grid import Grid
from .curves import Curves
from .edits import Edit, Move, SetValue
from .examiner import Examiner
from .learned import Learned
from .playback import Playback
from .run import Run
from .setup import Setup

EARLIER_RUNS_KEPT = 8
MOST_CELLS_TO_OPEN_ON_Q = 30

Layer = Literal["values", "q", "visits", "error"]


@dataclass(frozen=True)
class Look:
    """What is on show. None of it affects learning."""

    layer: Layer = "q"
    arrows: bool = True
    table: bool = False
    hide_results: bool = False
    inspected: int | None = None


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
        self.current = Attempt(Run(setup))
        self.earlier: deque[Attempt] = deque()
        self.playback = Playback()
        self.examiner = Examiner(wake)
        self.look = Look(layer=_first_layer(setup.world))
        self._wake = wake
        self._before_results: Learned | None = None

    @property
    def run(self) -> Run:
        return self.current.run

    @property
    def withheld(self) -> bool:
        """Whether the latest results are being kept from the class."""
        return self.look.hide_results and self._before_results is not None

    def shown(self) -> Learned:
        """What the class may see: while results are withheld, the table from before them."""
        if self._before_results and self.withheld:
            return replace(self._before_results, setup=self.run.setup)
        return self.run.learned()

    @property
    def has_work(self) -> bool:
        return self.current.has_work or bool(self.earlier)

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
        moment = self.run.steps, self.run.agent.update_count[0], self.withheld
        return self.examiner.keep_up(self.run, self.current.curves.checks, self.shown, moment)

    def edit(self, edit: Edit) -> None:
        if isinstance(edit, SetValue) and not self.run.setup.declaration(edit.name).live:
            self._begin(self.run.setup.with_value(edit))
            return
        with self._withholding():
            self.run.apply(edit)
        self.current.curves.mark(self.run, edit)
        if isinstance(edit, Move):
            self.playback.pause()

    def reset(self) -> None:
        """Begin again, on the world as edited and with the settings as they are."""
        self._begin(self.run.setup)

    def switch_method(self, method: Method) -> None:
        self._begin(self.run.setup.with_method(method))

    def switch_world(self, world: Grid) -> None:
        self._begin(Setup.of(world, self.run.setup.method))
        if self.look.layer in ("q", "values"):
            self.look = replace(self.look, layer=_first_layer(world))

    def go_back(self) -> None:
        """Return to the latest earlier run. Doing so again and again visits each in turn."""
        if not self.earlier:
            raise InputError("there is no earlier run")
        self._show(self.earlier.pop(), keep=self.earlier.appendleft)

    def copy(self) -> Self:
        twin = copy.copy(self)
        twin.current, *earlier = (
            Attempt(attempt.run.copy(), copy.deepcopy(attempt.curves))
            for attempt in (self.current, *self.earlier)
        )
        twin.earlier = deque(earlier)
        twin.playback, twin.examiner = copy.deepcopy(self.playback), Examiner(self._wake)
        return twin

    def _begin(self, setup: Setup) -> None:
        self._show(Attempt(Run(setup)), keep=self.earlier.append)

    def _show(self, attempt: Attempt, keep: Callable[[Attempt], None]) -> None:
        if self.current.has_work:
            for world in self.run.first_setup.world, self.run.world:
                if world.terrain is not attempt.run.world.terrain:
                    world.drop_table()
            keep(self.current)
        if len(self.earlier) > EARLIER_RUNS_KEPT:
            # The oldest goes, but one that has learned never goes before one that has not.
            self.earlier.remove(min(self.earlier, key=lambda each: each.run.steps > 0))
        self.current = attempt
        self.playback.pause()
        self.reveal()
        self.look = replace(self.look, inspected=None)

    @contextmanager
    def _withholding(self) -> Iterator[None]:
        """Wraps whatever may update the table."""
        run = self.run
        before = run.learned() if self.look.hide_results else None
        moment = run.steps, run.agent.update_count[0]
        yield
        if (run.steps, run.agent.update_count[0]) != moment:
            self._before_results = before if len(run.latest_updates()) else None


def _first_layer(world: Grid) -> Layer:
    return "q" if world.table.n_states <= MOST_CELLS_TO_OPEN_ON_Q else "values"
