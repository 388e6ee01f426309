"""A run with its past and its future: any step is the nearest snapshot, plus a replay."""

import copy
import math
import time
from bisect import bisect_right, insort
from collections.abc import Sequence
from typing import NamedTuple, Self

from ..worlds.errors import InputError
from .curves import Curves
from .deep.remote_run import WorkerLost
from .edits import Edit, Move
from .learner_run import LearnerRun
from .run import ENDLESS, Made, Run, Stretch
from .setup import Setup
from .slices import Slicer
from .snapshots import Snapshot, resume, take_snapshot
from .starting import start_run

SECONDS_APART = 0.025
LARGE_SECONDS_APART, LARGE_BYTES = 0.1, 500_000
"""Copying a large run more often would slow its learning."""
BYTES_KEPT = 48_000_000
FEWEST_SNAPSHOTS = 4
NEARBY_STEPS = 2_000
"""A seek leaves a snapshot this far before its goal, so that Back is quick from there."""
COSTLY_SECONDS_APART, COSTLY_NEARBY_STEPS = 0.5, 100


class Kept(NamedTuple):
    snapshot: Snapshot
    seconds: float
    """How long a replay takes to get there from the beginning."""


class Goal(NamedTuple):
    """A seek stops at the first of these counts."""

    steps: int
    episodes: int = ENDLESS


