"""The worker processes of the asynchronous methods, and the memory that they share.

They belong to no run, since starting one takes seconds. A run copies its arrays in, has them work
a short shift, and copies its arrays out. So a run saves like any other, and whatever happens to a
worker, nothing that it has learned is lost. The memory has no name, so it cannot be left behind.
"""

import itertools
import logging
import math
import multiprocessing
import threading
from contextlib import suppress
from multiprocessing.connection import wait
from typing import Any

import numpy as np
import psutil

from ...agents.parallel.parts import Team
from ...worlds.emulator import Bytes
from ...worlds.errors import InputError
from ..deep.processes import Process
from ..run import arrays_in
from ..setup import Setup
from .hand import Board, Shift, serve
from .sharing import laid_over, plan_of
from .training import Harvest, Until

SMALLEST_BLOCK = 8_000_000
BYTES_A_WORKER = 300_000_000
LONGEST_SHIFT = 0.5
"""Seconds. A worker that has stopped is replaced between shifts."""
SECONDS_UNTIL_HUNG = 20
FEW_STEPS = 20
"""With fewer to go for each worker, they are dealt out evenly, or the first to wake takes all."""
STOPPED = "Worker {} stopped, and another is taking its place. Nothing that it learned is lost."

_spawning = multiprocessing.get_context("spawn")
_keys = itertools.count()


class _Worker:
    def __init__(self, number: int, block: Any) -> None:  # noqa: ANN401
        self.line, theirs = _spawning.Pipe()
        self.process = Process(target=serve, args=(number, block, theirs), daemon=True)
        with theirs:
            self.process.start()
        self.ready = False
        self.told: tuple[int, Setup] | None = None

    def answer(self, seconds: float) -> Any:  # noqa: ANN401
        """Raises EOFError if it has died, or says nothing for so long."""
        try:
            if self.line.poll(seconds):
                return self.line.recv()
        except OSError:
            pass
        raise EOFError

    def stop(self) -> None:
        self.process.kill()
        self.process.join()
        self.line.close()


class _Crew:
    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.workers: list[_Worker] = []
        self.block: Any = b""

    def hire(self, count: int, size: int) -> list[int]:
        """Returns the numbers of any that had died, and have been replaced."""
        if size > len(self.block):
            self.dismiss()
            self.block = _spawning.RawArray("B", max(size, SMALLEST_BLOCK))
        if (more := count - len(self.workers)) > 0:
            _check_memory(count, more)
            self.workers += [_Worker(n, self.block) for n in range(count - more, count)]
        died = []
        for n, worker in enumerate(self.workers[:count]):
            if (code := worker.process.exitcode) is not None:
                if code > 0 and not worker.ready:
                    self.dismiss()
                    raise InputError("a worker process could not start")
                died += [n] * bool(code)  # with 0, it had only been idle
                worker.stop()
                self.workers[n] = _Worker(n, self.block)
        return died

    def ready(self, count: int, wanted: int) -> dict[int, _Worker]:
        """Of the first `count`, those that can work. With too few, it waits a little."""
        workers = self.workers[:count]
        starting = [worker for worker in workers if not worker.ready]
        seconds = LONGEST_SHIFT if count - len(starting) < wanted else 0
        heard = wait([worker.line for worker in starting], seconds) if starting else []
        for worker in starting:
            with suppress(EOFError):
                worker.ready = worker.line in heard and worker.answer(0) is None
        return {n: worker for n, worker in enumerate(workers) if worker.ready}

    def dismiss(self) -> None:
        while self.workers:
            self.workers.pop().stop()
        self.block = b""


CREW = _Crew()


class Apart:
    """One run's training by the crew."""

    def __init__(self, team: Team, background: Bytes) -> None:
        self._own, self._seats = Board(team, background), team.seats.records
        self._key, (self._plan, self._size) = next(_keys), plan_of(self._own)
        self._wanted = len(self._seats)
        """It begins with all its workers, and later goes on while one is being replaced."""
        with CREW.lock:
            self._gather()

    @property
    def played(self) -> int:
        return int(self._seats["steps"].sum())

    def play(self, setup: Setup, until: Until, harvest: Harvest) -> None:
        episodes = int(self._seats["episodes"].sum()) + until.episodes
        shift = until._replace(seconds=min(until.seconds, LONGEST_SHIFT))
        while True:
            with CREW.lock:
                workers = self._gather()
                if self.played >= until.played or self._seats["episodes"].sum() >= episodes:
                    return
                self._work(workers, setup, shift, episodes, harvest)
            if until.seconds < math.inf:
                return

    def _gather(self) -> dict[int, _Worker]:
        while True:
            for n in CREW.hire(len(self._seats), self._size):
                self._seats["restarts"][n] += 1
                logging.getLogger("bellmap").warning(STOPPED.format(n + 1))
            if len(workers := CREW.ready(len(self._seats), self._wanted)) >= self._wanted:
                self._wanted = 1
                return workers

    def _work(
        self, workers: dict[int, _Worker], setup: Setup, until: Until, episodes: int, whole: Harvest
    ) -> None:
        board, errors = laid_over(self._plan, CREW.block), []
        _copy(self._own, board)
        each = math.ceil((until.played - self.played) / len(workers))
        shift = Shift(
            self._key, None, None, until, episodes, each if each < FEW_STEPS else math.inf
        )
        try:
            for worker in workers.values():
                news = worker.told != (told := (self._key, setup))
                with suppress(OSError):
                    worker.line.send(
                        shift._replace(setup=setup.bare(), plan=self._plan) if news else shift
                    )
                worker.told = told
            for n, worker in workers.items():
                try:
                    harvest, error = worker.answer(until.seconds + SECONDS_UNTIL_HUNG)
                except EOFError:
                    worker.process.kill()
                    worker.process.join()
                    # It may have stopped in the middle of a step.
                    board.team.seats.records[["held", "episode_steps", "score"]][n] = 0
                    continue
                whole.finished.extend(harvest.finished)
                whole.visited.extend(harvest.visited)
                errors += [error] * bool(error)
        except BaseException:  # as on Ctrl-C: no worker may go on writing
            CREW.dismiss()
            raise
        finally:
            _copy(board, self._own)
        whole.finished.sort(key=lambda each: each[0])
        if errors:
            raise errors[0]


def _copy(source: Board, target: Board) -> None:
    """Past the end of a seat's episode, the shared memory holds whatever another run left."""
    longest, seats = source.team.seats.longest_episode, target.team.seats
    for (name, array), (_, home) in zip(arrays_in(source), arrays_in(target), strict=True):
        rows = slice(longest if name.endswith(".actions") else None)
        home[rows] = array[rows]
    actions = seats.actions[:longest]
    actions[np.arange(len(actions))[:, None] >= seats.records["episode_steps"]] = 0


def _check_memory(count: int, more: int) -> None:
    if (needed := more * BYTES_A_WORKER) > (free := psutil.virtual_memory().available):
        raise InputError(
            f"{count} workers need {needed / 1e9:.1f} GB more, and {free / 1e9:.1f} GB of memory "
            "is free; set fewer workers"
        )
