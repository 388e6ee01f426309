"""Values as weighted sums of features (Sutton and Barto, chapters 9 and 10).

The table is only a scratch pad here. A state's entries are worked out from the weights whenever
they are needed, so that exploring and `move_by` are the very ones that tabular methods use.
"""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from ...worlds.settings import ALPHA, Setting
from ...worlds.table import Floats, Indices
from ...worlds.world import World
from ..compiled import interpreted, kernel, span
from ..features import ACROSS, FEATURES, Features, features_of
from ..method import INITIAL_VALUE
from ..schedules import FALLING, Schedule, scheduled, scheduled_epsilon, scheduled_setting
from ..tabular.exploration import Choice, epsilon_greedy
from ..tabular.pending import Pending, new_pending
from ..tabular.tables import NONE, Settings, Tables, Transition, best_value, move_by
from .visits import (
    BONUS_EPSILON,
    COUNTED,
    all_times_tried,
    count_try,
    exploring_by_bonus,
    first_bonus,
    forget_old_tries,
    rate_after,
    rate_by_visits,
    times_tried,
)

LARGEST_VALUE = 1e18
"""Far beyond what any rewards add up to, so only divergence gets here."""

RATE, EXPLORING = Schedule(0.5, 0.002, 200_000), Schedule(1.0, 0.03, 250_000)


def scheduled_alpha(rate: Schedule) -> tuple[Setting, Setting]:
    return scheduled_setting("alpha", "α", ALPHA.label, ALPHA.help, rate, 0.1)


LINEAR = (INITIAL_VALUE, FEATURES, ACROSS)
LINEAR_CONTROL = (
    *rate_by_visits(*scheduled_alpha(RATE)),
    *LINEAR,
    *exploring_by_bonus(*scheduled_epsilon(EXPLORING)),
)


class Basis(NamedTuple):
    """What follows from the world, and is never learned."""

    features: Features
    action: Indices
    """By pair."""


class Linear(NamedTuple):
    basis: Basis
    weights: Floats
    """Features × actions or, for V, one column."""
    tries: Floats
    """Like the weights: each one's share of the recent updates made while α or ε went by counts."""
    largest_reward: Floats
    """One number: the size of the largest reward in those updates."""
    pending: Pending
    rate: Schedule
    off_policy: float = 0.0
    alpha_schedule: int = 0
    epsilon_schedule: int = 0


def new_basis(world: World, settings: Mapping[str, Any]) -> Basis:
    return Basis(features_of(world, settings["features"], settings["across"]), world.table.action)


def new_q_weights(world: World, settings: Mapping[str, Any]) -> Linear:
    return new_weights(world, settings, RATE, len(world.action_names))


def new_weights(world: World, settings: Mapping[str, Any], rate: Schedule, columns: int) -> Linear:
    basis = new_basis(world, settings)
    first = settings["initial_value"] * basis.features.level
    if settings["features"] == "own" and world.senses.weights is not None:
        first = first + world.senses.weights
    weights = np.repeat(first[:, None], columns, axis=1)
    return Linear(basis, weights, np.zeros(weights.shape), np.zeros(1), new_pending(1), rate)


def by_pair(agent: Tables, weights: Floats) -> Floats:
    """`weighted_sum` of every state and legal action at once."""
    return _legal(agent, agent.memory.basis.features.matrix @ weights)


def bonuses(agent: Tables[Linear], steps: int) -> Floats:
    """By pair: what `act` adds to Q, when it explores by a bonus."""
    tried = _legal(agent, all_times_tried(agent.memory.basis.features, agent.memory.tries))
    return interpreted(first_bonus)(agent.memory.largest_reward[0], steps) / np.sqrt(tried + 1)


def _legal(agent: Tables, by_state_and_action: Floats) -> Floats:
    states = np.repeat(np.arange(len(by_state_and_action)), np.diff(agent.first_pair))
    return by_state_and_action[states, agent.memory.basis.action]


def tabulate_q(agent: Tables[Linear]) -> None:
    agent.values[:] = by_pair(agent, agent.memory.weights)


@kernel
def weighted_sum(features: Features, state: int, weights: Floats, column: int) -> float:
    """w · x(state)"""
    total = 0.0
    for n in range(features.number.shape[1]):
        total += weights[features.number[state, n], column] * features.value[state, n]
    return total


