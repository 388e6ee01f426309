"""This machine's cores. Compiled loops release the GIL, so threads do; others need processes."""

import threading
from concurrent.futures import BrokenExecutor, CancelledError, Future, ThreadPoolExecutor

from ...worlds.cores import CORES
from ..deep.processes import Processes
from ..own.worker import AgentWorker, take_private_worker
from ..starting import compile_method
from .answers import Checkpoint
from .jobs import Finished, Pool, do_job
from .study import Block, Study, needs_process

QUEUED_A_THREAD = 3
"""A short job is over before the next could be dealt."""


def local_pool(study: Study, checkpoint: Checkpoint, cores: int | None = None) -> Pool:
    cores = cores or CORES
    setups = [variant.setup for variant in study.variants]
    for method in dict.fromkeys(setup.method for setup in setups if not needs_process(setup)):
        checkpoint()
        compile_method(method)
    if any(map(needs_process, setups)):
        return _Processes(cores, study.seeds * len(setups), _Threads(cores, checkpoint))
    return _Threads(cores, checkpoint)


class _Threads:
    def __init__(self, cores: int, checkpoint: Checkpoint) -> None:
        self.room, self.widest = QUEUED_A_THREAD * cores, 1
        self._workers: list[AgentWorker] = []
        self._threads = ThreadPoolExecutor(
            cores, "study", lambda: self._workers.append(take_private_worker())
        )
        self._closed, self._checkpoint = threading.Event(), checkpoint

    def submit(self, block: Block, cores: int) -> Future[Finished]:
        return self._threads.submit(do_job, block, self.check)

    def check(self) -> None:
        if self._closed.is_set():
            raise CancelledError
        self._checkpoint()

    def close(self) -> None:
        self._closed.set()
        self._stop_workers()  # or a thread could be kept waiting for an endless loop
        self._threads.shutdown(cancel_futures=True)
        self._stop_workers()

    def _stop_workers(self) -> None:
        for worker in self._workers:
            worker.stop()


class _Processes:
    def __init__(self, cores: int, jobs: int, threads: _Threads) -> None:
        self.room = self.widest = cores
        self._processes, self._threads = Processes(min(cores, jobs)), threads

    def submit(self, block: Block, cores: int) -> Future[Finished]:
        if not needs_process(block.variant.setup):
            return self._threads.submit(block, cores)
        return self._processes.submit(do_job, block)

    def check(self) -> None:
        if not self._processes.alive:
            raise BrokenExecutor

    def close(self) -> None:
        self._processes.kill()
        self._threads.close()
