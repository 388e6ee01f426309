"""Deals a study's blocks out to a pool, and merges what they find in a fixed order."""

import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from contextlib import closing

from ...worlds.errors import InputError
from .answers import Checkpoint
from .cluster import Cluster
from .jobs import Finished, Pool
from .local import local_pool
from .results import Results
from .shelf import Shelf
from .study import MOST_POINTS, Block

BLOCKS_AHEAD = 1_000
"""Finished blocks wait for earlier ones, so this and `MOST_POINTS` bound the memory."""
SECONDS_BETWEEN_CHECKS = 0.2


def run_study(
    results: Results,
    progress: Callable[[float], None] = lambda share: None,
    checkpoint: Checkpoint = lambda: None,
    workers: int | None = None,
    ray: str | None = None,
    shelf: Shelf | None = None,
) -> None:
    """Fill in the results, on this machine's cores or on the Ray cluster at an address.

    A seed that fails ends its variant. The others go on, and then its error is raised.
    """
    pool = local_pool(results.study, checkpoint, workers) if ray is None else Cluster(ray)
    try:
        with closing(pool):
            dealer = _Dealer(results, pool, shelf)
            while dealer.deal():
                dealer.collect()
                progress(results.share_done)
                checkpoint()
    except BrokenExecutor:
        raise InputError("a process of the comparison was stopped; run it again") from None
    if dealer.failures:
        kept = ". The finished jobs are kept" if shelf and shelf.kept + shelf.reused else ""
        raise InputError("; also ".join(dealer.failures.values()) + kept)


class _Dealer:
    def __init__(self, results: Results, pool: Pool, shelf: Shelf | None) -> None:
        self._results, self._pool, self._shelf = results, pool, shelf
        self._blocks = results.study.blocks()
        self._ahead = min(BLOCKS_AHEAD, MOST_POINTS // len(results.study.measure.x))
        self._next: tuple[int, Block] | None = None
        """Waiting for room."""
        self._running = dict[Future[Finished], tuple[int, range, int]]()
        self._due = deque[tuple[int, Future[Finished]]]()
        self._failing = set[int]()
        self.failures = dict[int, str]()
        """By variant: what became of the first of its seeds that failed."""

    def deal(self) -> bool:
        """Starts what there is room for. Returns whether anything is left to collect."""
        while len(self._due) < max(self._ahead, 2 * self._pool.room):
            index, block = self._next or next(self._blocks, (0, None))
            if block is None:
                return bool(self._due)
            if index in self._failing:
                self._next = None
                if len(self._failing) == len(self._results.study.variants):
                    return bool(self._due)
                continue
            if not self._next and self._shelf and (tally := self._shelf.find(index, block.seeds)):
                future = Future[Finished]()
                future.set_result(Finished(tally))
            else:
                cores = min(block.cores, self._pool.widest)
                if cores + sum(taken for *_, taken in self._running.values()) > self._pool.room:
                    self._next = index, block
                    break
                future, self._next = self._pool.submit(block, cores), None
                self._running[future] = index, block.seeds, cores
            self._due.append((index, future))
        return True

    def collect(self) -> None:
        """Keeps each job as soon as it ends, and merges it once all before it are merged."""
        if not (self._running or self._due):  # a cluster is still connecting
            time.sleep(SECONDS_BETWEEN_CHECKS / 4)
        done, _ = wait(self._running, SECONDS_BETWEEN_CHECKS, FIRST_COMPLETED)
        for future in sorted(done, key=lambda each: each.exception() is not None):
            index, seeds, _ = self._running.pop(future)
            if isinstance(future.exception(), InputError):
                self._failing.add(index)
                continue
            job = future.result()
            if self._shelf:
                self._shelf.keep(index, seeds, job)
        while self._due and self._due[0][1] not in self._running:
            index, future = self._due.popleft()
            if error := future.exception():
                self.failures.setdefault(index, str(error))
            elif index not in self.failures:
                self._results.merge(index, future.result().tally)
        if not done:
            self._pool.check()
