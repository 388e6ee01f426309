"""Moves a session's runs through time: forward, back, to an episode, and all in step."""

import copy
import math
import time
from typing import TYPE_CHECKING, Literal, Self

from ..agents.method import Parallel
from ..worlds.errors import InputError
from .atari.live_run import LiveAtariRun
from .deep.remote_run import RemoteRun
from .edits import Move
from .events import Event, Watcher
from .lane import Lane
from .playback import Playback, Unit
from .run import ENDLESS, Stretch

if TYPE_CHECKING:
    from .lessons.live import LiveLesson
    from .session import Session

SECONDS_WITHOUT_A_FRAME = 0.06
"""A seek that takes no longer is a jump. A longer one is seen to travel, and can be paused."""
STEPS_AHEAD_OF_A_COSTLY_RUN = 32
"""An edit waits for the runs side by side to be at one step."""

Which = Literal["first", "latest", "best", "worst"] | int


class Transport:
    def __init__(self, session: Session) -> None:
        self.playback = Playback()
        self.event: Event | None = None
        """What Play is to pause on."""
        self.paused_at: int | None = None
        """The step at which it last did."""
        self.watched = True
        self.reports = 0
        """How often an Atari run or a lesson has had news, which can come with no step taken."""
        self._session = session
        self._rewinding = False

    @property
    def seeking(self) -> int | None:
        """The step that some run on screen is still on its way to."""
        lanes = self._session.current, *self._session.lanes
        return next((lane.timeline.goal.steps for lane in lanes if lane.timeline.goal), None)

    @property
    def moving(self) -> bool:
        return self.playback.moving or self.seeking is not None or self.staging

    @property
    def staging(self) -> bool:
        """Whether a lesson is still bringing the runs to its step."""
        return self._session.lesson is not None and self._session.lesson.busy

    @property
    def goes_on_unwatched(self) -> bool:
        return self.playback.playing and isinstance(self._session.run, LiveAtariRun)

    def check_staged(self) -> None:
        if self.staging:
            raise InputError("this step is still being set up; try again in a moment")

    def step(self) -> None:
        lane = self._session.current
        timeline, goal = lane.timeline, lane.timeline.goal
        self.pause()
        if lane.run.waits:  # one step can hold a whole regression, which must stall nobody
            here = goal if goal and goal.episodes == ENDLESS else lane.run  # as after a slow Back
            timeline.seek(here.steps + lane.run.stride)
            self._rewinding = False
        else:
            with lane.withholding(self._session.look.hide_results):
                timeline.cover(Stretch(lane.run.stride))
        self._travel(SECONDS_WITHOUT_A_FRAME)

    def back(self) -> None:
        timeline = self._session.current.timeline
        here = timeline.goal.steps if timeline.goal else timeline.run.steps
        self.seek(here - timeline.run.stride)

    def finish(self, unit: Unit) -> None:
        self.playback.finish(unit if self._session.run.setup.method.improves else "episodes")

    def seek(self, step: int) -> None:
        timeline = self._session.current.timeline
        self.playback.pause()
        timeline.seek(min(step, timeline.length))
        self._arrive()

    def visit(self, which: Which) -> None:
        """Go to the beginning of an episode. They are numbered from 1."""
        timeline = self._session.current.timeline
        done = timeline.episodes_done
        known = {"first": 0, "latest": max(done - 1, 0)} | timeline.extremes
        index = which - 1 if isinstance(which, int) else known.get(which)
        if index is None:
            raise InputError(f"no episode is over yet, so none is the {which}")
        if not 0 <= index <= done:
            raise InputError(f"this run's episodes are 1 to {done + 1:,}")
        self.playback.pause()
        timeline.seek(timeline.length if index else 0, max(index, 1))
        self._arrive()

    def pause(self) -> None:
        """Stop everything. The runs beside the chosen one still come to its step."""
        self.playback.pause()
        self._session.current.timeline.goal = None
        if self._session.lesson:
            self._session.lesson.interrupt()

    def gather(self) -> None:
        """Before an edit: stop any seek, and have every run at one step."""
        self._session.current.timeline.goal = None
        self._travel(SECONDS_WITHOUT_A_FRAME)
        if self.seeking is not None:
            raise InputError(
                "the runs beside this one are still catching up; try again in a moment"
            )

    def awaits(self, move: Move, patience: float) -> bool:
        """Whether the worker is still learning from this move, which can take very long."""
        timeline = self._session.current.timeline
        if not isinstance(timeline.run, RemoteRun) or timeline.in_the_past or self.staging:
            return False
        try:
            ready = timeline.run.prepare(move, patience)
        except InputError:  # the move itself will be refused
            return False
        self.pause()
        return not ready

    def start_over(self) -> None:
        self.playback.pause()
        self.paused_at = None
        event, setup = self.event, self._session.run.setup
        unwatchable = event and event.kind == "state" and isinstance(setup.method, Parallel)
        if unwatchable or (event and event.state >= setup.world.n_states):
            self.event = None

    def turn(self) -> float:
        """Do a few milliseconds of work. Returns the seconds until more is due."""
        if (lesson := self._session.lesson) and lesson.busy:
            return self._stage(lesson)
        if isinstance(run := self._session.run, LiveAtariRun) and self.seeking is None:
            return self._follow(run)
        if self._travel(0.003) or not self.playback.moving:
            return math.inf if self.seeking is None and not self.playback.moving else 0
        lane = self._session.current
        with lane.withholding(self._session.look.hide_results):
            wait = self._play(lane)
        self._travel(0.02)
        return wait

    def copy(self, session: Session) -> Self:
        twin = copy.copy(self)
        twin.playback, twin._session = copy.deepcopy(self.playback), session
        return twin

    def _stage(self, lesson: LiveLesson) -> float:
        wait, reports = lesson.turn(), self.reports
        if isinstance(run := self._session.run, LiveAtariRun):
            wishes = bool(run.wishes)
            wait = min(wait, self._follow(run))
            if self.reports > reports or wishes != bool(run.wishes):  # the lesson waits for these
                wait = 0
        self.reports += not lesson.busy
        return wait

    def _follow(self, run: LiveAtariRun) -> float:
        session, playback, before = self._session, self.playback, run.clock.seconds[0]
        if report := run.collect():
            self.reports += 1
            if report.state:
                session.current.timeline.catch_up(run.clock.seconds[0] - before)
        playback.rate = run.rate * playback.playing
        return run.ask(playback.playing, self.watched, session.look.saliency, session.wake)

    def _play(self, lane: Lane) -> float:
        slow = any(other.run.costly for other in self._session.lanes if other is not lane)
        most = STEPS_AHEAD_OF_A_COSTLY_RUN if slow else ENDLESS
        if self.event is None or not self.playback.playing:
            return self.playback.turn(lane.timeline, most)
        answer = lane.examiner.answer(lane.run)
        if answer is None and self.event.kind == "optimal":
            return math.inf  # the examiner wakes us
        watcher = Watcher(lane.timeline, self.event, answer.optimal_value if answer else math.nan)
        wait = self.playback.turn(watcher, most)
        if watcher.happened:
            self.playback.pause()
            self.paused_at = lane.run.steps
        return wait

    def _arrive(self) -> None:
        self._session.reveal()
        self._rewinding = True  # the class has seen the past, so none of it is withheld
        self._travel(SECONDS_WITHOUT_A_FRAME)

    def _travel(self, seconds: float) -> bool:
        """Work toward the chosen run's goal, then bring the others there. True if any moved."""
        session, deadline, moved = self._session, time.monotonic() + seconds, False
        leader = session.current
        for lane in leader, *session.lanes:
            timeline, step = lane.timeline, leader.run.steps
            if lane is not leader and (timeline.goal or lane.run).steps != step:
                timeline.seek(step)
            hide = session.look.hide_results and not self._rewinding
            while timeline.goal:
                with lane.withholding(hide):
                    timeline.travel()
                moved = True
                if timeline.goal and time.monotonic() > deadline:
                    return True
        self._rewinding = False
        return moved
