"""A run's curves, in memory that stays bounded however long the run."""

from bisect import bisect_left
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..agents.tabular.history import latest
from ..worlds.table import Floats
from .edits import Edit, Paint, Replace, SetValue
from .learner_run import LearnerRun
from .planner_run import PlannerRun
from .run import Run


class Check(NamedTuple):
    """How the agent stood against the exact answer after some step."""

    step: int
    distance: float
    greedy_value: float
    optimal_value: float


class Mark(NamedTuple):
    """One or more edits, too close together to draw apart."""

    step: int
    episode: int
    labels: dict[str, str]
    """The latest description of each thing that was edited."""


class Series[P: (Check, Mark)]:
    """Points in order of step. When there are too many, close neighbours are merged."""

    def __init__(self, limit: int, merge: Callable[[P, P], P]) -> None:
        self.points: list[P] = []
        self._limit, self._merge = limit, merge

    def add(self, point: P) -> None:
        place = bisect_left(self.points, point.step, key=lambda each: each.step)
        if place < len(self.points) and self.points[place].step == point.step:
            point = self._merge(self.points.pop(place), point)
        self.points.insert(place, point)
        if len(self.points) > self._limit:
            width = 2 * self.points[-1].step / self._limit
            merged: dict[int, P] = {}
            for each in self.points:
                slot = int(-(-each.step // width))
                merged[slot] = self._merge(merged[slot], each) if slot in merged else each
            self.points = list(merged.values())


class Curves:
    def __init__(self) -> None:
        self.checks = Series[Check](400, _later)
        self.marks = Series[Mark](120, _merge_marks)

    def cut(self, step: int) -> None:
        """Forget what came after this step."""
        self.checks.points = [check for check in self.checks.points if check.step <= step]
        self.marks.points = [mark for mark in self.marks.points if mark.step <= step]

    def mark(self, run: Run, edit: Edit) -> None:
        """Note an edit that has just been made. Moves by hand are steps, and get no mark."""
        if isinstance(edit, SetValue):
            setting = run.setup.declaration(edit.name)
            name = setting.symbol or edit.name.replace("_", " ").replace(".", " at ", 1)
            value = "default" if edit.value is None else setting.check(edit.value)
            label = f"{name} → {value:{'g' if isinstance(value, float) else ''}}"
            self.marks.add(Mark(run.steps, run.episodes, {name: label}))
        elif isinstance(edit, Replace):
            self.marks.add(Mark(run.steps, run.episodes, {"world": "edited the world"}))
        elif isinstance(edit, Paint):
            self.marks.add(Mark(run.steps, run.episodes, {edit.brush: f"painted {edit.brush}"}))


def _later(earlier: Check, later: Check) -> Check:
    return later


def _merge_marks(earlier: Mark, later: Mark) -> Mark:
    return later._replace(labels=dict(list((earlier.labels | later.labels).items())[-6:]))


def return_curve(run: LearnerRun, of: str = "total") -> tuple[Floats, Floats, Floats]:
    """For each bin of episodes: its last one's number, the mean return, and the share cut short.

    `of="steps"` gives the mean length in place of the return.
    """
    bins = np.asarray(run.history.curve)
    bins = bins[bins["episodes"] > 0]
    count = bins["episodes"]
    return count.cumsum(dtype=np.float64), bins[of] / count, bins["cut"] / count


def sweep_curve(run: PlannerRun) -> tuple[Floats, Floats, Floats]:
    """For at most 512 of the latest sweeps: its number, its largest change, and the bound."""
    sweeps = latest(run.plan.sweeps, run.episodes, run.episodes)
    numbers = np.arange(run.episodes - len(sweeps), run.episodes, dtype=np.float64) + 1
    kept = (numbers % (1 + len(sweeps) // 512) == 0) | (numbers == run.episodes)
    return numbers[kept], sweeps[kept, 0], sweeps[kept, 1]
