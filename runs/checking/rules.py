"""What each method may make of a step. SARSA has leeway, since it can be written in three ways."""

from itertools import product
from typing import NamedTuple

import numpy as np

from ...worlds.table import Floats
from .trial import Knobs, Step, tolerance


class Due(NamedTuple):
    """A step's update, and what may bear on it."""

    step: Step
    following: Step | None
    like: str

    @property
    def knobs(self) -> list[Knobs]:
        """An update that waits for the next action may be made under the next step's settings."""
        waits = self.like == "sarsa" and self.following
        return [self.step.knobs, *([self.following.knobs] if self.following and waits else [])]

    def bootstraps(self, q: Floats) -> list[float]:
        """The values that it may give the next state. The first is the textbook's."""
        step, row = self.step, q[self.step.next_state]
        if step.terminated:
            return [0.0]
        if self.like == "q-learning":
            return [row.max()]
        if self.like == "expected-sarsa":
            return [expected(row, step.knobs.epsilon)]
        if self.following and not step.truncated:
            # Where a person drives, an agent that had chosen ahead could not know of it.
            return [row[self.following.action], row[self.following.chosen]]
        # At a step limit no next action is taken, so any that it could have drawn will do.
        possible = greedy(row) | greedy(step.between[step.next_state])
        possible |= any(knobs.epsilon for knobs in self.knobs)
        return [row.max(), *row[possible], *(expected(row, k.epsilon) for k in self.knobs)]

    def results(self, q: Floats) -> list[float]:
        """The values that its entry may have afterwards. The first is the textbook's."""
        alphas, gammas, _ = (dict.fromkeys(each) for each in zip(*self.knobs, strict=True))
        terms = product(alphas, gammas, dict.fromkeys(self.bootstraps(q)))
        return [moved(q[self.step.entry], a, self.step.reward + g * b) for a, g, b in terms]


def moved(old: float, alpha: float, target: float) -> float:
    return old + alpha * (target - old)


def expected(row: Floats, epsilon: float) -> float:
    return (1 - epsilon) * row.max() + epsilon * row.mean()


def greedy(row: Floats) -> np.ndarray:
    return row >= row.max() - tolerance(row)
