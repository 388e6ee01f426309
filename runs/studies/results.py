"""A study's curves, as far as they are known."""

import threading
from typing import Any

from ...worlds.table import Floats
from ..exports import csv_text
from ..latex import Row
from ..reports import plain_numbers
from .study import Study
from .tally import Tally
from .variants import Variant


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
