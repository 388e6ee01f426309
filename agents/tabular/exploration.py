"""How a tabular agent chooses its action."""

import math
from typing import NamedTuple

from numpy.random import Generator

from ...worlds.settings import EPSILON, MAX_REWARD, Setting
from ..compiled import entry_point, kernel, span
from ..method import PAINTED, POLICY
from .tables import LEARNING, Settings, Tables, best_value

EXPLORATION = Setting(
    name="exploration",
    label="explores by",
    help="ε-greedy, ε-greedy with an ε that decays, softmax, or upper confidence bounds.",
    choices=("epsilon-greedy", "decaying", "softmax", "ucb"),
    default="epsilon-greedy",
    folded=True,
)
EPSILON_GREEDY, DECAYING, SOFTMAX, UCB = range(4)
DECAY_STEPS = Setting(
    name="decay_steps",
    label="ε halves after",
    help="After t steps, the chance of a random action is ε / (1 + t / this).",
    low=1,
    high=1e12,
    default=10_000,
    whole=True,
    when=("exploration", "decaying"),
    folded=True,
)
TEMPERATURE = Setting(
    name="temperature",
    symbol="τ",
    label="temperature",
    help="Softmax takes each action in proportion to exp(Q / τ).",
    low=1e-6,
    high=MAX_REWARD,
    default=1.0,
    when=("exploration", "softmax"),
)
CONFIDENCE = Setting(
    name="confidence",
    symbol="c",
    label="confidence",
    help="UCB takes the action with the highest Q + c √(ln N(s) / N(s,a)).",
    high=MAX_REWARD,
    default=2.0,  # Sutton and Barto, figure 2.4
    when=("exploration", "ucb"),
)

CONTROL = (*LEARNING, EPSILON, EXPLORATION, DECAY_STEPS, TEMPERATURE, CONFIDENCE)
"""The settings of every method that chooses its own actions."""
PREDICTION = (*LEARNING, POLICY, PAINTED)
"""The settings of every method that follows a given policy."""


class Choice(NamedTuple):
    pair: int
    explored: bool


@kernel
def explore(agent: Tables, settings: Settings, state: int, rng: Generator) -> Choice:
    if settings.exploration <= DECAYING:
        return epsilon_greedy(agent, _epsilon_now(agent, settings), state, rng)
    _weigh_actions(agent, settings, state)
    pair = follow_policy(agent, settings, state, rng).pair
    return Choice(pair, agent.values[pair] < best_value(agent, state))


@kernel
def greedily(agent: Tables, state: int, rng: Generator) -> int:
    return epsilon_greedy(agent, 0.0, state, rng).pair


@kernel
def follow_policy(agent: Tables, settings: Settings, state: int, rng: Generator) -> Choice:
    first, stop = span(agent.first_pair, state)
    draw, choice, before = rng.random(), first, 0.0
    for pair in range(first, stop):
        choice = pair if (before <= draw) & (agent.policy[pair] > 0) else choice
        before += agent.policy[pair]
    return Choice(choice, False)


@kernel
def expected_value(agent: Tables, settings: Settings, state: int) -> float:
    """The mean of Q(state, ·) under the agent's own way of exploring."""
    first, stop = span(agent.first_pair, state)
    total = 0.0
    if settings.exploration <= DECAYING:  # this needs no chances, which is twice as quick
        for pair in range(first, stop):
            total += agent.values[pair]
        epsilon = _epsilon_now(agent, settings)
        return (1 - epsilon) * best_value(agent, state) + epsilon / (stop - first) * total
    _weigh_actions(agent, settings, state)
    for pair in range(first, stop):
        total += agent.policy[pair] * agent.values[pair]
    return total


@entry_point
def weigh_all_actions(agent: Tables, settings: Settings) -> None:
    for state in range(len(agent.first_pair) - 1):
        _weigh_actions(agent, settings, state)


@kernel
def epsilon_greedy(agent: Tables, epsilon: float, state: int, rng: Generator) -> Choice:
    """Any action with chance ε, and otherwise a best one."""
    q = agent.values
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
def _weigh_actions(agent: Tables, settings: Settings, state: int) -> None:
    """Write the chance of each of this state's actions into `agent.policy`."""
    first, stop = span(agent.first_pair, state)
    chances, visits = agent.policy, agent.history.visits
    for pair in range(first, stop):
        chances[pair] = agent.values[pair]
    if settings.exploration == UCB:
        doubt = math.log(max(visits[first:stop].sum(), 1))
        for pair in range(first, stop):
            tried = visits[pair]
            chances[pair] += settings.confidence * math.sqrt(doubt / tried) if tried else math.inf

    top, total = -math.inf, 0.0
    for pair in range(first, stop):
        top = max(top, chances[pair])
    for pair in range(first, stop):
        if settings.exploration == SOFTMAX:
            chances[pair] = math.exp((chances[pair] - top) / settings.temperature)
        else:
            chances[pair] = chances[pair] == top
        total += chances[pair]
    epsilon = _epsilon_now(agent, settings) if settings.exploration <= DECAYING else 0.0
    for pair in range(first, stop):
        chances[pair] = epsilon / (stop - first) + (1 - epsilon) * chances[pair] / total


@kernel
def _epsilon_now(agent: Tables, settings: Settings) -> float:
    if settings.exploration == DECAYING:
        return settings.epsilon / (1 + agent.history.progress[0].steps / settings.decay_steps)
    return settings.epsilon


@kernel
def _one_of(count: int, draw: float) -> int:
    return min(int(draw * count), count - 1)
