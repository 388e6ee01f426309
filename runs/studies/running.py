"""Deals a study's blocks out to workers, and merges what they find in a fixed order."""

import os
import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, CancelledError, Future, ThreadPoolExecutor, wait
from functools import partial
from itertools import islice
from typing import Any

from ...worlds.errors import InputError
from ...worlds.table import Floats
from ..deep.processes import Processes
from ..exports import csv_text
from ..latex import Row
from ..reports import plain_numbers
from ..starting import compile_method
from .answers import Checkpoint
from .measuring import run_block
from .study import Study
from .tally import Tally
from .variants import Variant

BLOCKS_AHEAD = 3
"""For each worker. Finished blocks wait for earlier ones, so this bounds the memory."""
SECONDS_BETWEEN_CHECKS = 0.2


class Results:
    """What is known so far. One thread may report on it while another adds to it."""

    def __init__(self, study: Study) -> None:
        self.study = study
        columns, medians = len(study.measure.x) + 1, study.measure.metric.by_median
        self._tallies = [Tally(columns, medians) for _ in study.variants]
        self._lock = threading.Lock()

    @property
    def share_done(self) -> float:
        return sum(tally.seeds for tally in self._tallies) / (self.study.seeds * len(self._tallies))

    def merge(self, index: int, tally: Tally) -> None:
        with self._lock:
            self._tallies[index].merge(tally)

    def report(self) -> dict[str, Any]:
        """As strict JSON can hold it. A variant that has no seed done yet is left out."""
        study, measure = self.study, self.study.measure
        with self._lock:
            pairs = zip(study.variants, self._tallies, strict=True)
            variants = [self._describe(variant, tally) for variant, tally in pairs if tally.seeds]
        return {
            "world": study.variants[0].setup.world.name,
            "metric": measure.metric.name,
            "title": measure.metric.title,
            "unit": measure.unit,
            "seeds": study.seeds,
            "swept": next(([*v.varied][-1] for v in study.variants if v.series != v.label), None),
            "x": measure.x.tolist(),
            "variants": variants,
        }

    def csv(self) -> str:
        """One row for each variant and point."""
        rows: list[Row] = []
        for variant in self.report()["variants"]:
            names = list(variant["score"])
            rows = rows or [("variant", "seeds", self.study.measure.unit, *names)]
            for x, *values in zip(variant["x"], *(variant[name] for name in names), strict=True):
                numbers = (None if value is None else float(value) for value in values)
                rows.append((variant["label"], variant["seeds"], x, *numbers))
        return csv_text(rows)

    def _describe(self, variant: Variant, tally: Tally) -> dict[str, Any]:
        columns = dict[str, Floats](zip(("mean", "low", "high"), tally.mean(), strict=True))
        if self.study.measure.metric.by_median:
            names = "median", "median_low", "median_high"
            columns.update(zip(names, tally.median(), strict=True))
            columns["unbounded"] = tally.unbounded_share()
        lists = {name: plain_numbers(column) for name, column in columns.items()}
        return {
            "label": variant.label,
            "agent": variant.setup.method.name,
            "series": variant.series,
            "varied": variant.varied,
            "seeds": tally.seeds,
            "score": {name: values.pop() for name, values in lists.items()},
            "x": self.study.measure.x.tolist(),
            **lists,
        }


def run_study(
    results: Results,
    progress: Callable[[float], None] = lambda share: None,
    checkpoint: Checkpoint = lambda: None,
    workers: int | None = None,
) -> None:
    """Fill in the results. Compiled loops release the GIL, so threads do; others need processes."""
    study, workers, stopped = results.study, workers or _cores(), threading.Event()

    def check() -> None:
        if stopped.is_set():
            raise CancelledError
        checkpoint()

    if study.costly:
        pool, job = Processes(min(workers, study.seeds * len(study.variants))), run_block
    else:
        for method in dict.fromkeys(variant.setup.method for variant in study.variants):
            check()
            compile_method(method)
        pool, job = ThreadPoolExecutor(workers, "study"), partial(run_block, checkpoint=check)
    blocks, due = study.blocks(), deque[tuple[int, Future[Tally]]]()
    with pool:
        try:
            while True:
                for index, block in islice(blocks, BLOCKS_AHEAD * workers - len(due)):
                    due.append((index, pool.submit(job, block)))
                if not due:
                    return
                index, tally = due.popleft()
                while not wait([tally], SECONDS_BETWEEN_CHECKS).done:
                    check()
                    if isinstance(pool, Processes) and not pool.alive:
                        raise BrokenExecutor
                results.merge(index, tally.result())
                progress(results.share_done)
        except BrokenExecutor:
            raise InputError("a process of the comparison was stopped; run it again") from None
        finally:
            stopped.set()
            if isinstance(pool, Processes):
                pool.kill()


def _cores() -> int:
    """Those that this process may use, where the system can tell."""
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1
