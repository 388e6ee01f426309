"""Parallel advantage actor-critic (Clemente, Castejón and Chandra, 2017)."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from scipy.special import entr

from ..deep.agent import Now, Reading
from ..deep.choosing import by_chance, chances_of
from ..deep.layout import Layer, Weights
from ..deep.network import Network, SteadyAdam, TrainedNetwork, one_thread
from .agent import ParallelAgent
from .loop import Choices
from .losses import VALUE_WEIGHT, actor_critic_loss
from .rmsprop import PaperRmsProp
from .rollout import Rollout, flat, look_ahead


class PAAC(ParallelAgent):
    value_weight = VALUE_WEIGHT

    def network_of(
        self, layers: list[Layer], weights: Weights, settings: Mapping[str, Any]
    ) -> TrainedNetwork:
        return (PaperRmsProp if settings.get("preset") == "paper" else SteadyAdam)(layers, weights)

    def act(self, observations: NDArray, now: Now, rng: Generator) -> Choices:
        with one_thread():  # torch's others would go on spinning, on the cores that play next
            chances, values = self.read(observations)
        return Choices(by_chance(chances, rng), chances, values[:, 0], entr(chances).sum(1))

    def learn(self, rollout: Rollout, now: Now, rng: Generator) -> tuple[NDArray, NDArray]:
        """One update from every step of every environment."""
        ahead = look_ahead(rollout, self.next_values(rollout))
        returns = (rollout.rewards + rollout.discounts * ahead) / self.unit
        self.update(rollout.observations, rollout.actions, returns, now)
        return ahead, rollout.values

    def update(self, observations: NDArray, actions: NDArray, returns: NDArray, now: Now) -> None:
        """The loss is summed over steps, and averaged over environments."""
        preferences, values = self.outputs(flat(observations))
        taken, targets, bonus = self.column(actions), self.column(returns), now["entropy"]
        losses = actor_critic_loss(preferences, values, taken, targets, bonus, self.value_weight)
        self.minimise(losses, 1 / len(returns), now)

    @property
    def actor(self) -> Network:
        return self.network

    def next_values(self, rollout: Rollout) -> NDArray:
        """V(s′). Most were worked out for the next action, and an end needs none."""
        values, unknown = np.roll(rollout.values, -1, 1), rollout.stops & (rollout.discounts > 0)
        values[rollout.stops] = 0
        if rollout.next_actions is not None and rollout.last_values is not None:
            known = rollout.next_actions >= 0
            values[known, -1], unknown[known, -1] = rollout.last_values[known], False
        if unknown.any():
            values[unknown] = self.read(rollout.next_observations[unknown]).beside[:, 0]
        return values

    def read(self, observations: NDArray) -> Reading:
        preferences, values = self.predict(self.actor, observations)
        return Reading(chances_of(preferences), self.unit * values[:, None])
