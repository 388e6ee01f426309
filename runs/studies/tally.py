"""Statistics over seeds, column by column, in memory that does not grow with the seeds."""

import math
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from ...worlds.table import Floats

UPPER = 0.975
"""Leaves 2.5% on each side."""
NORMAL_UPPER = 1.96
MOST_DISTINCT = 1_024


class Band(NamedTuple):
    """An estimate and its 95% interval."""

    middle: Floats
    low: Floats
    high: Floats


class Tally:
    """Sums are rounded, so only the same rows in the same order give the same bits."""

    def __init__(self, columns: int, medians: bool = False) -> None:
        self.seeds = 0
        self._mean, self._squares, self._unbounded = np.zeros((3, columns))
        """`_unbounded` sums the values that are not finite; in the other two they count as 0."""
        self._histograms = [_Histogram() for _ in range(columns if medians else 0)]

    @classmethod
    def of_arrays(cls, arrays: Mapping[str, Floats]) -> Tally:
        tally = cls(arrays["sums"].shape[1], medians=len(arrays["counts"]) > 0)
        tally.seeds = int(arrays["seeds"][0])
        tally._mean, tally._squares, tally._unbounded = arrays["sums"].copy()
        for column, value, count in arrays["counts"].tolist():
            tally._histograms[int(column)].counts[value] += int(count)
        return tally

    def arrays(self) -> dict[str, Floats]:
        """All that `merge` reads."""
        counts = [
            (column, *pair)
            for column, histogram in enumerate(self._histograms)
            for pair in histogram.counts.items()
        ]
        return {
            "seeds": np.array([self.seeds], float),
            "sums": np.array([self._mean, self._squares, self._unbounded]),
            "counts": np.array(counts, float).reshape(-1, 3),
        }

    @np.errstate(over="ignore", invalid="ignore")
    def add(self, *seeds: Floats) -> None:
        rows = np.array(seeds)
        for histogram, column in zip(self._histograms, rows.T, strict=False):
            histogram.update(Counter(column.tolist()))
        finite = np.isfinite(rows)
        bounded, unbounded = np.where(finite, rows, 0.0), np.where(finite, 0.0, rows)
        gaps = bounded - bounded[0]  # so that equal values have exactly that mean
        shift = gaps.mean(0)
        self._pool(len(rows), bounded[0] + shift, ((gaps - shift) ** 2).sum(0), unbounded.sum(0))

    def merge(self, other: Tally) -> None:
        for mine, theirs in zip(self._histograms, other._histograms, strict=True):
            mine.update(theirs.counts)
        self._pool(other.seeds, other._mean, other._squares, other._unbounded)

    @np.errstate(over="ignore", invalid="ignore")
    def mean(self) -> Band:
        """By Student's t. One unbounded seed makes the mean unbounded; one seed has no width."""
        n, half = self.seeds, 0.0
        if n > 1:
            half = stdtrit(n - 1, UPPER) * np.sqrt(self._squares / (n * (n - 1)))
        band = self._mean, self._mean - half, self._mean + half
        return Band._make(np.where(self._unbounded == 0, each, self._unbounded) for each in band)

    def median(self) -> Band:
        """The interval lies between two ranks, so it assumes nothing of the distribution."""
        n = self.seeds
        low = max(0, math.floor((n - NORMAL_UPPER * math.sqrt(n)) / 2) - 1)
        ranks = [(n - 1) // 2, n // 2, low, n - 1 - low]
        below, above, *ends = np.array([each.at(ranks) for each in self._histograms]).T
        with np.errstate(invalid="ignore"):
            return Band(below / 2 + above / 2, *ends)

    def unbounded_share(self) -> Floats:
        counts = [each.counts[math.inf] + each.counts[-math.inf] for each in self._histograms]
        return np.array(counts) / self.seeds

    @np.errstate(over="ignore", invalid="ignore")
    def _pool(self, seeds: int, mean: Floats, squares: Floats, unbounded: Floats) -> None:
        # Sums of squares about the mean: raw ones would cancel where the spread is small.
        gap, share = mean - self._mean, seeds / (self.seeds + seeds)
        self._mean += gap * share
        self._squares += squares + gap * gap * (self.seeds * share)
        self._unbounded += unbounded
        self.seeds += seeds


class _Histogram:
    """Exact until it holds too many distinct values; then it drops their last digits."""

    def __init__(self) -> None:
        self.counts = Counter[float]()
        self._digits = 17

    def update(self, counts: Counter[float]) -> None:
        self._take(counts)
        while len(self.counts) > MOST_DISTINCT and self._digits > 1:
            finer, self.counts, self._digits = self.counts, Counter(), self._digits - 1
            self._take(finer)

    def at(self, ranks: list[int]) -> Floats:
        values, counts = np.array(sorted(self.counts.items())).T
        return values[counts.cumsum().searchsorted(ranks, "right")]

    def _take(self, counts: Counter[float]) -> None:
        for value, count in counts.items():
            self.counts[float(f"{value:.{self._digits}g}")] += count
