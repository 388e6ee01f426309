"""Holds the rungs of the ladder against each other, on the same episodes."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, sparray

from ...worlds.table import Floats
from .ladder import RUNGS, weigh_steps


def rung_weights(steps: NDArray[np.void], gamma: float, baseline: float, fades: bool) -> Floats:
    """Rungs × steps."""
    steps, weights = steps.copy().view(np.recarray), []
    for rung in range(len(RUNGS)):
        weigh_steps(steps, rung, float(gamma), float(baseline), int(fades))
        weights.append(steps["weight"].copy())
    return np.array(weights)


def episode_gradients(
    weights: Floats, last: NDArray[np.bool_], features: Floats | sparray, scores: Floats
) -> list[csr_array]:
    """For each action, episodes × features: that column of Σ weight × ∇log π.

    A step's ∇log π is its row of `features` times its row of `scores`, which is 1[a taken] − π.
    """
    firsts, steps = np.append(0, np.flatnonzero(last) + 1), np.arange(len(last))
    return [csr_array(csr_array((weights * score, steps, firsts)) @ features) for score in scores.T]


def variance(gradients: list[csr_array]) -> float:
    """Of one episode's gradient, summed over all the parameters."""
    episodes = gradients[0].shape[0]  # pyright: ignore[reportOptionalSubscript]
    squares = sum(float(each.data @ each.data) for each in gradients)
    return max(squares - episodes * squared_mean(gradients), 0) / max(episodes - 1, 1)


def squared_mean(gradients: list[csr_array]) -> float:
    return sum(float(np.square(each.mean(0)).sum()) for each in gradients)


def ladder_scores(
    weights: Floats,
    unbiased: Floats,
    last: NDArray[np.bool_],
    features: Floats | sparray,
    scores: Floats,
) -> Floats:
    """Two rows: each rung's variance, and its squared bias against weights that have none."""
    variances = [variance(episode_gradients(row, last, features, scores)) for row in weights]
    gaps = (episode_gradients(row, last, features, scores) for row in weights - unbiased)
    return np.array([variances, [squared_mean(gap) for gap in gaps]])