@kernel
def add_features(
    features: Features, state: int, weights: Floats, column: int, amount: float
) -> None:
    """w += amount × x(state)"""
    for n in range(features.number.shape[1]):
        weights[features.number[state, n], column] += amount * features.value[state, n]


@kernel
def shift_sum(features: Features, state: int, weights: Floats, column: int, change: float) -> None:
    """Change w · x(state) by so much. Dividing by ‖x‖² gives α one meaning for all features."""
    square = 0.0
    for n in range(features.number.shape[1]):
        square += features.value[state, n] ** 2
    if square > 1e-12:  # features of about nothing cannot move it
        add_features(features, state, weights, column, change / square)


@kernel
def look_up(agent: Tables[Linear], state: int) -> None:
    """Write Q(state, ·) on the scratch pad."""
    (features, action), weights = agent.memory.basis, agent.memory.weights
    first, stop = span(agent.first_pair, state)
    for pair in range(first, stop):
        agent.values[pair] = weighted_sum(features, state, weights, action[pair])


@kernel
def act(agent: Tables[Linear], settings: Settings, state: int, rng: Generator) -> Choice:
    look_up(agent, state)
    if agent.memory.epsilon_schedule == COUNTED:
        return _optimistically(agent, state, rng)
    falling = agent.memory.epsilon_schedule == FALLING
    epsilon = scheduled(EXPLORING, agent.history.progress[0].steps) if falling else settings.epsilon
    return epsilon_greedy(agent, epsilon, state, rng)


@kernel
def _optimistically(agent: Tables[Linear], state: int, rng: Generator) -> Choice:
    """ε-greedy on Q plus a bonus. The bonus only chooses: no update ever sees it."""
    (features, action), tries = agent.memory.basis, agent.memory.tries
    bonus = first_bonus(agent.memory.largest_reward[0], agent.history.progress[0].steps)
    if bonus == 0:
        return epsilon_greedy(agent, BONUS_EPSILON, state, rng)
    first, stop = span(agent.first_pair, state)
    for pair in range(first, stop):
        agent.policy[pair] = agent.values[pair]  # set aside
        tried = times_tried(features, state, tries, action[pair])
        agent.values[pair] += bonus / math.sqrt(tried + 1)
    choice = epsilon_greedy(agent, BONUS_EPSILON, state, rng)
    for pair in range(first, stop):
        agent.values[pair] = agent.policy[pair]
    worse = agent.values[choice.pair] < best_value(agent, state)
    return Choice(choice.pair, choice.explored or worse)


@kernel
def _alpha_now(agent: Tables[Linear], settings: Settings, state: int, column: int) -> float:
    memory = agent.memory
    if memory.alpha_schedule == COUNTED:
        return rate_after(times_tried(memory.basis.features, state, memory.tries, column))
    if memory.alpha_schedule == FALLING:
        return scheduled(memory.rate, agent.history.progress[0].steps)
    return settings.alpha


@kernel
def descend(
    agent: Tables[Linear],
    settings: Settings,
    step: Transition,
    entry: int,
    column: int,
    bootstrap: float,
    next_entry: int = NONE,
    ratio: float = 1.0,
) -> None:
    """The semi-gradient step, w += α ρ δ x / ‖x‖². It moves every state that shares a feature."""
    features, weights = agent.memory.basis.features, agent.memory.weights
    agent.values[entry] = weighted_sum(features, step.state, weights, column)
    if not abs(agent.values[entry]) + abs(bootstrap) <= LARGEST_VALUE:
        agent.history.progress[0].diverged = True
        return
    alpha = _alpha_now(agent, settings, step.state, column)
    if agent.memory.alpha_schedule == COUNTED or agent.memory.epsilon_schedule == COUNTED:
        count_try(features, step.state, agent.memory.tries, column)
        agent.memory.largest_reward[0] = max(agent.memory.largest_reward[0], abs(step.reward))
        forget_old_tries(agent.memory.tries, agent.history.progress[0].updates + 1)
    error = move_by(agent, alpha, settings.gamma, step, entry, bootstrap, next_entry, ratio, True)
    shift_sum(features, step.state, weights, column, alpha * ratio * error)