class Timeline:
    def __init__(self, setup: Setup, edits: Sequence[Made] = (), length: int = 0) -> None:
        """At step 0 of a new run, or of a recipe that has yet to be replayed."""
        self.run = start_run(setup)
        """It stands at the step that is on show."""
        self.run.first_setup = setup.bare()  # or its table would be kept for good
        self.edits = list(edits)
        """All of them, those still ahead too."""
        self.length = length
        self.episodes_done = 0
        self.extremes: dict[str, int] = {}
        """The numbers, from 0, of the `best` and the `worst` episode so far."""
        self.curves = Curves()
        self.goal: Goal | None = None
        self.refused = ""
        """Why a recorded edit could not be made again, if one could not."""
        self.most_bytes = BYTES_KEPT
        """Of snapshots."""
        self._kept = [Kept(take_snapshot(self.run), 0.0)]
        self._head: Kept | None = None
        self._nearby: Kept | None = None
        large = self._kept[0].snapshot.size > LARGE_BYTES
        self._seconds, self._apart = 0.0, LARGE_SECONDS_APART if large else SECONDS_APART
        self._near = COSTLY_NEARBY_STEPS if self.run.costly else NEARBY_STEPS
        self._recent: list[Kept] = []
        """A costly run's latest two, however far apart the others have come to be."""
        if self.run.costly:
            self._apart = COSTLY_SECONDS_APART
        self._marked = 0
        self._slicer = Slicer(0.004)

    @classmethod
    def resumed(cls, setup: Setup, edits: Sequence[Made], head: Snapshot, curves: Curves) -> Self:
        """At the end of a stored run, with no replay."""
        timeline = cls(setup, edits, head.steps)
        timeline.run = resume(head, timeline.run.first_setup, edits)
        timeline.curves, timeline._marked = curves, head.edits
        timeline._seconds = timeline._apart  # so that it is kept at once
        timeline._note_progress()
        return timeline

    @property
    def in_the_past(self) -> bool:
        return self.run.steps < self.length or len(self.run.edits) < len(self.edits)

    @property
    def bytes_kept(self) -> int:
        return sum(kept.snapshot.size for kept in self._stops())

    @property
    def checkpoints(self) -> list[int]:
        """The steps that a seek gets to with no replay."""
        return sorted({kept.snapshot.steps for kept in self._kept})

    @property
    def reached(self) -> tuple[int, int]:
        """The steps and the edits of its `head`."""
        on_show = self.run.steps, len(self.run.edits)
        return max(on_show, _order(self._head.snapshot)) if self._head else on_show

    def checkpoint_near(self, step: int) -> Snapshot | None:
        """None if the run as it stands is nearer than any."""
        nearest = min((kept.snapshot for kept in self._kept), key=lambda at: abs(at.steps - step))
        return nearest if abs(nearest.steps - step) < self.run.steps - step else None

    def keep(self, snapshot: Snapshot, seconds: float = 0.0) -> None:
        insort(self._kept, Kept(snapshot, seconds), key=lambda each: _order(each.snapshot))

    def catch_up(self, seconds: float) -> None:
        """The run has gone on by itself, for so long."""
        self._note_progress(seconds)

    def head(self) -> Snapshot:
        """The run at the furthest step that it has reached."""
        ahead = self._head and _order(self._head.snapshot) > (self.run.steps, len(self.run.edits))
        return self._head.snapshot if self._head and ahead else take_snapshot(self.run)

    def apply(self, edit: Edit) -> None:
        """Make an edit at the end. In the past, make it on a `branch`."""
        assert not self.in_the_past
        try:
            self._make(edit)
        finally:
            self.edits += self.run.edits[len(self.edits) :]
            self.length = self.run.steps

    def branch(self) -> Self:
        """A timeline that is this one up to the step on show, and has no future."""
        twin, run = self.copy(), self.run
        twin.edits, twin.length, twin.episodes_done = run.edits.copy(), run.steps, 0
        twin.curves.cut(run.steps)
        twin._kept = [kept for kept in self._kept if _precedes(kept.snapshot, run)]
        twin.goal = twin._head = twin._nearby = None
        twin._recent = []
        twin._marked, twin.extremes = len(run.edits), {}
        twin._note_progress()
        return twin

    def copy(self) -> Self:
        twin = copy.copy(self)
        twin.run = resume(take_snapshot(self.run), self.run.first_setup, self.edits, self.run.setup)
        twin.edits, twin._kept = self.edits.copy(), self._kept.copy()
        twin.curves, twin._slicer = copy.deepcopy((self.curves, self._slicer))
        return twin

    def shelve(self) -> None:
        """Give up what can be made again."""
        self.run.shelve()
        self.goal, self._nearby, self._recent = None, None, []
        self._thin(self.most_bytes // 8, 1)

    def cover(self, stretch: Stretch) -> None:
        """Go on, making on the way the edits that are recorded."""
        run = self.run
        until = run.counts_after(stretch)
        while True:
            left = stretch._replace(**run.counts_left(until))
            done = min(left[:3]) <= 0 or run.noticed or (stretch.until_settled and run.settled)
            due = self.edits[len(run.edits)] if len(run.edits) < len(self.edits) else None
            if due and due.step == run.steps and not (done and isinstance(due.edit, Move)):
                noticed = run.noticed
                self._make_again(due)
                run.noticed = noticed
            elif done:
                return
            else:
                steps = min(left.steps, due.step - run.steps if due else ENDLESS)
                began = time.perf_counter()
                try:
                    run.cover(left._replace(steps=steps))
                finally:
                    self._note_progress(time.perf_counter() - began)
                if stretch.seconds < math.inf:
                    until["steps"] = run.steps  # and so only the edits that are due now

    def seek(self, steps: int, episodes: int = ENDLESS) -> None:
        """Set out for a step, or for the beginning of an episode. `travel` gets there."""
        self.goal = goal = Goal(max(steps, 0), episodes)

        if self.run.stranded:  # it could not replay from a snapshot
            return

        def on_the_way(at: Run | Snapshot) -> bool:
            return at.steps <= goal.steps and (at.episodes < goal.episodes or at.steps == 0)

        stops = self._stops()
        best = max((k for k in stops if on_the_way(k.snapshot)), key=lambda k: _order(k.snapshot))
        if not on_the_way(self.run) or best.snapshot.steps > self.run.steps + self._near:
            self._restore(best)

    def travel(self) -> None:
        """Replay for a few milliseconds toward the goal, which is None once it is reached."""
        run, goal = self.run, self.goal
        if goal is None:
            return
        steps, episodes = goal.steps - run.steps, goal.episodes - run.episodes
        far = steps > self._near and goal.steps < self.length
        known = self.length
        try:
            self._slicer.advance(self, Stretch(steps - far * self._near, episodes))
        except InputError as error:
            # Values that diverge on the way did so the first time too, and said so then.
            if run.steps > known or isinstance(error, WorkerLost):
                raise
        if far and run.steps == goal.steps - self._near:
            self._nearby = Kept(take_snapshot(run), self._seconds)
        if run.steps >= goal.steps or run.episodes >= goal.episodes:
            self.goal = None

    def _stops(self) -> list[Kept]:
        return [kept for kept in (*self._kept, *self._recent, self._head, self._nearby) if kept]

    def _make(self, edit: Edit) -> None:
        began = time.perf_counter()
        self.run.apply(edit)
        if len(self.run.edits) > self._marked:
            self.curves.mark(self.run, edit)
            self._marked = len(self.run.edits)
        self._note_progress(time.perf_counter() - began)

    def _make_again(self, due: Made) -> None:
        made = len(self.run.edits)
        try:
            self._make(due.edit)
        except InputError as error:
            if len(self.run.edits) > made or isinstance(error, WorkerLost):
                raise
            # A recipe from elsewhere may hold one. Passing over it keeps the rest within reach.
            self.refused = f"the edit at step {due.step:,} was passed over: {error}"
            self.run.edits.append(due)

    def _restore(self, kept: Kept) -> None:
        run, snapshot = self.run, kept.snapshot
        if not self._head or _order(self._head.snapshot) < (run.steps, len(run.edits)):
            self._head = Kept(take_snapshot(run), self._seconds)
        # The same setup means the same world, whose table and exact answer are then still good.
        same = snapshot.edits == len(run.edits) and not run.changed_itself(since=snapshot.facts)
        self.run = resume(snapshot, run.first_setup, self.edits, run.setup if same else None)
        self._seconds = kept.seconds

    def _note_progress(self, seconds: float = 0.0) -> None:
        run = self.run
        self._seconds += seconds
        self.length = max(self.length, run.steps)
        if run.episodes > self.episodes_done:
            self.episodes_done = run.episodes
            if isinstance(run, LearnerRun):
                self.extremes = {
                    word: int(run.now[f"{word}_episode"]) for word in ("best", "worst")
                }
        place = bisect_right(self._kept, run.steps, key=lambda kept: kept.snapshot.steps)
        if self._seconds - self._kept[place - 1].seconds >= self._apart:
            self.keep(take_snapshot(run), self._seconds)
            self._thin(self.most_bytes, FEWEST_SNAPSHOTS)
        if run.costly and self._apart > COSTLY_SECONDS_APART:
            since = self._seconds - (self._recent or self._kept)[-1].seconds
            if since >= COSTLY_SECONDS_APART:
                self._recent = [*self._recent[-1:], Kept(take_snapshot(run), self._seconds)]

    def _thin(self, most_bytes: int, fewest: int) -> None:
        while (
            len(self._kept) > fewest and len(self._kept) * self._kept[-1].snapshot.size > most_bytes
        ):
            self._kept, self._apart = self._kept[::2], 2 * self._apart


def _order(snapshot: Snapshot) -> tuple[int, int]:
    return snapshot.steps, snapshot.edits


def _precedes(snapshot: Snapshot, run: Run) -> bool:
    return snapshot.steps <= run.steps and snapshot.edits <= len(run.edits)
