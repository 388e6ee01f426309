"""The replay buffer: the latest transitions, to be learned from again and again (Lin, 1992)."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...worlds.table import Floats

MOST_BYTES = 24_000_000
"""So that a run's checkpoints and its file can hold the whole buffer."""

SLOT = np.dtype(
    [
        *[("action", np.uint32), ("reward_index", np.uint32), ("noise", np.float64)],
        *[("ends", np.bool_), ("last", np.bool_)],  # a true end; a last step for any cause
    ],
    align=True,
)


class Experience(NamedTuple):
    observation: NDArray
    action: int
    reward_index: int
    """A reward is kept as an index and what chance added, so that an edit reaches old steps."""
    noise: float
    next_observation: NDArray
    ends: bool
    step: tuple[int, int, int]
    """The state, the pair and the next state, where the world has them."""


class Replay(NamedTuple):
    """A ring."""

    slots: NDArray[np.void]
    observations: NDArray
    next_observations: NDArray
    added: NDArray[np.int64]
    """One number: how many transitions it has ever been given."""

    @property
    def size(self) -> int:
        return min(int(self.added[0]), len(self.slots))

    def add(self, step: Experience) -> None:
        slot = self.added[0] % len(self.slots)
        self.slots[slot] = step.action, step.reward_index, step.noise, step.ends, False
        self.observations[slot] = step.observation
        self.next_observations[slot] = step.next_observation
        self.added[0] += 1

    def close_episode(self) -> None:
        if self.size:
            self.slots["last"][self.newest(1)] = True

    def newest(self, count: int) -> NDArray[np.int64]:
        return np.arange(self.added[0] - min(count, self.size), self.added[0]) % len(self.slots)

    def follow(
        self, slots: NDArray[np.int64], rewards: Floats, gamma: float, n: int
    ) -> tuple[Floats, Floats, NDArray[np.int64]]:
        """Go up to n steps on from each slot, within its episode.

        Returns the discounted sum of the rewards, the discount on what follows, and the last slot.
        """
        steps = self.slots[slots]
        total, weight = rewards[steps["reward_index"]] + steps["noise"], gamma
        for _ in range(n - 1):
            goes_on = ~steps["last"] & (slots != self.newest(1))
            slots = (slots + goes_on) % len(self.slots)
            steps = self.slots[slots]
            total += goes_on * weight * (rewards[steps["reward_index"]] + steps["noise"])
            weight = np.where(goes_on, weight * gamma, weight)
        return total, weight * ~steps["ends"], slots


def new_replay(capacity: int, example: NDArray) -> Replay:
    capacity = max(1, min(capacity, MOST_BYTES // (SLOT.itemsize + 2 * example.nbytes)))
    before, after = np.zeros((2, capacity, *example.shape), example.dtype)
    return Replay(np.zeros(capacity, SLOT), before, after, np.zeros(1, np.int64))
