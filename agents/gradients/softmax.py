"""A softmax policy over features, with a linear critic beside it (Sutton and Barto, 13.1)."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from ...worlds.settings import Setting
from ...worlds.table import Floats
from ...worlds.world import World
from ..adam import adam, warmed
from ..compiled import Records, kernel, span
from ..features import ACROSS, FEATURES
from ..linear.weights import Basis, add_features, by_pair, new_basis, shift_sum, weighted_sum
from ..schedules import (
    FALLING,
    Schedule,
    scheduled,
    scheduled_entropy,
    scheduled_setting,
    steps_counted,
)
from ..tabular.exploration import Choice, follow_policy
from ..tabular.tables import Settings, Tables, Transition
from .ladder import BATCH_EPISODES, FADE, Batch, new_batch, use_batch

RATE = Schedule(0.07, 0.0007, 260_000)
SOFTNESS = Schedule(0.2, 0.0006, 190_000)
MOST_STEPS_COUNTED = 60
SMALL_BATCH = replace(BATCH_EPISODES, default=2)
"""Where episodes are long, a larger batch leaves too few updates."""
ACTOR_ALPHA, ACTOR_SCHEDULE = scheduled_setting(
    "alpha", "α", "learning rate", "Adam moves each preference by about this a batch.", RATE, 0.05
)
CRITIC_ALPHA = Setting(
    name="critic_alpha",
    label="critic's rate",
    help="How far an update moves the critic's estimate toward its target.",
    default=0.1,
    folded=True,
    private=True,
)
ENTROPY = scheduled_entropy(SOFTNESS)


def softmax_settings(critic_rate: float) -> tuple[Setting, ...]:
    return (
        *(ACTOR_ALPHA, ACTOR_SCHEDULE, SMALL_BATCH, FADE),
        *(replace(CRITIC_ALPHA, default=critic_rate), *ENTROPY, FEATURES, ACROSS),
    )


class Softmax(NamedTuple):
    basis: Basis
    preferences: Floats
    """Features × actions: θ."""
    critic: Floats
    """The same for Q, and one more column for V."""
    moments: Floats
    """Three arrays like θ: room for a gradient, and Adam's means of it and of its square."""
    batch: Batch
    alpha_schedule: int = 0
    batch_episodes: int = 0
    fade: int = 0
    critic_alpha: float = 0.0
    entropy: float = 0.0
    entropy_schedule: int = 0
    weight: int = 0
    advantage: int = 0


def new_softmax(world: World, settings: Mapping[str, Any]) -> Softmax:
    basis = new_basis(world, settings)
    features, actions = len(basis.features.level), len(world.action_names)
    shapes = (features, actions), (features, actions + 1), (3, features, actions)
    preferences, critic, moments = map(np.zeros, shapes)
    return Softmax(basis, preferences, critic, moments, new_batch())


def tabulate(agent: Tables[Softmax]) -> None:
    agent.values[:] = agent.memory.basis.features.matrix @ agent.memory.critic[:, -1]
    preferences, firsts = by_pair(agent, agent.memory.preferences), agent.first_pair[:-1]
    counts = np.diff(agent.first_pair)
    odds = np.exp(preferences - np.repeat(np.maximum.reduceat(preferences, firsts), counts))
    agent.policy[:] = odds / np.repeat(np.add.reduceat(odds, firsts), counts)


@kernel
def act(agent: Tables[Softmax], settings: Settings, state: int, rng: Generator) -> Choice:
    _write_chances(agent, state)
    return follow_policy(agent, settings, state, rng)


