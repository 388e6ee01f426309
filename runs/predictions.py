"""What a class can be asked of the run on screen. The run's own next step gives the answer."""

import time
from abc import ABC, abstractmethod
from dataclasses import replace
from itertools import count

from ..agents.tabular.history import MOVES_KEPT
from ..worlds.errors import InputError
from .atari.live_run import LiveAtariRun
from .edits import Move
from .learner_run import LearnerRun
from .questions import MOST_CHOICES, Question, Truth
from .session import Session
from .starting import is_ready
from .views.frame import View, describe

SECONDS_TO_REACH_AN_UPDATE = 0.25
OVERTAKEN = Truth(())


class Prediction(ABC):
    about: str
    question: Question

    @abstractmethod
    def reveal(self, session: Session) -> None: ...

    @abstractmethod
    def truth(self, session: Session) -> Truth | None:
        """None for as long as the question stands."""

    def withdraw(self, session: Session) -> None:  # noqa: B027
        """Put back whatever asking it changed."""


class NextAction(Prediction):
    about = "action"

    @abstractmethod
    def drive(self, session: Session, action: str) -> None:
        """Take this action, in place of the agent's."""


def next_action(session: Session) -> NextAction:
    _stop(session)
    if isinstance(run := session.run, LiveAtariRun):
        return _NextJoystickAction(run)
    return _NextMove(session)


class _NextMove(NextAction):
    def __init__(self, session: Session) -> None:
        view = _on_screen(session)
        if not (view.position and view.position.choices):
            raise InputError(f"{view.agent.title} does not take one action at a time")
        if len(choices := view.position.choices) > MOST_CHOICES:
            raise InputError(f"a question has up to {MOST_CHOICES} choices, and here are more")
        where = "" if session.run.setup.simulated else f" in state {view.position.name}"
        self.question = Question(f"Which action{where}?", tuple(choices))
        self._lane, self._step, self._state = session.current, view.steps, view.position.state

    def reveal(self, session: Session) -> None:
        session.transport.step()

    def drive(self, session: Session, action: str) -> None:
        session.edit(Move(action))

    def truth(self, session: Session) -> Truth | None:
        lane, run = session.current, session.run
        taken = run.steps - self._step
        same_run = lane is self._lane or lane.branched_at == self._step
        if not (same_run and isinstance(run, LearnerRun) and 0 <= taken <= MOVES_KEPT):
            return OVERTAKEN
        if taken == 0:
            return None if run.now["state"] == self._state else OVERTAKEN
        pair = run.history.moves[self._step % MOVES_KEPT]["pair"]
        return Truth((run.world.action_names[run.world.table.action[pair]],))


class _NextJoystickAction(NextAction):
    def __init__(self, run: LiveAtariRun) -> None:
        self.question = Question("Which action?", tuple(run.game.actions))
        self._run, self._granted = run, run.granted

    def reveal(self, session: Session) -> None:
        self._run.wishes.append("step")

    def drive(self, session: Session, action: str) -> None:
        self._run.wishes.append(self._run.game.actions.index(action))

    def truth(self, session: Session) -> Truth | None:
        run = self._run
        if session.run is not run or session.transport.playback.playing:
            return OVERTAKEN
        if run.granted is self._granted:
            return None
        action = run.sight.standing.action if run.sight else None
        if action is None or run.granted not in (["step"], [action]):
            return OVERTAKEN
        return Truth((run.game.actions[action],))


class NextValue(Prediction):
    """Steps on to an update with its result hidden, unless one is hidden already."""

    about = "value"

    def __init__(self, session: Session) -> None:
        _stop(session)
        lane, self._was_hiding = session.current, session.look.hide_results
        for run in (each.run for each in session.lanes):
            if run.waits or isinstance(run, LiveAtariRun):
                raise InputError(f"{run.setup.method.title} has no one update to work out")
        session.look_at(replace(session.look, hide_results=True))
        try:
            deadline = time.monotonic() + SECONDS_TO_REACH_AN_UPDATE
            for steps in count():
                if lane.before_results or (steps > 2 and time.monotonic() > deadline):
                    break
                session.transport.step()
            hidden, lane.before_results = lane.before_results, None
            updates, lane.before_results = _on_screen(session).working.updates, hidden
            if hidden is None or not updates or (result := updates[0].terms.get("result")) is None:
                raise InputError("the next steps make no update that a class could work out")
        except InputError:
            self.reveal(session)
            raise
        self.question = Question(f"What will {updates[0].symbol}({updates[0].argument}) become?")
        self._lane, self._hidden, self._truth = lane, hidden, Truth((result,))

    def reveal(self, session: Session) -> None:
        session.reveal()
        session.look_at(replace(session.look, hide_results=self._was_hiding))

    withdraw = reveal

    def truth(self, session: Session) -> Truth | None:
        if self._lane.before_results is self._hidden:
            return None
        if not self._was_hiding:  # however it came out, the next results are not to be hidden
            self.reveal(session)
        return self._truth


class LessonQuestion(Prediction):
    about = "lesson"

    def __init__(self, question: Question) -> None:
        self.question = question

    def reveal(self, session: Session) -> None:
        if session.lesson:
            session.lesson.reveal()

    def truth(self, session: Session) -> Truth | None:
        lesson = session.lesson
        return lesson.truth if lesson and lesson.question is self.question else OVERTAKEN


def _stop(session: Session) -> None:
    session.transport.check_staged()
    if session.lesson and session.lesson.asking:
        raise InputError("reveal the lesson's own question first")
    if not all(is_ready(lane.run.setup.method) for lane in session.lanes):
        raise InputError("the agent is still starting; try again in a moment")
    session.transport.pause()


def _on_screen(session: Session) -> View:
    return next(view for view, _ in describe(session) if view.chosen)
