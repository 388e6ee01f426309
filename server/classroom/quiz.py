"""The question that stands before the class, from when it is put until it is taken away."""

import math
import time
from collections.abc import Callable
from contextlib import suppress

from ...runs.predictions import (
    OVERTAKEN,
    LessonQuestion,
    NextAction,
    NextValue,
    Prediction,
    next_action,
)
from ...runs.questions import Question
from ...runs.session import Session
from ...worlds.errors import InputError
from ..viewer import Viewer
from .room import Room

SECONDS_TO_SEE_THE_VOTE = 1.5


class Quiz:
    """Only the scheduler's thread calls this. It reaches the room through the event loop."""

    def __init__(self, room: Room) -> None:
        self.open: Prediction | None = None
        self._room = room
        self._asked_of: Viewer | None = None
        self._driving = False
        self._ask_again_at = math.inf
        self._answered_at: object = None
        """The answers stay up for as long as the run stays here."""
        self._lesson_step: object = None
        self._lesson_question: Question | None = None

    def ask(self, teacher: Viewer, predict: Callable[[Session], Prediction]) -> None:
        if isinstance(self.open, NextValue):  # its hidden result would be in the way
            self.dismiss(teacher)
        asked = predict(teacher.session)  # which may refuse, and then the last question stands
        self.dismiss(teacher)
        self.open, self._driving, self._asked_of = asked, False, teacher
        self._room.soon(self._room.put, self.open.question, self.open.about)

    def reveal(self, teacher: Viewer) -> None:
        if self.open:
            _touch(teacher)
            self.open.reveal(teacher.session)
            self._settle(teacher)

    def drive(self, teacher: Viewer, action: str) -> None:
        """Take the class's action, and then ask for the next."""
        if isinstance(self.open, NextAction) and not self._driving:
            _touch(teacher)
            self.open.drive(teacher.session, action)
            self._driving = True
            self._settle(teacher)

    def dismiss(self, teacher: Viewer) -> None:
        asked, self.open, self._answered_at, self._ask_again_at = self.open, None, None, math.inf
        self._room.soon(self._room.put, None)
        _touch(teacher)
        if asked and self._asked_of:
            asked.withdraw(self._asked_of.session)
            _touch(self._asked_of)

    def turn(self, teacher: Viewer) -> float:
        elsewhere = self._asked_of and self._asked_of.session is not teacher.session
        if self.open and elsewhere and not isinstance(self.open, LessonQuestion):
            self.dismiss(teacher)
        self._follow_lesson(teacher)
        self._settle(teacher)
        if self._answered_at not in (None, _place(teacher.session)):
            self.dismiss(teacher)
        if time.monotonic() >= self._ask_again_at:
            self._ask_again_at = math.inf
            with suppress(InputError):  # here there are too many actions to choose from
                self.ask(teacher, next_action)
        return self._ask_again_at - time.monotonic()

    def _follow_lesson(self, teacher: Viewer) -> None:
        """A lesson's questions go to the class by themselves, so that a clicker is enough."""
        lesson = teacher.session.lesson
        if (step := lesson and (id(lesson.lesson), lesson.index)) != self._lesson_step:
            self._lesson_step, self._lesson_question = step, None
            self.dismiss(teacher)
        if isinstance(self.open, LessonQuestion) and lesson and not lesson.asking:
            self._room.soon(self._room.lock)
        question = lesson.question if lesson and lesson.asking else None
        if question and question is not self._lesson_question:
            self._lesson_question = question
            self.ask(teacher, lambda _: LessonQuestion(question))

    def _settle(self, teacher: Viewer) -> None:
        if self.open and (truth := self.open.truth(teacher.session)):
            if self._driving and truth != OVERTAKEN:
                self._ask_again_at = time.monotonic() + SECONDS_TO_SEE_THE_VOTE
            if not isinstance(self.open, LessonQuestion):
                self._answered_at = _place(teacher.session)
            self.open = None
            _touch(teacher)
            self._room.soon(self._room.settle, truth)


def _place(session: Session) -> object:
    return session.current.number, session.run.steps, session.transport.playback.playing


def _touch(teacher: Viewer) -> None:
    teacher.redraw()
    teacher.session.wake()