@kernel
def gather(agent: Tables[Softmax], settings: Settings, step: Transition) -> Records:
    """Add a step to the batch, with what the critic thinks before it has learned from it."""
    (features, action), critic = agent.memory.basis, agent.memory.critic
    batch = agent.memory.batch
    held = batch.gathered[batch.tally[0].steps]
    batch.tally[0].steps += 1
    held.state, held.pair, held.next_state = step.state, step.pair, step.next_state
    held.reward_index, held.noise, held.reward = step.reward_index, step.noise, step.reward
    held.ends, held.last = step.ends, False
    held.value = weighted_sum(features, step.state, critic, -1)
    held.next_value = weighted_sum(features, step.next_state, critic, -1)
    held.q = weighted_sum(features, step.state, critic, action[step.pair])
    return held


@kernel
def must_close(agent: Tables[Softmax], settings: Settings) -> bool:
    """Whether to treat the episode as cut here: the batch is full, or a lap is over."""
    batch, now = agent.memory.batch, agent.history.progress[0]
    lap_over = settings.continuing and now.episode_steps + 1 >= settings.max_steps
    return lap_over or batch.tally[0].steps == len(batch.gathered)


@kernel
def train_critic(agent: Tables[Softmax], step: Records, target: float) -> None:
    """Move V(s) and Q(s,a) toward a target."""
    (features, action), critic = agent.memory.basis, agent.memory.critic
    for column in -1, int(action[step.pair]) + 0:
        error = target - weighted_sum(features, step.state, critic, column)
        shift_sum(features, step.state, critic, column, agent.memory.critic_alpha * error)


@kernel
def train_actor(agent: Tables[Softmax], settings: Settings, rung: int) -> None:
    """One step up the mean of Σ weight × ∇log π(a|s) over the batch's episodes."""
    actor, now = agent.memory, agent.history.progress[0]
    (features, action), gradient = actor.basis, actor.moments[0]
    use_batch(actor.batch, settings.rewards, rung, settings.gamma, actor.fade)
    steps = actor.batch.used[: actor.batch.tally[0].used_steps]
    episodes, largest = actor.batch.tally[0].used_episodes, 0.0
    for reward in settings.rewards:
        largest = max(largest, abs(reward))
    age = steps_counted(now.steps, now.episodes, MOST_STEPS_COUNTED)
    falling = actor.entropy_schedule == FALLING
    bonus = largest * (scheduled(SOFTNESS, age) if falling else actor.entropy)

    for t in range(len(steps)):
        step = steps[t]
        entropy = _write_chances(agent, step.state)
        step.chance = agent.policy[step.pair]
        first, stop = span(agent.first_pair, step.state)
        for pair in range(first, stop):
            chance = agent.policy[pair]
            slope = step.weight * ((pair == step.pair) - chance)  # ∇log π = x (1[a taken] − π)
            slope -= bonus * step.fade * chance * (math.log(chance + 1e-300) + entropy)
            add_features(features, step.state, gradient, action[pair], slope / episodes)

    falling = actor.alpha_schedule == FALLING
    alpha = scheduled(RATE, age) if falling else settings.alpha
    rate, mean, square = (
        warmed(alpha, actor.batch.tally[0].updates),
        actor.moments[1],
        actor.moments[2],
    )
    for row in range(len(gradient)):
        adam(actor.preferences[row], gradient[row], mean[row], square[row], rate, 1e-12)
        for column in range(gradient.shape[1]):
            gradient[row, column] = 0.0
    now.updates += 1


@kernel
def _write_chances(agent: Tables[Softmax], state: int) -> float:
    """Write π(·|state) into `agent.policy`. Returns its entropy."""
    (features, action), chances = agent.memory.basis, agent.policy
    first, stop = span(agent.first_pair, state)
    top, total, mean = -math.inf, 0.0, 0.0
    for pair in range(first, stop):
        chances[pair] = weighted_sum(features, state, agent.memory.preferences, action[pair])
        top = max(top, chances[pair])
    for pair in range(first, stop):
        gap = chances[pair] - top
        chances[pair] = math.exp(gap)
        total, mean = total + chances[pair], mean + chances[pair] * gap
    for pair in range(first, stop):
        chances[pair] /= total
    return math.log(total) - mean / total
