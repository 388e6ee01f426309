"""Solves a world exactly, at any γ from 0 to 1.

With γ below 1, sweeps are tried first, and policy iteration takes over if they are slow.
At γ 1 a value is its limit as γ nears 1. That is the expected total reward wherever one exists,
and ±∞ wherever the best policy goes on gaining or losing for ever.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ...worlds.table import Flags, Floats, Indices, OutcomeTable
from ..policies import epsilon_greedy_policy, uniform_policy
from .chain import ROUNDING, LongRun, Undiscounted, chain_of, net
from .sweeps import new_sweeps, sweep

TIE = 1e-10
"""Action values this close, as a share of their size, are equal."""
NEARLY_ONE = 1 - 1e-7
FIRST_ROUNDS, LATER_ROUNDS = 60, 6
MOST_EVALUATIONS = 80

Scores = tuple[Floats, Floats]
"""A number for each pair, and the size of the terms that were added up to get it."""


@dataclass(frozen=True)
class Solution:
    v: Floats
    q: Floats
    best: Flags
    """By pair: every action that is best in its state."""
    start_value: float


def solve(
    table: OutcomeTable,
    gamma: float,
    epsilon: float = 0.0,
    checkpoint: Callable[[], None] = lambda: None,
) -> Solution:
    """The values of the best ε-greedy policy: optimal at ε 0, and the uniform policy's at ε 1.

    `checkpoint` is called between pieces of work, and may raise to abandon it.
    """
    if epsilon == 1:
        return evaluate(table, gamma, uniform_policy(table))
    problem = _Problem(table, epsilon, checkpoint)
    if gamma < 1:
        return solution_of(table, gamma, problem.discounted(gamma))
    return _complete(table, gamma, problem.undiscounted().within_horizon(problem.rewards))


def evaluate(table: OutcomeTable, gamma: float, policy: Floats) -> Solution:
    """The values of this policy, and the actions that are best by them."""
    return _complete(table, gamma, chain_of(table, policy).evaluate(gamma))


def solution_of(table: OutcomeTable, gamma: float, v: Floats) -> Solution:
    """All that follows from finite values."""
    return _complete(table, gamma, LongRun(np.zeros(table.n_states), v))


def _complete(table: OutcomeTable, gamma: float, answer: LongRun) -> Solution:
    gain = net(table.expect_next(answer.gain), table.expect_next(np.abs(answer.gain)))
    bias, magnitude = _Problem(table, 0.0, lambda: None).backup(answer.bias, gamma)
    q = LongRun(gain, net(bias, magnitude)).values
    return Solution(
        answer.values,
        q,
        _near_best(table, q, TIE * magnitude),
        answer.mean_value(table.starts, table.start_chances),
    )


def start_value(table: OutcomeTable, gamma: float, policy: Floats) -> float:
    """The exact value of a policy, from the start."""
    chain = chain_of(table, policy)
    reached = chain.reachable(table.starts)
    starts = np.flatnonzero(reached).searchsorted(table.starts)
    return chain.among(reached).evaluate(gamma).mean_value(starts, table.start_chances)


def reachable_states(table: OutcomeTable) -> Flags:
    """The states in which an agent can come to act."""
    return chain_of(table, np.ones(table.n_pairs)).reachable(table.starts) & table.playable


def _near_best(table: OutcomeTable, scores: Floats, slack: Floats) -> Flags:
    return scores + slack >= table.spread(table.row_max(scores))


class _Problem:
    """A policy here is a `choice`: the one pair that each state prefers."""

    def __init__(self, table: OutcomeTable, epsilon: float, checkpoint: Callable[[], None]) -> None:
        self.table, self.epsilon, self.checkpoint = table, epsilon, checkpoint
        paid = table.rewards[table.reward_index]
        self.rewards = net(table.expect(paid), table.expect(np.abs(paid)))

    def discounted(self, gamma: float) -> Floats:
        # From below, good news crosses the world in a single sweep, and values only ever rise.
        sure = self.table.row_max(self.rewards) if self.epsilon == 0 else self.rewards
        values = np.where(self.table.playable, sure.min(initial=0) / (1 - gamma), 0.0)
        if self.sweep(values, gamma, FIRST_ROUNDS):
            return values

        def iterate(choice: Indices) -> tuple[LongRun, Indices]:
            answer = chain_of(self.table, self.policy(choice)).evaluate(gamma)
            ahead = answer.bias.copy()
            self.sweep(ahead, gamma, LATER_ROUNDS)
            return answer, self.improve(choice, self.backup(ahead, gamma))

        return self.policy_iteration(iterate, self.backup(values, gamma)).bias

    def undiscounted(self) -> LongRun:
        """Veinott's method (Puterman, chapter 10), from a policy that is nearly always right."""

        def iterate(choice: Indices) -> tuple[LongRun, Indices]:
            chain = chain_of(self.table, self.policy(choice))
            sums = Undiscounted(chain)
            answer = sums.split(chain.rewards)
            # Between actions of equal gain and bias, this prefers the one that puts off a loss,
            # which is how a loop that costs nothing is found to beat an end that costs something.
            delay = sums.split(-answer.bias).bias
            criteria = self.ahead(answer.gain), self.backup(answer.bias, 1.0), self.ahead(delay)
            return answer, self.improve(choice, *criteria)

        return self.policy_iteration(iterate, self.backup(self.discounted(NEARLY_ONE), NEARLY_ONE))

    def policy_iteration(
        self, iterate: Callable[[Indices], tuple[LongRun, Indices]], guess: Scores
    ) -> LongRun:
        """Evaluate and improve until the policy stands still, or only trades equal actions."""
        choice = self.improve(self.table.first_pair[:-1], guess)
        best, better = iterate(choice)
        idle = 0
        while idle < 2 and not np.array_equal(choice, better):
            self.checkpoint()
            choice, (answer, better) = better, iterate(better)
            gain = net(answer.gain - best.gain, TIE / ROUNDING * np.abs(best.gain))
            lead = np.where(gain != 0, gain, answer.bias - best.bias)
            idle = 0 if ((gain > 0) | (lead > TIE * np.abs(best.bias).max())).any() else idle + 1
            best = LongRun(*np.where(lead > 0, answer, best))
        return best

    def sweep(self, values: Floats, gamma: float, rounds: int) -> bool:
        """Sweep for a while. True if the values have converged."""
        work = new_sweeps(self.table, self.rewards, gamma, self.epsilon)
        for done in range(rounds):
            self.checkpoint()
            # While the policy is still changing fast, following it far would be wasted.
            if sweep(work, values, done % 2 == 0, min(done**2, MOST_EVALUATIONS)):
                return True
        return False

    def ahead(self, values: Floats) -> Scores:
        """Each pair's expectation of the next state's value."""
        return self.table.expect_next(values), self.table.expect_next(np.abs(values))

    def backup(self, values: Floats, gamma: float) -> Scores:
        """Each pair's Q."""
        ahead, magnitude = self.ahead(values)
        return self.rewards + gamma * ahead, np.abs(self.rewards) + gamma * magnitude

    def improve(self, choice: Indices, *criteria: Scores) -> Indices:
        """The best pair by each criterion in turn. A tie keeps the present choice."""
        table = self.table
        tied = np.ones(table.n_pairs, np.bool_)
        for scores, magnitude in criteria:
            tied = _near_best(table, np.where(tied, scores, -np.inf), ROUNDING * magnitude)
        candidates = np.flatnonzero(tied)
        return np.where(
            tied[choice], choice, candidates[candidates.searchsorted(table.first_pair[:-1])]
        )

    def policy(self, choice: Indices) -> Floats:
        chosen = np.zeros(self.table.n_pairs, np.bool_)
        chosen[choice] = True
        return epsilon_greedy_policy(self.table, chosen, self.epsilon)
