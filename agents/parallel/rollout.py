"""A few steps from each environment, and the returns that they add up to."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Rollout(NamedTuple):
    """Each array is environments × steps."""

    observations: NDArray
    actions: NDArray
    rewards: NDArray
    discounts: NDArray
    """0 at a true end, and γ everywhere else, a step limit too."""
    next_observations: NDArray
    stops: NDArray
    """Where the next entry is not this episode's next step: also all of the last column."""
    values: NDArray
    """V, as it was when each action was chosen."""
    worth: NDArray
    """Likewise, that action's Q, or its chance."""
    next_actions: NDArray | None = None
    """By environment, the action that follows the rollout, for a method that waits for it.

    It is −1 where the episode has stopped.
    """
    last_values: NDArray | None = None
    """Likewise, V where that action was chosen."""


def look_ahead(rollout: Rollout, next_values: NDArray, lambda_: float = 1.0) -> NDArray:
    """For each step, the G′ of its return G = r + discount × G′.

    G′ is the next step's return, back from the next stop, where it is the next value. So with λ 1
    the last step has a one-step return, and the first an n-step one. A lower λ mixes in the values
    on the way (Schulman et al., 2016).
    """
    ahead = next_values.astype(np.float64)
    for t in reversed(range(ahead.shape[1] - 1)):
        later = rollout.rewards[:, t + 1] + rollout.discounts[:, t + 1] * ahead[:, t + 1]
        ahead[:, t] += ~rollout.stops[:, t] * lambda_ * (later - ahead[:, t])
    return ahead


def flat(array: NDArray) -> NDArray:
    """With one row for each step of each environment."""
    return array.reshape(-1, *array.shape[2:])
