"""The run of a user's own agent. It holds no agent: a twin in the worker takes its steps.

An edit, even a move by hand, is made here at once, and the twin catches up by replaying it. So a
server never waits for the user's code.
"""

import itertools
import math
import time
import zlib
from concurrent.futures import CancelledError, Future, wait
from typing import Any, NamedTuple

import numpy as np

from ...agents.tabular.tables import NONE
from ...worlds.world import World
from ..deep.remote_run import SECONDS_AN_ERRAND, SECONDS_OF_PATIENCE, WorkerLost
from ..deep.worker import WORKER
from ..edits import Edit, Move
from ..learner_run import UNWATCHED
from ..run import ENDLESS, Stretch
from ..setup import Setup
from .base import Errand, Origin, OwnBase, Progress
from .faults import AgentError, Fault
from .method import why_stranded
from .twin import run_errand
from .worker import SHARED, current_worker

SHORTEST_ERRAND = 0.015
SECONDS_BETWEEN_WAITS = 0.02
"""One edit may wait a moment for its result, but not each of a row that is being replayed."""
TWINS_FACTS = "generators", "episode_seed", "actions"

_keys = itertools.count()


class _Asked(NamedTuple):
    errand: Errand
    moment: tuple[int, int, int]
    answer: Future[Progress | None]
    since: float


