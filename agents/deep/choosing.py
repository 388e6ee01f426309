"""Chooses an action in each of many rows at once. An illegal one is worth −∞."""

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray


def epsilon_greedy(q: NDArray, epsilon: float, rng: Generator) -> NDArray[np.int64]:
    """Ties are split evenly."""
    explores = rng.random((len(q), 1)) < epsilon
    candidates = np.where(explores, q > -np.inf, q == q.max(1, keepdims=True))
    return (candidates + rng.random(q.shape)).argmax(1)


def chances_of(preferences: NDArray) -> NDArray:
    """The softmax, in a quarter of the time that SciPy's takes over so few numbers."""
    weights = np.exp(preferences - preferences.max(1, keepdims=True))
    return weights / weights.sum(1, keepdims=True)


def by_chance(chances: NDArray, rng: Generator) -> NDArray[np.int64]:
    running = chances.cumsum(1, dtype=np.float64)
    return (running > rng.random((len(chances), 1)) * running[:, -1:]).argmax(1)
