"""The exact values of one policy, by solving its linear system."""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph
from scipy.sparse.linalg import splu

from ...worlds.table import Flags, Floats, OutcomeTable

ROUNDING = 1e-12
"""A sum this small beside its terms is taken for zero."""
HORIZON = 1e12


class LongRun(NamedTuple):
    """Undiscounted values. As γ nears 1, a value nears `gain / (1 − γ) + bias`."""

    gain: Floats
    """The reward per step, for ever after. Where it is not zero, the value is unbounded."""
    bias: Floats

    @property
    def values(self) -> Floats:
        return np.where(self.gain == 0, self.bias, np.copysign(np.inf, self.gain))

    def within_horizon(self, rewards: Floats) -> LongRun:
        """Count as unbounded whatever takes too many steps to collect for floating point."""
        beyond = (self.gain == 0) & (np.abs(self.bias) > HORIZON * np.abs(rewards).max())
        return LongRun(np.where(beyond, self.bias / HORIZON, self.gain), self.bias)

    def mean_value(self, states: np.ndarray, chances: Floats) -> float:
        gain = net(chances @ self.gain[states], chances @ np.abs(self.gain[states]))
        return float(LongRun(gain, chances @ self.bias[states]).values)


def net(total: np.ndarray, magnitude: np.ndarray) -> Floats:
    """The total, or exactly zero where it is only what rounding left of terms that cancel."""
    return np.where(np.abs(total) <= ROUNDING * magnitude, 0.0, total)


class Chain(NamedTuple):
    """The Markov chain that a world becomes under a policy."""

    moves: sparse.csr_array
    """P(s′ | s). A row sums to less than 1 by its chance of an end."""
    rewards: Floats
    can_end: Flags

    def reachable(self, starts: np.ndarray) -> Flags:
        return np.isfinite(csgraph.dijkstra(self.moves, indices=starts, min_only=True))

    def among(self, states: Flags) -> Chain:
        return Chain(self.moves[states][:, states], self.rewards[states], self.can_end[states])

    def evaluate(self, gamma: float) -> LongRun:
        if gamma < 1:
            return LongRun(np.zeros(len(self.rewards)), _Series(self.moves, gamma)(self.rewards))
        return Undiscounted(self).split(self.rewards).within_horizon(self.rewards)


def chain_of(table: OutcomeTable, policy: Floats) -> Chain:
    chance = np.repeat(policy, np.diff(table.first_outcome)) * table.probability
    first = table.first_outcome[table.first_pair].astype(np.int32)
    moves = sparse.csr_array(
        (np.where(table.ends, 0.0, chance), table.next_state.astype(np.int32), first.copy()),
        shape=(table.n_states, table.n_states),
    )
    moves.eliminate_zeros()
    moves.sum_duplicates()
    paid = chance * table.rewards[table.reward_index]
    return Chain(
        moves,
        rewards=net(np.add.reduceat(paid, first[:-1]), np.add.reduceat(np.abs(paid), first[:-1])),
        can_end=np.logical_or.reduceat(table.ends & (chance > 0), first[:-1]),
    )


class _Series:
    """Sums x + γPx + (γP)²x + …, by solving (I − γP) y = x."""

    def __init__(self, moves: sparse.csr_array, gamma: float = 1.0) -> None:
        self._moves, self._gamma = moves, gamma
        # A policy can take 1e50 steps to end, and its system is then singular in floating point.
        # A slight discount prevents that, and a second solve corrects for it.
        system = sparse.eye_array(len(moves.indptr) - 1) - min(gamma, 1 - 1e-14) * moves
        self._factors = splu(
            system.tocsc(), "MMD_AT_PLUS_A", diag_pivot_thresh=0, options={"SymmetricMode": True}
        )

    def __call__(self, x: Floats, backward: bool = False) -> Floats:
        moves, transpose = (self._moves.T, "T") if backward else (self._moves, "N")
        y = self._factors.solve(x, transpose)
        return y + self._factors.solve(x - y + self._gamma * (moves @ y), transpose)


class Undiscounted:
    """A chain at γ 1, where it may circle for ever (Puterman, Markov Decision Processes, 8.2).

    A *loop* is a set of states that can all reach each other, and can neither leave nor end.
    Stopping the chain at one *anchor* state in each loop makes every sum finite.
    """

    def __init__(self, chain: Chain) -> None:
        count, self._group = csgraph.connected_components(chain.moves, connection="strong")
        source, target = chain.moves.tocoo().coords
        self._is_loop = np.ones(count, np.bool_)
        self._is_loop[self._group[source[self._group[source] != self._group[target]]]] = False
        self._is_loop[self._group[chain.can_end]] = False
        self._anchor = np.zeros(len(self._group), np.bool_)
        self._anchor[np.unique(self._group, return_index=True)[1][self._is_loop]] = True
        self._series = _Series(sparse.csr_array(chain.moves.multiply(~self._anchor[:, None])))
        # How often each state of a loop is visited between two visits to its anchor.
        self._visits = self._series(self._anchor @ chain.moves, backward=True)

    def split(self, rewards: Floats) -> LongRun:
        """Split what each state collects into a steady rate and a finite remainder."""
        gain = self._rate(rewards)
        relative = self._total(np.where(self._anchor, 0.0, rewards - gain))
        return LongRun(gain, relative - self._rate(relative))

    def _rate(self, by_state: Floats) -> Floats:
        """The long-run average per step, from each state."""
        if not self._anchor.any():
            return np.zeros_like(by_state)
        total, magnitude, length = (
            np.bincount(self._group, self._visits * weights)[self._group[self._anchor]]
            for weights in (by_state, np.abs(by_state), 1.0)
        )
        at_anchor = np.zeros_like(by_state)
        at_anchor[self._anchor] = net(total, magnitude) / length
        return self._total(at_anchor)

    def _total(self, by_state: Floats) -> Floats:
        """The sum from each state, up to an anchor or an end."""
        return net(self._series(by_state), self._series(np.abs(by_state)))
