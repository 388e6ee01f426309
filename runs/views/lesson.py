"""The step of a lesson that is on show: all that the page needs to draw it."""

from dataclasses import dataclass

from ..lessons.live import LiveLesson
from ..lessons.measures import written
from ..lessons.prose import Prose
from ..questions import Question


@dataclass(frozen=True)
class Verdict:
    truth: list[str]
    """Every choice that is right, or the one number."""
    answer: str | None
    """The reader's, if one was given."""
    right: bool


@dataclass(frozen=True)
class LessonView:
    filename: str
    title: str
    titles: list[str]
    """Those of its steps."""
    index: int
    text: Prose
    question: Question | None
    asking: bool
    verdict: Verdict | None
    sequel: Prose
    controls: tuple[str, ...]
    busy: bool
    changed: bool
    problem: str


def lesson_of(live: LiveLesson) -> LessonView:
    truth, answer, verdict = live.truth, live.answer, None
    if truth:
        right = answer is not None and truth.accepts(answer)
        given = None if answer is None else written(answer)
        verdict = Verdict(list(map(written, truth.answers)), given, right)
    return LessonView(
        filename=live.lesson.filename,
        title=live.lesson.title,
        titles=[step.title for step in live.lesson.steps],
        index=live.index,
        text=live.text,
        question=live.question,
        asking=live.asking,
        verdict=verdict,
        sequel=live.sequel,
        controls=live.step.controls,
        busy=live.busy,
        changed=live.changed,
        problem=live.problem,
    )
