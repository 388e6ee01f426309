"""One run on the screen, with what is known of it. A session shows up to four, side by side."""

import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Self

from ..worlds.errors import counted
from .examiner import Examiner
from .learned import Learned
from .run import Run, same_pairs
from .timeline import Timeline


class Lane:
    def __init__(self, timeline: Timeline, wake: Callable[[], None]) -> None:
        self.timeline = timeline
        self.examiner = Examiner(wake)
        self.number = secrets.randbits(48) + 1
        """Tells this run from every other, even across restarts."""
        self.branched_at: int | None = None
        self.before_results: Learned | None = None
        """While results are being kept from the class, the table from before them."""
        self._staged = 0, 0
        self._wake = wake

    @property
    def run(self) -> Run:
        return self.timeline.run

    @property
    def extent(self) -> tuple[int, int]:
        """All its steps and edits, those still ahead too."""
        return self.timeline.length, len(self.timeline.edits)

    @property
    def has_work(self) -> bool:
        return self.extent != self._staged

    def mark_staged(self) -> None:
        """All of it so far is a lesson's doing, which can be had again, and so is nobody's work."""
        self._staged = self.extent

    def shown(self) -> Learned:
        """What the class may see."""
        if self.before_results:
            return replace(self.before_results, setup=self.run.setup)
        return self.run.learned()

    def examine(self) -> float:
        """Keep the exact answer and the curves current. Returns the seconds until more is due."""
        moment = self.run.steps, self.run.updates, self.before_results is None
        return self.examiner.keep_up(self.run, self.timeline.curves.checks, self.shown, moment)

    def branch(self) -> Self:
        twin = type(self)(self.timeline.branch(), self._wake)
        twin.branched_at, twin.before_results = self.run.steps, self.before_results
        return twin

    def copy(self) -> Self:
        twin = type(self)(self.timeline.copy(), self._wake)
        twin.branched_at, twin.before_results = self.branched_at, self.before_results
        twin._staged = self._staged
        return twin

    def shelve(self) -> None:
        self.timeline.shelve()
        self.examiner.stop()
        self.examiner, self.before_results = Examiner(self._wake), None

    @contextmanager
    def withholding(self, hide: bool) -> Iterator[None]:
        """Wraps whatever may update the table."""
        run = self.run
        before = run.learned() if hide else None
        steps, updates = run.steps, run.updates
        yield
        if run.updates != updates or run.steps != steps:
            self.before_results = before if run.updates != updates else None
        # What was kept by pair cannot be drawn once the pairs have other numbers.
        kept = self.before_results
        has_policy = kept and (kept.held_policy is not None or kept.chances is not None)
        by_pair = run.setup.learns_q or has_policy
        if kept and by_pair and not same_pairs(kept.setup.world.table, run.world.table):
            self.before_results = None


def summary_of(lanes: list[Lane], world: str, steps: int) -> str:
    titles = " and ".join(lane.run.setup.method.title for lane in lanes)
    return f"{world}, {titles}, {counted(steps, 'step')}"
