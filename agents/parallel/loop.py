"""The one loop of the parallel methods.

PAAC and PPO run it once, over all their environments. An asynchronous method runs it in each
worker, over one environment, and the workers share their weights.
"""

from typing import NamedTuple, Protocol

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from ...worlds.table import Flags, Floats
from ..deep.agent import Now
from .parts import Seats
from .rollout import Rollout


class Choices(NamedTuple):
    """By environment."""

    actions: NDArray[np.int64]
    worth: NDArray
    """By action: Q, or the policy's chances."""
    values: NDArray
    exploring: NDArray | float


class Outcomes(NamedTuple):
    """By environment. `parts.STEP` explains most of these."""

    paid: NDArray
    gain: Floats
    ends: Flags
    stops: Flags
    next_observations: NDArray


class Environments(Protocol):
    """They keep their seats' scores, and begin a new episode as soon as one stops."""

    def observe(self) -> NDArray: ...

    def step(self, actions: NDArray[np.int64]) -> Outcomes: ...

    def rewards(self, steps: NDArray[np.void]) -> Floats: ...


class Learner(Protocol):
    waits_for_action: bool

    def act(self, observations: NDArray, now: Now, rng: Generator) -> Choices: ...

    def learn(self, rollout: Rollout, now: Now, rng: Generator) -> tuple[NDArray, NDArray]:
        """Returns, for each step, the G′ of its target, and the estimate that was held to that."""
        ...


def step_together(
    agent: Learner, environments: Environments, seats: Seats, now: Now, rng: Generator
) -> None:
    """One step in each environment and, if that completes the rollout, one lesson."""
    records, length = seats.records, seats.steps.shape[1]
    observations = environments.observe()
    choices = agent.act(observations, now, rng)
    if records["held"][0] == length:  # SARSA has waited for the action that is really taken
        _learn(agent, environments, seats, now, rng, choices.actions)

    t = records["held"][0]
    steps, seats.observations[:, t] = seats.steps[:, t], observations
    steps["state"], steps["action"], steps["value"] = (
        records["state"],
        choices.actions,
        choices.values,
    )
    steps["worth"] = choices.worth[np.arange(len(steps)), choices.actions]
    seats.worth[:] = np.where(choices.worth == -np.inf, 0, choices.worth)
    records["value"], records["exploring"] = choices.values, choices.exploring

    *outcome, seats.next_observations[:, t] = environments.step(choices.actions)
    steps["paid"], steps["gain"], steps["ends"], steps["stops"] = outcome
    records["steps"] += 1
    records["held"] += 1
    if t + 1 == length and not agent.waits_for_action:
        _learn(agent, environments, seats, now, rng)


def _learn(
    agent: Learner,
    environments: Environments,
    seats: Seats,
    now: Now,
    rng: Generator,
    next_actions: NDArray | None = None,
) -> None:
    records, steps, stops = seats.records, seats.steps, seats.steps["stops"].copy()
    records["held"], stops[:, -1] = 0, True
    if next_actions is not None:  # after a stop, that action belongs to another episode
        next_actions = np.where(steps["stops"][:, -1], -1, next_actions)
    rollout = Rollout(
        seats.observations,
        steps["action"],
        environments.rewards(steps),
        now["gamma"] * ~steps["ends"],
        seats.next_observations,
        stops,
        steps["value"],
        steps["worth"],
        next_actions,
    )
    ahead, old = agent.learn(rollout, now, rng)
    records["updates"] += 1
    records["taught_state"], records["taught_action"] = steps["state"][:, 0], steps["action"][:, 0]
    records["reward"], records["discount"] = rollout.rewards[:, 0], rollout.discounts[:, 0]
    records["ahead"], records["old"] = ahead[:, 0], old[:, 0]
