"""The RMSProp of the 2015 DQN paper, which scales each weight's step by its gradient's spread."""

import numpy as np
from numpy.typing import NDArray

from .compiled import entry_point

DECAY = 0.95
FLOOR = 0.01 / 32**2
"""The paper's 0.01 is for a sum over 32 samples, and this gradient is their mean."""


@entry_point
def centred_rmsprop_step(
    weights: NDArray, mean: NDArray, square: NDArray, gradient: NDArray, rate: float
) -> None:
    """In one pass, and in single precision: the network is larger than the cache."""
    step, share, floor = np.float32(rate), np.float32(1 - DECAY), np.float32(FLOOR)
    for n in range(len(weights)):
        slope = gradient[n]
        mean[n] += share * (slope - mean[n])
        square[n] += share * (slope * slope - square[n])
        weights[n] -= step * slope / np.sqrt(abs(square[n] - mean[n] * mean[n]) + floor)
