"""Modified policy iteration, in place: the quick way to the answer wherever it converges quickly.

A sweep that weighs every action is followed by many that only follow the best, which cost a fifth
as much (Puterman, Markov Decision Processes, 6.5).
"""

from typing import NamedTuple

import numpy as np

from ...worlds.table import Floats, Indices, OutcomeTable
from ..compiled import entry_point, kernel, span


class Sweeps(NamedTuple):
    table: OutcomeTable
    rewards: Floats
    """By pair, on average."""
    gamma: float
    epsilon: float
    tolerance: float
    """The values have settled when none moves by more than this share of itself."""
    states: Indices
    choice: Indices
    """By state: its best pair."""
    # That policy's equations, packed for speed: v[states[n]] = constant[n] + Σ weight × v[target].
    constant: Floats
    first_term: Indices
    weight: Floats
    target: Indices


def new_sweeps(table: OutcomeTable, rewards: Floats, gamma: float, epsilon: float) -> Sweeps:
    states, terms = np.flatnonzero(table.playable).astype(np.uint32), len(table.ends)
    return Sweeps(
        table,
        rewards,
        float(gamma),
        float(epsilon),
        tolerance=max(1e-11 * (1 - gamma), 1e-15),
        states=states,
        choice=np.empty(table.n_states, np.uint32),
        constant=np.empty(len(states)),
        first_term=np.zeros(len(states) + 1, np.uint32),
        weight=np.empty(terms),
        target=np.empty(terms, np.uint32),
    )


@entry_point
def sweep(work: Sweeps, values: Floats, backward: bool, evaluations: int) -> bool:
    """One full sweep, and up to so many of its policy. True if the full one found them settled."""
    settled, size = True, len(work.states)
    for turn in range(size):
        state = work.states[size - 1 - turn if backward else turn]
        settled &= _write(work, values, state, _backup(work, values, state))
    if settled or evaluations == 0:
        return settled
    _pack(work)
    for done in range(evaluations):
        if _evaluate(work, values, backward == (done % 2 == 1)):
            break
    return False


@kernel
def _backup(work: Sweeps, values: Floats, state: int) -> float:
    table = work.table
    first, stop = span(table.first_pair, state)
    best, choice, total = -1e308, first, 0.0
    for pair in range(first, stop):
        ahead = 0.0
        for outcome in range(table.first_outcome[pair], table.first_outcome[pair + 1]):
            if not table.ends[outcome]:
                ahead += table.probability[outcome] * values[table.next_state[outcome]]
        q = work.rewards[pair] + work.gamma * ahead
        choice = pair if q > best else choice
        best, total = max(best, q), total + q
    work.choice[state] = choice
    return (1 - work.epsilon) * best + work.epsilon * total / (stop - first)


@kernel
def _pack(work: Sweeps) -> None:
    table, term = work.table, 0
    for n, state in enumerate(work.states):
        first, stop = span(table.first_pair, state)
        constant = 0.0
        for pair in range(first, stop):
            chance = work.epsilon / (stop - first) + (1 - work.epsilon) * (
                pair == work.choice[state]
            )
            if chance > 0:
                constant += chance * work.rewards[pair]
                for outcome in range(table.first_outcome[pair], table.first_outcome[pair + 1]):
                    going_on = work.gamma * chance * table.probability[outcome]
                    work.weight[term] = 0.0 if table.ends[outcome] else going_on
                    work.target[term] = table.next_state[outcome]
                    term += 1
        work.constant[n], work.first_term[n + 1] = constant, term
        _fold_staying(work, n, state)


@kernel
def _fold_staying(work: Sweeps, n: int, state: int) -> None:
    """Solve an equation for its own state, which sums in one go all the ways of staying there."""
    staying = 0.0
    for term in range(work.first_term[n], work.first_term[n + 1]):
        if work.target[term] == state:
            staying, work.weight[term] = staying + work.weight[term], 0.0
    if staying > 0:
        work.constant[n] /= 1 - staying
        for term in range(work.first_term[n], work.first_term[n + 1]):
            work.weight[term] /= 1 - staying


@kernel
def _evaluate(work: Sweeps, values: Floats, backward: bool) -> bool:
    settled, size = True, len(work.states)
    for turn in range(size):
        n = np.uint32(size - 1 - turn if backward else turn)
        value = work.constant[n]
        for term in range(work.first_term[n], work.first_term[n + 1]):
            value += work.weight[term] * values[work.target[term]]
        settled &= _write(work, values, work.states[n], value)
    return settled


@kernel
def _write(work: Sweeps, values: Floats, state: int, value: float) -> bool:
    settled = abs(value - values[state]) <= work.tolerance * abs(value)
    values[state] = value
    return settled
