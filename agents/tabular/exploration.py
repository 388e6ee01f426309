"""How a tabular agent chooses its action."""

from typing import NamedTuple

from numpy.random import Generator

from ..compiled import kernel, span
from .tables import Settings, Tables


class Choice(NamedTuple):
    pair: int
    explored: bool


@kernel
def epsilon_greedy(agent: Tables, settings: Settings, state: int, rng: Generator) -> Choice:
    """Any action with chance ε, and otherwise a best one."""
    q, epsilon = agent.values, settings.epsilon
    first, stop = span(agent.first_pair, state)
    # Wherever the draw falls, it is still uniform there, so it also picks the action.
    draw = rng.random()
    if draw < epsilon:
        return Choice(first + _one_of(stop - first, draw / epsilon), True)

    best, choice, ties = q[first], first, 1
    for pair in range(first + 1, stop):
        better = q[pair] > best
        ties = 1 if better else ties + (q[pair] == best)
        choice = pair if better else choice
        best = q[pair] if better else best
    if ties > 1:  # walk on from the first of the tied actions to a random one of them
        for _ in range(_one_of(ties, (draw - epsilon) / (1 - epsilon))):
            choice += 1
            while q[choice] != best:
                choice += 1
    return Choice(choice, False)


@kernel
def uniformly(agent: Tables, settings: Settings, state: int, rng: Generator) -> Choice:
    """Every legal action equally often."""
    first, stop = span(agent.first_pair, state)
    return Choice(first + _one_of(stop - first, rng.random()), True)


@kernel
def _one_of(count: int, draw: float) -> int:
    return min(int(draw * count), count - 1)
