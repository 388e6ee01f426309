"""A question put to a class, and the histogram of its answers."""

from collections import Counter
from dataclasses import dataclass, field

from ..worlds.errors import InputError
from .questions import Answer, Question, Truth
from .views.working import number

MOST_NUMBERS_SHOWN = 5


@dataclass(frozen=True)
class Bar:
    label: str
    votes: int
    right: bool


@dataclass
class Poll:
    question: Question
    answers: dict[str, Answer] = field(default_factory=dict)
    """By who gave them."""
    truth: Truth | None = None
    """Once there is one, the poll is closed. It has no answers if the run went elsewhere."""
    locked: bool = False
    """While the truth is playing out for all to see."""

    def vote(self, voter: str, answer: Answer) -> None:
        if self.truth or self.locked:
            raise InputError("that question is closed")
        self.question.check(answer)
        self.answers[voter] = answer

    def favourites(self) -> list[Answer]:
        votes = Counter(self.answers.values())
        return [answer for answer, count in votes.items() if count == max(votes.values())]

    def histogram(self) -> list[Bar]:
        if choices := self.question.choices:
            votes, right = Counter(self.answers.values()), self.truth.answers if self.truth else ()
            return [Bar(choice, votes[choice], choice in right) for choice in choices]
        return self._numbers()

    def _numbers(self) -> list[Bar]:
        """The commonest in order of size, and then the rest. Right ones count as the truth."""
        truth = self.truth or Truth(())
        votes = Counter(
            float(truth.answers[0] if truth.accepts(answer) else f"{answer:.3g}")
            for answer in self.answers.values()
        )
        right = {float(answer) for answer in truth.answers}
        shown = sorted({value for value, _ in votes.most_common(MOST_NUMBERS_SHOWN)} | right)
        bars = [Bar(number(value), votes[value], value in right) for value in shown]
        others = len(self.answers) - sum(bar.votes for bar in bars)
        return bars + [Bar("other", others, False)] * (others > 0)
