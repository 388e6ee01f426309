"""One person's work: the run on screen, the runs before it, and how they are looking at it."""

import copy
import secrets
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Literal, Self

from ..agents.tabular.method import Method
from ..worlds.errors import InputError
from ..worlds.grid import Grid
from .curves import Curves
from .edits import Edit, Move, SetValue
from .examiner import Examiner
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
        self.earlier: deque[Attempt] = deque(maxlen=EARLIER_RUNS_KEPT)
        self.playback = Playback()
        self.examiner = Examiner(wake)
        self.look = Look(layer=_first_layer(setup.world))
        self._wake = wake
        self._revealed: object = None

    @property
    def run(self) -> Run:
        return self.current.run

    @property
    def withheld(self) -> bool:
        """Whether the latest update's result is being kept from the class."""
        return (
            self.look.hide_results
            and self._revealed != self._moment()
            and len(self.run.latest_updates()) > 0
        )

    @property
    def has_work(self) -> bool:
        return self.current.has_work or bool(self.earlier)

    def reveal(self) -> None:
        self._revealed = self._moment()

    def step(self) -> None:
        self.playback.pause()
        self.run.advance(1)

    def edit(self, edit: Edit) -> None:
        if isinstance(edit, SetValue) and not self.run.setup.declaration(edit.name).live:
            self._begin(self.run.setup.with_value(edit))
            return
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
        twin.earlier = deque(earlier, maxlen=EARLIER_RUNS_KEPT)
        twin.playback, twin.examiner = copy.deepcopy(self.playback), Examiner(self._wake)
        return twin

    def _begin(self, setup: Setup) -> None:
        self._show(Attempt(Run(setup)), keep=self.earlier.append)

    def _show(self, attempt: Attempt, keep: Callable[[Attempt], None]) -> None:
        if self.current.has_work:
            keep(self.current)
        self.current = attempt
        self.playback.pause()
        self.look = replace(self.look, inspected=None)

    def _moment(self) -> object:
        return self.current.number, int(self.run.agent.update_count[0])


def _first_layer(world: Grid) -> Layer:
    return "q" if world.table.n_states <= MOST_CELLS_TO_OPEN_ON_Q else "values"
