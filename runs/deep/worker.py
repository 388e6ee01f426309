"""The process in which a server's networks train. It holds only twins of the runs."""

import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future
from typing import Any, NamedTuple

import numpy as np

from ...agents.gradients.ladder import compile_ladder
from ...agents.method import Parallel
from ...agents.registry import METHODS
from ...worlds.catalog import catalog_world
from ...worlds.errors import InputError
from ..parallel.parallel_run import ParallelRun
from ..run import Stretch
from ..setup import Setup
from .network_run import BUFFER_ROWS, NetworkRun
from .processes import Processes

TWINS_KEPT = 6


class Original(NamedTuple):
    setup: Setup
    arrays: dict[str, np.ndarray]
    facts: dict[str, Any]


class Errand(NamedTuple):
    """The arguments of a run's `_call`."""

    steps: int
    episodes: int
    forced_pair: int
    cut: bool
    watch: Stretch


class Progress(NamedTuple):
    writes: dict[str, tuple[slice | np.ndarray, np.ndarray]]
    """For each of the run's arrays, some rows and what they now hold."""
    facts: dict[str, Any]
    steps: int
    episodes: int
    noticed: bool
    refusal: str


class Worker:
    def __init__(self) -> None:
        self.wanted = False
        """Whether networks are to train here, and not in the process that made their runs."""
        self.stops = 0
        """How often it has been stopped, which tells an earlier process from the present one."""
        self._started: tuple[Processes, Future[None]] | None = None
        self._lock = threading.RLock()

    @property
    def ready(self) -> bool:
        return (started := self._started) is not None and started[1].done()

    @property
    def died(self) -> bool:
        return (started := self._started) is not None and not started[0].alive

    def start(self) -> Future[None]:
        return self._running()[1]

    def ask(self, key: int, original: Original | None, errand: Errand) -> Future[Progress | None]:
        """The answer is None if it was sent no original, and has no twin under this key."""
        return self.submit(_run_errand, key, original, errand)

    def submit[T](self, work: Callable[..., T], *arguments: object) -> Future[T]:
        try:
            return self._running()[0].submit(work, *arguments)
        except BrokenExecutor as error:
            failed: Future[T] = Future()
            failed.set_exception(error)
            return failed

    def stop(self) -> None:
        with self._lock:
            started, self._started = self._started, None
            self.stops += 1
        if started:
            started[0].kill()

    def _running(self) -> tuple[Processes, Future[None]]:
        with self._lock:
            if self._started is None:
                process = Processes(1)
                self._started = process, process.submit(warm_up)
            return self._started


WORKER = Worker()
_twins: dict[int, NetworkRun] = {}


def warm_up() -> None:
    """Import torch, and do everything once that is slow the first time."""
    NetworkRun(Setup.of(catalog_world("two-by-two"), METHODS["dqn"])).advance(100)
    compile_ladder()


def _run_errand(key: int, original: Original | None, errand: Errand) -> Progress | None:
    run = _twins.pop(key, None)
    if original:
        kind = ParallelRun if isinstance(original.setup.method, Parallel) else NetworkRun
        run = kind(original.setup)
        run.load(original.arrays, original.facts)
    if run is None:
        return None
    replay, refusal = getattr(run.network, "replay", None), ""
    added = int(replay.added[0]) if replay else 0
    try:
        run._call(*errand)
    except InputError as error:
        refusal = str(error)
    _twins[key] = run
    if len(_twins) > TWINS_KEPT:
        del _twins[next(iter(_twins))]

    # One more than were added, since a cut marks the one before them.
    new_rows = replay.newest(int(replay.added[0]) - added + 1) if replay else slice(0)
    writes = {
        name: (rows := new_rows if name in BUFFER_ROWS else slice(run.used(name)), array[rows])
        for name, array in run.arrays().items()
    }
    return Progress(writes, run.facts(), run.steps, run.episodes, run.noticed, refusal)
