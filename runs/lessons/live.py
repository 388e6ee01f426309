"""A lesson that someone has open: the step that they are at, and its question."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Self

from ...worlds.errors import InputError
from ..look import Look
from ..questions import Answer, Question, Truth
from ..session import Session
from .lesson import Lesson, Passage, Scene, Step
from .measures import written
from .prose import Prose, filled
from .samples import Sample
from .stage import Stage, Work

INTERRUPTED = "This step was stopped before it was ready."


class LiveLesson:
    """Only the scheduler's thread uses it. The session's transport gives it its turns."""

    def __init__(self, lesson: Lesson, session: Session) -> None:
        self.lesson, self._session = lesson, session
        self.index = 0
        self.question: Question | None = None
        """The step's, from when its runs are ready."""
        self.truth: Truth | None = None
        """It is not even worked out until it is revealed."""
        self.answer: Answer | None = None
        self.text: Prose = []
        self.sequel: Prose = []
        self.problem = ""
        self._revealing = False
        self._before: list[Sample] = []
        self._stage: Stage | None = None
        self._work: Iterator[float] | None = None

    @property
    def step(self) -> Step:
        return self.lesson.steps[self.index]

    @property
    def busy(self) -> bool:
        """Whether the runs are still on their way to where the step has them."""
        return self._work is not None

    @property
    def asking(self) -> bool:
        """Whether the step has a question whose truth has not been called for."""
        return self.step.prediction is not None and not self._revealing

    @property
    def hides_exact(self) -> bool:
        """The exact answer could give a question away, unless it asks where a curve will go."""
        step = self.step
        ahead = len(step.sequel.scene.cues) > len(step.passage.scene.cues)
        return self.asking and not (
            ahead and step.prediction and step.prediction.measure.kind.plotted
        )

    @property
    def changed(self) -> bool:
        """Whether the runs have gone on from where the step had them."""
        return not (self.busy or (self._stage and self._stage.untouched))

    def go_to(self, index: int) -> None:
        if not 0 <= index < len(self.lesson.steps):
            raise InputError(f"this lesson's steps are 1 to {len(self.lesson.steps)}")
        if self._stage and self.step.plays:
            self._stage.claim_steps()
        self.index, self._revealing, self._before = index, False, []
        self.question = self.truth = self.answer = None
        self.text, self.sequel = filled(self.step.passage.prose, {}), []
        self._set_out(self.step.passage.scene)

    def forward(self) -> None:
        """What a clicker does: reveal the truth, or else go on."""
        if self.asking:
            self.reveal()
        elif self.index + 1 < len(self.lesson.steps):
            self.go_to(self.index + 1)

    def back(self) -> None:
        if self.index:
            self.go_to(self.index - 1)

    def reveal(self, answer: Answer | None = None) -> None:
        """Have the run answer the question, with or without the reader's own answer."""
        if self.step.prediction is None:
            raise InputError("this step asks no question")
        if self._revealing:
            return
        if answer is not None:
            self._check(answer)
        self.answer, self._revealing = answer, True
        self._set_out((self.step.sequel if self._before else self.step.passage).scene)

    def interrupt(self, why: str = INTERRUPTED) -> None:
        if self.busy:
            self._work, self._stage, self.problem = None, None, why

    def turn(self) -> float:
        """Do a few milliseconds of work. Returns the seconds until more is due."""
        try:
            if self._stage and not self._stage.undisturbed:
                self.interrupt()
            wait = next(self._work or iter(()), None)
        except InputError as error:
            self.interrupt(str(error))
            return math.inf
        if wait is None:
            self._work = None
        return wait or 0

    def copy(self, session: Session) -> Self:
        """For a session that has copies of these runs."""
        twin = type(self)(self.lesson, session)
        vars(twin).update(vars(self), _session=session, _stage=None, _work=None)
        if self.busy:
            twin.go_to(self.index)
        elif self._stage and self._stage.untouched:
            twin._stage = self._stage.copy(session)
        return twin

    def _check(self, answer: Answer) -> None:
        if self.question is None:
            raise InputError("the question is not ready yet")
        self.question.check(answer)

    def _set_out(self, scene: Scene) -> None:
        session, playback = self._session, self._session.transport.playback
        if not (self._stage and self._stage.leads_to(scene)):
            self._stage = Stage(session, scene.opening)
        playback.pause()
        playback.speed, session.transport.event = self.step.speed, None
        session.choose(self.step.chosen)
        self._look(self.step.passage.scene)
        self._work, self.problem = self._perform(self._stage), ""

    def _perform(self, stage: Stage) -> Iterator[float]:
        step, prediction = self.step, self.step.prediction
        if not self._before:
            before = yield from stage.reach(step.passage.scene)
            self.text = yield from _filled_in(step.passage, before, stage)
            self._before, self.question = before, prediction and prediction.question(before)
        if prediction and self._revealing:
            after = yield from stage.reach(step.sequel.scene)
            sequel = yield from _filled_in(step.sequel, after, stage)
            self.truth = yield from stage.aside(lambda: prediction.truth(self._before, after))
            self.sequel = sequel
            self._look(step.sequel.scene)
        if step.plays and not self.asking:
            self._session.transport.playback.play()

    def _look(self, scene: Scene) -> None:
        session = self._session
        sight = {name: getattr(session.look, name) for name in ("span", "cell")}  # the page's own
        session.reveal()
        session.look_at(replace(Look().adapted(None, session.run.setup), **sight, **scene.look))


def open_lesson(session: Session, lesson: Lesson, index: int = 0) -> None:
    live = LiveLesson(lesson, session)
    live.go_to(index)
    session.lesson = live


def _filled_in(passage: Passage, samples: list[Sample], stage: Stage) -> Work[Prose]:
    def fill() -> Prose:
        figures = {words: written(each.read(samples)) for words, each in passage.figures.items()}
        return filled(passage.prose, figures)

    return (yield from stage.aside(fill))
