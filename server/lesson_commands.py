"""The commands that move through a lesson."""

from ..runs.session import Session
from ..worlds.errors import InputError
from . import protocol

WHILE_STAGING = ("look", "speed", "pause", "choose-lane", "joystick")
"""Any other command would change the runs on which the step's words depend."""


def steer_lesson(command: protocol.Command, session: Session) -> bool:
    """False for a command that is not the lesson's."""
    lesson = session.lesson
    if not isinstance(command, protocol.LessonCommand):
        if command.type not in WHILE_STAGING:
            session.transport.check_staged()
        return False
    if lesson is None:
        raise InputError("no lesson is open")
    match command:
        case protocol.GoToStep():
            lesson.go_to(command.index)
        case protocol.AnswerLesson():
            lesson.reveal(command.answer)
        case protocol.TurnLesson(type="lesson-next"):
            lesson.forward()
        case protocol.TurnLesson(type="lesson-previous"):
            lesson.back()
        case protocol.TurnLesson(type="lesson-reveal"):
            lesson.reveal()
        case _:
            session.lesson = None
    return True
