"""A neural run whose steps are taken by its twin in the worker. The run here is the true one."""

import itertools
import math
import time
from concurrent.futures import BrokenExecutor, CancelledError, Future, wait
from typing import Any

from ...agents.tabular.tables import NONE
from ...worlds.errors import InputError
from ..edits import Move
from ..learner_run import UNWATCHED
from ..parallel.parallel_run import ParallelRun
from ..run import ENDLESS, Stretch
from ..setup import Setup
from .network_run import NetworkRun
from .worker import WORKER, Errand, Original, Progress

SECONDS_AN_ERRAND = 0.5
SECONDS_OF_PATIENCE = 0.004
"""After this long the server gets on with its frames, while the worker gets on with its steps."""
SECONDS_UNTIL_HUNG = 30.0
LOST = (
    "The process that trains networks has stopped. Nothing is lost: "
    "press Play or Step to go on from step {:,}."
)

_keys = itertools.count()


class WorkerLost(InputError):
    pass


class RemoteRun(NetworkRun):
    waits = True

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self._key = next(_keys)
        self._twin_agrees = False
        self._asked: tuple[Errand, Future[Progress | None]] | None = None
        self._latest: Future[Progress | None] | None = None
        """The last errand sent, even if its answer is no longer wanted."""
        self._asked_at, self._worker_stops = time.monotonic(), WORKER.stops

    def take_facts(self, facts: dict[str, Any]) -> None:
        super().take_facts(facts)
        self._part_from_twin()

    def prepare(self, move: Move, patience: float) -> bool:
        """Have the twin make a move first. True once this run need not wait to make it too."""
        self.check(move)
        errand = _errand(self.steps + 1, ENDLESS, self._pair_of(move), False, UNWATCHED)
        if self._asked and not _same_move(self._asked[0], errand):
            self._part_from_twin()
        try:
            self._send(errand, patience)[1].exception(patience)
        except TimeoutError:
            return WORKER.died or self._hung
        except CancelledError:
            pass  # the move itself will say so
        return True

    @property
    def _hung(self) -> bool:
        return time.monotonic() > self._asked_at + SECONDS_UNTIL_HUNG

    def _go_on_in(self, setup: Setup) -> None:
        super()._go_on_in(setup)
        self._part_from_twin()

    def _begin_episode(self) -> None:
        super()._begin_episode()
        self._part_from_twin()

    def _part_from_twin(self) -> None:
        self._twin_agrees, self._asked = False, None

    def _call(
        self,
        steps: int,
        episodes: int,
        forced_pair: int = NONE,
        cut: bool = False,
        watch: Stretch = UNWATCHED,
    ) -> None:
        """With a time limit, it may return before a long update is done, and pick that up later."""
        timed, self.noticed = watch.seconds < math.inf, False
        errand = _errand(steps, episodes, forced_pair, cut, watch)
        while errand.cut or (self.steps < steps and self.episodes < episodes and not self.noticed):
            patience = SECONDS_OF_PATIENCE if timed else SECONDS_UNTIL_HUNG
            try:
                progress = self._fetch(errand, patience)
            except (TimeoutError, BrokenExecutor, CancelledError) as error:
                if timed and isinstance(error, TimeoutError) and not (self._hung or WORKER.died):
                    return
                self._part_from_twin()
                WORKER.stop()
                raise WorkerLost(LOST.format(self.steps)) from None
            if progress:
                self._take_progress(progress)
                if timed or cut:
                    return

    def _fetch(self, errand: Errand, patience: float) -> Progress | None:
        """None if the twin has to be made afresh."""
        asked, answer = self._send(errand, patience)
        progress, self._asked = answer.result(patience), None
        # An answer that came late may be to another question, or go further than is wanted now.
        self._twin_agrees = progress is not None and (
            asked is errand or _same_move(asked, errand) or _fits(progress, asked, errand)
        )
        return progress if self._twin_agrees else None

    def _send(self, errand: Errand, patience: float) -> tuple[Errand, Future[Progress | None]]:
        """Unless one is out already. Returns the one that is."""
        if self._worker_stops != WORKER.stops:  # another run found it dead, and has said so
            self._latest, self._worker_stops = None, WORKER.stops
            self._part_from_twin()
        if self._asked is None:
            if self._latest and not wait([self._latest], patience).done:
                raise TimeoutError  # or each move of a slider would queue up another long update
            original = None
            if not self._twin_agrees:
                original = Original(self.setup.bare(), self.copied_arrays(), self.facts())
            self._latest, self._asked_at = WORKER.ask(self._key, original, errand), time.monotonic()
            self._asked = errand, self._latest
        return self._asked

    def _take_progress(self, progress: Progress) -> None:
        for name, array in self.arrays().items():
            rows, content = progress.writes[name]
            array[rows] = content
        own = self.facts()
        moved = {
            n: progress.facts[n] for n in ("generators", "episode_seed", "actions") if n in own
        }
        super().take_facts(own | moved)
        self.noticed = progress.noticed
        if progress.refusal:
            raise InputError(progress.refusal)


class RemoteParallelRun(RemoteRun, ParallelRun):
    pass


def _errand(steps: int, episodes: int, forced_pair: int, cut: bool, watch: Stretch) -> Errand:
    watch = watch._replace(seconds=min(2 * watch.seconds, SECONDS_AN_ERRAND))
    return Errand(steps, episodes, forced_pair, cut, watch)


def _same_move(asked: Errand, wanted: Errand) -> bool:
    return asked.forced_pair == wanted.forced_pair != NONE and asked.steps == wanted.steps


def _fits(progress: Progress, asked: Errand, wanted: Errand) -> bool:
    plain = all(each.forced_pair == NONE and not each.cut for each in (asked, wanted))
    same_watch = asked.watch.watched_state == wanted.watch.watched_state
    within = progress.episodes < wanted.episodes or asked.episodes == wanted.episodes
    return plain and same_watch and within and progress.steps <= wanted.steps
