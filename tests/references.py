"""Slow solvers that share no code with the real one."""

import math
from fractions import Fraction

import numpy as np
from builders import END, outcomes_of
from scipy.optimize import linprog

NEARLY_ONE = 1 - Fraction(1, 10**40)
UNBOUNDED = 10**20


def linear_program(table, gamma):
    """V* is the least V that is at least every action's backup of itself."""
    rows, bounds = [], []
    for state, actions in enumerate(outcomes_of(table)):
        for outcomes in actions:
            row = np.zeros(table.n_states)
            row[state] = -1
            for chance, after, _ in outcomes:
                if after is not END:
                    row[after] += gamma * chance
            rows.append(row)
            bounds.append(-sum(chance * reward for chance, _, reward in outcomes))
    return linprog(np.ones(table.n_states), rows, bounds, bounds=(None, None)).x


def in_fractions(table, gamma, epsilon=0):
    """V, Q and the best actions of the best ε-greedy policy, with no rounding at all.

    γ 1 is taken as 1 − 1e-40. That leaves a finite limit as it is, and makes any other enormous.
    """
    gamma, epsilon = NEARLY_ONE if gamma == 1 else _meant(gamma), _meant(epsilon)
    states = [
        [[(_meant(p), after, _meant(r)) for p, after, r in outcomes] for outcomes in actions]
        for actions in outcomes_of(table)
    ]
    choices = [0] * len(states)
    while True:
        v = _evaluate(states, choices, gamma, epsilon)
        q = [
            [sum(p * (r + (0 if s is END else gamma * v[s])) for p, s, r in a) for a in actions]
            for actions in states
        ]
        if all(row[choice] == max(row) for row, choice in zip(q, choices, strict=True)):
            best = [_limit(each) == _limit(max(row)) for row in q for each in row]
            return [*map(_limit, v)], [_limit(each) for row in q for each in row], best
        choices = [row.index(max(row)) for row in q]


def _evaluate(states, choices, gamma, epsilon):
    """Solve (I − γP) v = r by elimination."""
    size = len(states)
    rows = [[Fraction(i == j) for j in range(size + 1)] for i in range(size)]
    for row, actions, choice in zip(rows, states, choices, strict=True):
        for action, outcomes in enumerate(actions):
            share = epsilon / len(actions) + (1 - epsilon) * (action == choice)
            for chance, after, reward in outcomes:
                row[size] += share * chance * reward
                if after is not END:
                    row[after] -= gamma * share * chance
    for i, pivot in enumerate(rows):
        for row in rows:
            if row is not pivot and row[i]:
                factor = row[i] / pivot[i]
                row[:] = [a - factor * b if b else a for a, b in zip(row, pivot, strict=True)]
    return [row[size] / row[i] for i, row in enumerate(rows)]


def _meant(number):
    """1/10 for 0.1, so that chances add up to exactly 1."""
    return Fraction(number).limit_denominator(10**9)


def _limit(value):
    return math.copysign(math.inf, value) if abs(value) > UNBOUNDED else float(round(value, 20))
