"""This machine's cores. Compiled loops release the GIL, so threads do; others need processes."""

import threading
from concurrent.futures import BrokenExecutor, CancelledError, Future, ThreadPoolExecutor

from ...worlds.cores import CORES
from ..deep.processes import Processes, without_main
from ..starting import compile_method
from .answers import Checkpoint
from .jobs import Finished, Pool, do_job
from .study import Block, Study

QUEUED_A_THREAD = 3
"""A short job is over before the next could be dealt."""


def local_pool(study: Study, checkpoint: Checkpoint, cores: int | None = None) -> Pool:
    cores = cores or CORES
    if study.costly:
        return _Processes(cores, study.seeds * len(study.variants))
    for method in dict.fromkeys(variant.setup.method for variant in study.variants):
        checkpoint()
        compile_method(method)
    return _Threads(cores, checkpoint)


class _Threads:
    def __init__(self, cores: int, checkpoint: Checkpoint) -> None:
        self.room, self.widest = QUEUED_A_THREAD * cores, 1
        self._threads, self._closed = ThreadPoolExecutor(cores, "study"), threading.Event()
        self._checkpoint = checkpoint

    def submit(self, block: Block, cores: int) -> Future[Finished]:
        return self._threads.submit(do_job, block, self.check)

    def check(self) -> None:
        if self._closed.is_set():
            raise CancelledError
        self._checkpoint()

    def close(self) -> None:
        self._closed.set()
        self._threads.shutdown(cancel_futures=True)


class _Processes:
    def __init__(self, cores: int, jobs: int) -> None:
        self.room = self.widest = cores
        self._processes = Processes(min(cores, jobs))

    def submit(self, block: Block, cores: int) -> Future[Finished]:
        with without_main():  # this is when a process starts
            return self._processes.submit(do_job, block)

    def check(self) -> None:
        if not self._processes.alive:
            raise BrokenExecutor

    def close(self) -> None:
        self._processes.kill()
