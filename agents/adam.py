"""Adam (Kingma and Ba, 2015). It makes α mean the same whatever the size of the gradients."""

import math

from numpy.typing import NDArray

from .compiled import entry_point, interpreted, kernel

MOMENTUM, MEMORY = 0.9, 0.999


@kernel
def adam(
    weights: NDArray, gradient: NDArray, mean: NDArray, square: NDArray, rate: float, epsilon: float
) -> None:
    """Add to each weight its gradient's running mean, over the root of its square's."""
    for n in range(len(weights)):
        mean[n] += (1 - MOMENTUM) * (gradient[n] - mean[n])
        square[n] += (1 - MEMORY) * (gradient[n] ** 2 - square[n])
        weights[n] += rate * mean[n] / (math.sqrt(square[n]) + epsilon)


@kernel
def warmed(rate: float, count: int) -> float:
    """The rate for this update, which makes up for the running means having begun at zero."""
    return rate * (math.sqrt(1 - MEMORY**count) / (1 - MOMENTUM**count))


adam_step = entry_point(interpreted(adam))
