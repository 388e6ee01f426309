"""A prediction that someone is asked for, and what the run then shows to be true."""

import math
from dataclasses import dataclass

from ..worlds.errors import InputError, shown

MOST_CHOICES = 20
SHARE_OFF, LEAST_OFF = 0.01, 0.005
"""A number worked out by hand is right if it is this near: within 1%, or to two decimals."""

Answer = str | float


@dataclass(frozen=True)
class Question:
    prompt: str
    """Plain text."""
    choices: tuple[str, ...] = ()
    """With none, the answer is a number."""

    def check(self, answer: Answer) -> None:
        if answer not in self.choices if self.choices else isinstance(answer, str):
            wanted = "one of the choices" if self.choices else "a number"
            raise InputError(f"{shown(answer)} is not {wanted}")


@dataclass(frozen=True)
class Truth:
    answers: tuple[Answer, ...]
    """Every choice that is right, or the one number."""

    def accepts(self, answer: Answer) -> bool:
        return any(_agree(answer, right) for right in self.answers)


def _agree(answer: Answer, right: Answer) -> bool:
    if isinstance(answer, str) or isinstance(right, str):
        return answer == right
    return math.isclose(answer, right, rel_tol=SHARE_OFF, abs_tol=LEAST_OFF)
