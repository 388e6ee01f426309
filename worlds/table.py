"""The outcome table: the one form to which every finite world compiles."""

from functools import reduce
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Indices = NDArray[np.uint32]
"""Unsigned, which spares compiled code a test for negative indices on every read."""


MAX_OUTCOMES = 5_000_000


class OutcomeTable(NamedTuple):
    """States own runs of state-action *pairs*, and pairs own runs of *outcomes*.

    State `s` has the pairs `first_pair[s]` up to `first_pair[s + 1]`, one for each legal action,
    and a Q-table is one number a pair. Every state has a pair, so that every next state is a valid
    row: those of an end or a wall pay nothing and end at once. A table is never written to.
    """

    # By state.
    first_pair: Indices
    playable: Flags
    """False for ends and walls."""
    # By pair.
    action: Indices
    first_outcome: Indices
    # By outcome.
    probability: Floats
    """Always above zero."""
    cumulative: Floats
    """The running sum of `probability` within each pair, for sampling. Where every state moves
    alike, as on most grids, it is given once, which keeps more of a large world in the cache."""
    next_state: Indices
    ends: Flags
    entered: Indices
    """The cell that was stepped on. It differs from `next_state` at a cliff."""
    moved: Indices
    """The way that was taken: a grid's direction, which a slip changes, or a graph's edge."""
    reward_index: Indices
    # What the outcomes pay. Editing a reward replaces this array alone.
    rewards: Floats
    noise: Floats
    """The size of each reward's noise; empty in a world that has none."""
    whole_noise: bool
    """Whether noise is a whole number up to that size, or else normal with that deviation."""
    # The states in which episodes begin, and the running sum of their chances.
    starts: Indices
    start_cumulative: Floats

    @property
    def start_chances(self) -> Floats:
        return np.diff(self.start_cumulative, prepend=0)

    @property
    def n_states(self) -> int:
        return len(self.playable)

    @property
    def n_pairs(self) -> int:
        return len(self.action)

    def pairs(self, state: int) -> range:
        return range(self.first_pair[state], self.first_pair[state + 1])

    def state_of(self, pair: int) -> int:
        return int(self.states_of(np.uint32(pair)))

    def states_of(self, pairs: NDArray | np.uint32) -> NDArray:
        return np.asarray(self.first_pair.searchsorted(pairs, side="right") - 1)

    def spread(self, by_state: NDArray) -> NDArray:
        """Repeat each state's entry for each of its pairs."""
        return np.repeat(by_state, np.diff(self.first_pair))

    def row_max(self, by_pair: Floats) -> Floats:
        width = int(self.first_pair[1])
        if width <= 8 and (np.diff(self.first_pair) == width).all():  # as on a grid; far quicker
            return reduce(np.maximum, by_pair.reshape(-1, width).T).copy()
        return np.maximum.reduceat(by_pair, self.first_pair[:-1])

    def row_sum(self, by_pair: NDArray) -> Floats:
        return np.add.reduceat(by_pair, self.first_pair[:-1], dtype=np.float64)

    def expect(self, by_outcome: Floats) -> Floats:
        """Each pair's expectation of a number that depends on the outcome."""
        return np.add.reduceat(self.probability * by_outcome, self.first_outcome[:-1])

    def expect_reward(self) -> Floats:
        return self.expect(self.rewards[self.reward_index])

    def expect_next(self, values: Floats) -> Floats:
        """Each pair's expected value of the next state, where an end is worth nothing."""
        return self.expect(np.where(self.ends, 0.0, values[self.next_state]))

    def lookahead(self, values: Floats, gamma: float) -> Floats:
        """Q from V: one Bellman backup of every pair."""
        return self.expect_reward() + gamma * self.expect_next(values)


def firsts(counts: NDArray) -> Indices:
    """Where each of some runs begins, given their lengths, and where the last one stops."""
    return np.concatenate([[0], counts.cumsum()]).astype(np.uint32)