class OwnRun(OwnBase):
    waits = True

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.stranded = why_stranded(self.method)
        self.fault: Fault | None = None
        self.unrepeatable = False
        """Whether a replay has been seen to come out differently."""
        self.replayed: int | None = None
        """How far the twin has got, while that is short of this run."""
        self._key, self._worker = next(_keys), current_worker()
        self._checkpoint = b""
        self._edits_sent: int | None = None
        """None if there is no twin."""
        self._asked: _Asked | None = None
        self._fault_ahead: Fault | None = None
        self._edited_at = -math.inf

    @property
    def seconds_waited(self) -> float:
        """For the answer that is on its way."""
        asked = self._asked
        return time.monotonic() - asked.since if asked and not asked.answer.done() else 0.0

    def begin(self) -> None:
        super().begin()
        self.behind = True
        self._settle(0.0)

    def apply(self, edit: Edit) -> None:
        if isinstance(edit, Move) and (self.stranded or (self.behind and self.fault)):
            raise WorkerLost(self.stranded or str(self.fault))
        super().apply(edit)
        self.fault = self._fault_ahead = None
        rested = time.monotonic() > self._edited_at + SECONDS_BETWEEN_WAITS
        self._settle(SECONDS_OF_PATIENCE * rested)
        self._edited_at = time.monotonic()

    def listen(self, patience: float = 0.0) -> None:
        """Bring a table that is `behind` nearer. It takes no step, and raises nothing."""
        if self.behind and not (self.fault or self.stranded):
            self._exchange(0, 0, UNWATCHED, patience)
        elif self._asked and self._asked.answer.done() and self._asked.answer.exception():
            self._exchange(0, 0, UNWATCHED, 0.0)  # it failed after Pause

    def facts(self) -> dict[str, Any]:
        return super().facts() | {"cuts": self.cuts.copy(), "behind": self.behind}

    def take_facts(self, facts: dict[str, Any]) -> None:
        super().take_facts(facts)
        self.cuts, self.behind = list(facts["cuts"]), facts["behind"]

    def copied_arrays(self) -> dict[str, np.ndarray]:
        """The checkpoint is not among its `arrays`, so no file can supply one."""
        return super().copied_arrays() | {"checkpoint": np.frombuffer(self._checkpoint, np.uint8)}

    def load(self, arrays: dict[str, np.ndarray], facts: dict[str, Any]) -> None:
        super().load(arrays, facts)
        self._checkpoint = arrays["checkpoint"].tobytes()

    def cover(self, stretch: Stretch) -> None:
        super().cover(stretch)
        self._settle(0.0)  # the world may have changed itself

    def _call(
        self,
        steps: int,
        episodes: int,
        forced_pair: int = NONE,
        cut: bool = False,
        watch: Stretch = UNWATCHED,
    ) -> None:
        """With a time limit, in a server, it may return with nothing done."""
        if cut or forced_pair != NONE:
            self.behind = True
            if cut:
                self.cuts.append(self.steps)
            return super()._call(steps, episodes, forced_pair, cut)
        timed, self.noticed, first = watch.seconds < math.inf, False, self.steps
        hurried = timed and self._serving
        while self.steps < steps and self.episodes < episodes and not self.noticed:
            if self.stranded:
                raise WorkerLost(self.stranded)
            self.fault, ahead = None, self._fault_ahead
            if ahead and ahead.step <= self.steps + 1:
                self.fault, self._fault_ahead = ahead, None
            else:
                until = min(steps, ahead.step - 1 if ahead else ENDLESS)
                self._exchange(until, episodes, watch, SECONDS_OF_PATIENCE if hurried else None)
            if self.fault:
                raise WorkerLost(str(self.fault))
            if hurried or (timed and self.steps > first):
                return

    def _renumber(self, old: World) -> None:
        super()._renumber(old)
        self.behind = True

    @property
    def _serving(self) -> bool:
        """If so, the server comes back to `listen`. Anyone else is waiting for the result."""
        return WORKER.wanted and self._worker is SHARED

    @property
    def _moment(self) -> tuple[int, int, int]:
        return self.steps, len(self.edits), len(self.cuts)

    def _settle(self, patience: float) -> None:
        if self._serving:
            return self.listen(patience) if patience else None
        while self.behind and not self.stranded:
            self._exchange(0, 0, UNWATCHED, None)
            if self.fault:
                raise WorkerLost(str(self.fault))

    def _exchange(self, steps: int, episodes: int, watch: Stretch, patience: float | None) -> None:
        """Ask, unless a question is out already, and take in the answer if it comes in time."""
        asked = self._asked = self._asked or self._ask(steps, episodes, watch)
        while not wait([asked.answer], SECONDS_AN_ERRAND if patience is None else patience).done:
            if patience is not None:
                return
        self._asked, current = None, asked.moment == self._moment
        try:
            progress = asked.answer.result()
        except CancelledError:
            raise WorkerLost("the agent's process has been stopped") from None
        except AgentError as error:
            self._edits_sent = self.replayed = None
            return self._take_fault(error.fault) if current else None
        if progress is None:
            self._edits_sent = None
        elif progress.arrays is None:
            self.replayed = progress.steps
        elif current and _fits(progress, asked.errand, steps, episodes, watch):
            self._take_progress(progress)

    def _ask(self, steps: int, episodes: int, watch: Stretch) -> _Asked:
        origin = None
        if self._edits_sent is None:
            checksum = None if self.behind else zlib.crc32(self.values.data)
            origin = Origin(self.first_setup.bare(), self._checkpoint, checksum)
        seconds = min(max(2 * watch.seconds, SHORTEST_ERRAND), SECONDS_AN_ERRAND)
        edits, self._edits_sent = self.edits[self._edits_sent :], len(self.edits)
        watch = watch._replace(seconds=seconds)
        errand = Errand(self.steps, edits, self.cuts.copy(), steps, episodes, watch)
        answer = self._worker.ask(self.method.name, run_errand, self._key, origin, errand)
        return _Asked(errand, self._moment, answer, time.monotonic())

    def _take_fault(self, fault: Fault) -> None:
        if self._serving and fault.stuck:
            self._worker.warm_up()
        if self._serving and fault.step > self.steps + 1:
            self._fault_ahead = fault  # the page is to stop just before that step
        else:
            self.fault = fault

    def _take_progress(self, progress: Progress) -> None:
        assert progress.arrays and progress.facts
        moved = {name: progress.facts[name] for name in TWINS_FACTS if name in progress.facts}
        super().load(progress.arrays, self.facts() | moved | {"behind": False})
        self.noticed, self.replayed = progress.noticed, None
        self._checkpoint = progress.checkpoint or self._checkpoint
        self.unrepeatable |= progress.differs


def _fits(progress: Progress, asked: Errand, steps: int, episodes: int, watch: Stretch) -> bool:
    """An answer that came late may be to another question, or go further than is wanted now."""
    within = progress.episodes < episodes or asked.until_episodes == episodes
    same_watch = asked.watch.watched_state == watch.watched_state
    same_watch &= (asked.watch.watched_best is None) == (watch.watched_best is None)
    return progress.steps == asked.steps or (within and same_watch and progress.steps <= steps)
