"""Brings a session's runs to a lesson's scene, a few milliseconds at a time."""

import copy
import math
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Self, cast

from ...worlds.errors import InputError
from ..atari.live_run import LiveAtariRun
from ..examiner import check_of
from ..keeping.arriving import timeline_from
from ..lane import Lane
from ..learned import Learned
from ..run import ENDLESS, Run, Stretch
from ..session import Session
from ..slices import Slicer
from .cues import Checkpoint, Cue
from .lesson import Opening, Scene
from .samples import Sample

type Work[T] = Generator[float, None, T]
"""After each slice it yields the seconds until it wants another turn."""

SLICE_SECONDS = 0.004
POINTS_A_STRETCH = 30
"""A stretch is over too soon for the examiner, which goes by the clock, to draw its curves."""
MOST_STATES_FOR_POINTS = 2_500
GAME_STEPS_AT_ONCE = 8

_thread = ThreadPoolExecutor(1, "lesson")


class Stage:
    def __init__(self, session: Session, opening: Opening) -> None:
        self._session, self._opening = session, opening
        self._lanes = [Lane(timeline_from(start), session.wake) for start in opening]
        self._slicers = [Slicer(SLICE_SECONDS) for _ in opening]
        self._begun = 0
        self._doing: Iterator[float] | None = None
        session.open(self._lanes.copy())
        self._note()

    @property
    def untouched(self) -> bool:
        """Whether the runs on screen are just as the lesson left them."""
        games = [_game_of(lane.run) for lane in self._session.lanes]
        return self.undisturbed and (self._doing is not None or games == self._games)

    @property
    def undisturbed(self) -> bool:
        """The same, but for a game on show, which moves between the turns of a cue."""
        return self._standing == _standing_of(self._session.lanes)

    def copy(self, session: Session) -> Self:
        """Between cues, for a session that has copies of these runs."""
        twin = copy.copy(self)
        twin._session, twin._lanes = session, session.lanes.copy()
        twin._slicers = copy.deepcopy(self._slicers)
        twin._note()
        twin._games = self._games  # a copy begins another game
        return twin

    def claim_steps(self) -> None:
        """The lesson itself pressed Play, so steps with no edit among them are nobody's work."""
        for lane, edits in zip(self._lanes, self._edits, strict=True):
            if len(lane.timeline.edits) == edits and not isinstance(lane.run, LiveAtariRun):
                lane.mark_staged()

    def leads_to(self, scene: Scene) -> bool:
        return scene.opening is self._opening and self._begun <= len(scene.cues) and self.untouched

    def reach(self, scene: Scene) -> Work[list[Sample]]:
        while self._doing or self._begun < len(scene.cues):
            if not self._doing:
                self._doing, self._begun = self._perform(scene.cues[self._begun]), self._begun + 1
            # Not `yield from`: the cue outlives this call if the reader hurries to the next step.
            for wait in self._doing:
                self._note()
                yield wait
            self._doing = None
        for lane in self._lanes[1:]:  # their own cues may have left them at other steps
            lane.timeline.seek(self._lanes[0].run.steps)
            while lane.timeline.goal:
                lane.timeline.travel()
                self._note()
                yield 0
        for lane in self._lanes:
            yield from self._heard_from(lane)
        self._note()
        return [Sample.of(lane, self._lanes) for lane in self._lanes]

    def aside[T](self, work: Callable[[], T]) -> Work[T]:
        """Have another thread do it."""
        future = _thread.submit(work)
        future.add_done_callback(lambda _: self._session.wake())
        while not future.done():
            yield math.inf
        return future.result()

    def _note(self) -> None:
        self._standing = _standing_of(self._lanes)
        self._games = [_game_of(lane.run) for lane in self._lanes]
        self._edits = [len(lane.timeline.edits) for lane in self._lanes]
        for lane in self._lanes:
            lane.mark_staged()

    def _perform(self, cue: Cue) -> Iterator[float]:
        run, deed = self._lanes[0].run, cue.deed
        try:
            if isinstance(deed, Checkpoint):
                kept = self._lanes[0].timeline.checkpoint_near(deed.step)
                game = cast(LiveAtariRun, run)
                game.see_through(kept and kept.steps, kept.arrays if kept else {})
            elif not isinstance(deed, Stretch):
                for n in cue.lanes:
                    self._lanes[n].timeline.apply(deed)
            elif isinstance(run, LiveAtariRun):
                yield from _play_game(run, deed.steps)
            else:
                yield from self._advance(deed, cue.lanes)
        except InputError as error:
            raise cue.blame(error) from None
        yield 0

    def _advance(self, stretch: Stretch, numbers: tuple[int, ...]) -> Iterator[float]:
        leader, *others = numbers
        run = self._lanes[leader].run
        seen: dict[int, list[Learned]] = {n: [] for n in numbers}
        for part in _parts(stretch, run.counts_after):
            while min((left := run.counts_left(part)).values()) > 0:
                if stretch.until_settled and run.settled:
                    break
                self._slice(leader, stretch._replace(**left))
                yield 0
            for n in others:
                while (behind := run.steps - self._lanes[n].run.steps) > 0:
                    self._slice(n, Stretch(behind))
                    yield 0
            if not run.setup.simulated and run.world.n_states <= MOST_STATES_FOR_POINTS:
                for n in numbers:
                    seen[n].append(self._lanes[n].run.learned())
        for n in filter(seen.get, numbers):
            yield from self._plot(self._lanes[n], seen[n])

    def _slice(self, number: int, stretch: Stretch) -> None:
        self._slicers[number].advance(self._lanes[number].timeline, stretch)

    def _plot(self, lane: Lane, moments: list[Learned]) -> Iterator[float]:
        yield from self._heard_from(lane)
        if answer := lane.examiner.answer(lane.run):
            same = [each for each in moments if each.setup.world is lane.run.world]
            checks = yield from self.aside(lambda: [check_of(each, answer) for each in same])
            for check in checks:
                lane.timeline.curves.checks.add(check)

    def _heard_from(self, lane: Lane) -> Iterator[float]:
        """Wait for its exact answer, or for the first picture of its game."""
        run = lane.run
        while isinstance(run, LiveAtariRun) and not run.sight:
            yield math.inf
        while not (run.setup.simulated or lane.examiner.answer(run)):
            if not lane.examiner.collect():
                yield lane.examine()


def _parts(stretch: Stretch, after: Callable[[Stretch], dict[str, int]]) -> list[dict[str, int]]:
    """The counts at which a stretch stops for a point on the curves: at once, and then evenly."""
    counts = (
        tuple(n if n == ENDLESS else n * share // POINTS_A_STRETCH for n in stretch[:3])
        for share in range(POINTS_A_STRETCH + 1)
    )
    return [
        after(Stretch(steps, episodes, phases)) for steps, episodes, phases in dict.fromkeys(counts)
    ]


def _play_game(run: LiveAtariRun, steps: int) -> Iterator[float]:
    """Step the game on show. The transport carries these wishes to the worker."""
    for left in range(steps, 0, -GAME_STEPS_AT_ONCE):
        run.wishes.extend("step" for _ in range(min(left, GAME_STEPS_AT_ONCE)))
        while run.wishes:
            yield math.inf
        before = run.sight
        while run.sight is before:
            yield math.inf


def _standing_of(lanes: list[Lane]) -> object:
    return [(lane.number, lane.run.steps, lane.extent) for lane in lanes]


def _game_of(run: Run) -> object:
    """A game on show moves on with no step of training."""
    if not isinstance(run, LiveAtariRun):
        return None
    return run.younger, run.sight.standing.steps if run.sight else 0
