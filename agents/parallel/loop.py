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

    def send(self, actions: NDArray[np.int64]) -> None:
        """An emulator gets to work at once, on threads of its own."""

    def receive(self) -> Outcomes: ...

    def rewards(self, steps: NDArray[np.void]) -> Floats: ...


class Learner(Protocol):
    waits_for_action: bool
    """Whether it learns from a rollout only once it has chosen the action that follows."""

    def act(self, observations: NDArray, now: Now, rng: Generator) -> Choices: ...

    def learn(self, rollout: Rollout, now: Now, rng: Generator) -> tuple[NDArray, NDArray]:
        """Returns, for each step, the G′ of its target, and the estimate that was held to that."""
        ...


def step_together(
    agent: Learner, environments: Environments, seats: Seats, now: Now, rng: Generator
) -> None:
    """One step in each environment and, if that completes the rollout, one lesson."""
    records, length = seats.records, seats.steps.shape[1]
    observations, states = environments.observe(), records["state"].copy()
    choices = agent.act(observations, now, rng)
    environments.send(choices.actions)
    try:
        if records["held"][0] == length:
            _learn(agent, environments, seats, now, rng, choices)
    finally:
        *outcome, next_observations = environments.receive()

    t = records["held"][0]
    steps, seats.observations[:, t] = seats.steps[:, t], observations
    steps["state"], steps["action"], steps["value"] = states, choices.actions, choices.values
    steps["worth"] = choices.worth[np.arange(len(steps)), choices.actions]
    seats.worth[:] = np.where(choices.worth == -np.inf, 0, choices.worth)
    records["value"], records["exploring"] = choices.values, choices.exploring
    seats.next_observations[:, t] = next_observations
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
    following: Choices | None = None,
) -> None:
    records, steps, stops = seats.records, seats.steps, seats.steps["stops"].copy()
    records["held"], stops[:, -1] = 0, True
    # After a stop, what follows belongs to another episode.
    next_actions = following and np.where(steps["stops"][:, -1], -1, following.actions)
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
        following and following.values,
    )
    ahead, old = agent.learn(rollout, now, rng)
    records["updates"] += 1
    records["taught_state"], records["taught_action"] = steps["state"][:, 0], steps["action"][:, 0]
    records["reward"], records["discount"] = rollout.rewards[:, 0], rollout.discounts[:, 0]
    records["ahead"], records["old"] = ahead[:, 0], old[:, 0]
