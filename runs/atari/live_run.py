"""In the server: an Atari run that trains in the worker, and hears from it many times a second."""

import itertools
import math
import time
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, CancelledError, Future

from ...agents.tabular.tables import NONE
from ...worlds.errors import InputError
from ..deep.worker import WORKER, Original
from ..learner_run import UNWATCHED
from ..run import Stretch
from ..setup import Setup
from .atari_run import AtariRun
from .show import PICTURES_A_SECOND, Sight
from .studio import Arrays, Order, Report, Surprise, Wish, serve_order

SECONDS_UNWATCHED = 0.5
SECONDS_TO_READ = 1.5
"""While it trains, one batch's largest errors stay on show for this long."""
LOST = (
    "The process that trains networks has stopped, and the replay buffer with it. "
    "Press Play to go on from step {:,}."
)

_keys = itertools.count()


class LiveAtariRun(AtariRun):
    """Its arrays are the worker's of a moment ago, so an edit is recorded up to that much early."""

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.sight: Sight | None = None
        self.surprises: list[Surprise] = []
        self.steps_by_now = self.buffered = 0
        self.rate = 0.0
        self.wishes: list[Wish] = []
        self.granted: list[Wish] = []
        """The latest wishes that `sight` reflects."""
        self._wished: list[Wish] = []
        self.held: int | None = None
        """The action that someone at the joystick is holding."""
        self.younger: int | None = None
        """The step of the checkpoint that is playing, unless the latest network is."""
        self._key = next(_keys)
        self._new_player: Arrays | None = None
        self._asked: Future[Report | None] | None = None
        self._told: tuple[Setup, bool, bool, bool, int | None] | None = None
        self._due = self._state_at = self._surprised_at = 0.0

    def see_through(self, step: int | None, arrays: Arrays) -> None:
        """Have a checkpoint play the game on show or, with None, the latest network."""
        self.younger, self._new_player = step, arrays

    def collect(self) -> Report | None:
        """Take in the worker's answer, if it has come."""
        if self._asked is None or not (self._asked.done() or WORKER.died):
            return None
        asked, self._asked = self._asked, None
        try:
            report = asked.result(0)
        except BrokenExecutor, CancelledError, TimeoutError:
            self._lose_studio()
            if WORKER.died:
                WORKER.stop()
            raise InputError(LOST.format(self.steps)) from None
        if report is None:
            return self._lose_studio()
        self.steps_by_now, self.buffered = report.steps, report.buffered
        self.sight, self.seats = report.sight or self.sight, report.seats
        self.granted = self._wished or self.granted
        if report.state:
            before, now = self.steps, time.monotonic()
            self.load(report.state.arrays, report.state.facts)
            training = self._told and self._told[1]
            if not (training and self.surprises and now < self._surprised_at + SECONDS_TO_READ):
                self.surprises, self._surprised_at = report.state.surprises, now
            self.rate, self._state_at = (self.steps - before) / (now - self._state_at), now
        if report.refusal:
            raise InputError(report.refusal)
        return report

    def ask(self, training: bool, watched: bool, salient: bool, wake: Callable[[], None]) -> float:
        """Send the worker an order, if one is due. Returns the seconds until the next is."""
        told, now = self._told, time.monotonic()
        telling = self.setup, training, watched, salient, self.held
        if self._asked:
            return SECONDS_UNWATCHED  # its answer wakes us; this is to notice a dead worker
        if telling == told and not self.wishes and self._new_player is None:
            if not training:
                return math.inf
            if now < self._due:
                return self._due - now
        gap = 1 / PICTURES_A_SECOND if watched else SECONDS_UNWATCHED
        self._due = max(self._due + gap * (now >= self._due), now)
        bare = None if told and told[0] is self.setup else self.setup.bare()
        original = None if told or not bare else Original(bare, self.copied_arrays(), self.facts())
        wanted = training, watched, self.wishes, self.held, salient, self._new_player
        self._asked = WORKER.submit(serve_order, Order(self._key, original, bare, *wanted))
        self._asked.add_done_callback(lambda _: wake())
        self._wished = self.wishes
        self._told, self.wishes, self._new_player = telling, [], None
        return SECONDS_UNWATCHED

    def _lose_studio(self) -> None:
        self._told = self.younger = None
        self.steps_by_now, self.buffered = self.steps, 0

    def _call(
        self,
        steps: int,
        episodes: int,
        forced_pair: int = NONE,
        cut: bool = False,
        watch: Stretch = UNWATCHED,
    ) -> None:
        if steps > self.steps:
            raise InputError("training on Atari cannot be replayed; open its file instead")
