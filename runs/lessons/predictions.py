"""Turns a step's `[ask]` into a question, and the run that follows into its truth."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ...worlds.errors import InputError
from ..questions import MOST_CHOICES, Question, Truth
from ..setup import Setup
from .measures import KINDS, Measure, Value, measure_of, written
from .samples import Sample

TRENDS = ("It rises", "It falls", "It stays the same")
OF_ACTIONS = (KINDS["best"], KINDS["best*"])


@dataclass(frozen=True)
class Prediction:
    prompt: str
    measure: Measure
    form: str
    """`highest` or `lowest` compares the runs, and `trend` the moments before and after."""
    guesses: tuple[float, ...]
    """Numbers to choose from, of which the nearest is right."""

    def question(self, before: Sequence[Sample]) -> Question:
        return Question(self.prompt, self._choices(before))

    def truth(self, before: Sequence[Sample], after: Sequence[Sample]) -> Truth:
        value, choices = self.measure.read(after), self._choices(before)
        if isinstance(value, tuple):
            return Truth(value)
        value = _number(value)
        if self.form == "trend":
            old = _number(self.measure.read(before))
            return Truth((TRENDS[2 if value == old else int(value < old)],))
        if self.form:
            sign = 1 if self.form == "highest" else -1
            lanes = (replace(self.measure, lane=lane) for lane in range(len(after)))
            scores = [sign * _number(each.read(after)) for each in lanes]
        elif self.guesses:
            ends = min(self.guesses), max(self.guesses)  # an unbounded value is nearest to one
            scores = [-abs(guess - min(max(value, ends[0]), ends[1])) for guess in self.guesses]
        else:
            return Truth((value,))
        top = max(scores)
        return Truth(tuple(c for c, s in zip(choices, scores, strict=True) if math.isclose(s, top)))

    def _choices(self, samples: Sequence[Sample]) -> tuple[str, ...]:
        if self.form == "trend":
            return TRENDS
        if self.form:
            labels = [sample.label for sample in samples]
            alike = len(set(labels)) < len(labels)
            return tuple(f"{n}: " * alike + label for n, label in enumerate(labels, 1))
        if self.measure.kind in OF_ACTIONS:
            world = samples[self.measure.lane].learned.setup.world
            return tuple(world.legal_pairs(self.measure.locate(world)))
        return tuple(map(written, self.guesses))


def prediction_of(
    prompt: str, answer: str, guesses: Sequence[float], setups: Sequence[Setup]
) -> Prediction:
    first, _, rest = answer.strip().partition(" ")
    form = first.lower() if first.lower() in ("highest", "lowest", "trend") else ""
    words = rest if form else answer
    measure = measure_of(words, setups)
    if form in ("highest", "lowest"):
        if len(setups) < 2:
            raise InputError(f"{form} chooses among agents side by side, and there is only one")
        for lane in range(len(setups)):
            measure_of(words, setups, lane)
    count, world = len(guesses), setups[measure.lane].world
    if measure.kind in OF_ACTIONS:
        if form or guesses:
            raise InputError("the choices of best are the state's actions, so give nothing more")
        count = len(world.legal_pairs(measure.locate(world)))
    elif measure.kind not in KINDS.values():
        raise InputError(f"{words} is a setting, and there is nothing to predict about that")
    if form and guesses:
        raise InputError(f"{form} has choices of its own")
    if count > MOST_CHOICES:
        raise InputError(f"a question has at most {MOST_CHOICES} choices, and this has {count}")
    return Prediction(prompt, measure, form, tuple(guesses))


def _number(value: Value) -> float:
    if not isinstance(value, float) or math.isnan(value):
        raise InputError("the run has no answer to this step's question yet; let it go further")
    return value
