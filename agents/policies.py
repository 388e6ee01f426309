"""Policies as arrays: one probability for each state-action pair."""

import numpy as np

from ..worlds.table import Flags, Floats, OutcomeTable


def best_actions(table: OutcomeTable, q: Floats, tie: float = 0.0) -> Flags:
    """Every action that is as good as the best in its state, or within this share of it."""
    best = table.row_max(q)
    return q >= table.spread(best - tie * np.abs(best) if tie else best)


def uniform_policy(table: OutcomeTable) -> Floats:
    return table.spread(1 / np.diff(table.first_pair))


def epsilon_greedy_policy(table: OutcomeTable, best: Flags, epsilon: float = 0.0) -> Floats:
    """Any action with chance ε; otherwise one of the best, each as likely as the others."""
    actions = table.spread(np.diff(table.first_pair))
    return epsilon / actions + (1 - epsilon) * best / table.spread(table.row_sum(best))
