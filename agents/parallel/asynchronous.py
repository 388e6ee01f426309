"""The four methods of "Asynchronous methods for deep reinforcement learning" (Mnih et al., 2016).

They differ only in what a step's estimate is held to. `loop.py` is each worker's loop.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from ..deep.agent import Now, Reading
from ..deep.choosing import epsilon_greedy
from ..deep.layout import Layer, Weights
from ..deep.network import Network, TrainedNetwork
from .agent import Inputs, ParallelAgent
from .loop import Choices
from .losses import q_loss
from .paac import PAAC
from .parts import Team
from .rmsprop import SharedRmsProp
from .rollout import Rollout, flat, look_ahead

POWERS = 1.0, 2.0, 0.3
"""The workers raise ε to these in turn. Of 0.1, that makes the paper's 0.1, 0.01 and 0.5."""


class _Shared(ParallelAgent):
    def network_of(
        self, layers: list[Layer], weights: Weights, settings: Mapping[str, Any]
    ) -> TrainedNetwork:
        return SharedRmsProp(layers, weights)


class _Frozen(Network):
    anywhere = False


class AsyncQ(_Shared):
    """y = r + γ max Q⁻(s′,·)"""

    def __init__(
        self, team: Team, layers: list[Layer], inputs: Inputs, settings: Mapping[str, Any]
    ) -> None:
        super().__init__(team, layers, inputs, settings)
        self.frozen = _Frozen(layers, team.frozen)

    def act(self, observations: NDArray, now: Now, rng: Generator) -> Choices:
        q = self.q(self.network, observations)
        epsilon = now["epsilon"] ** POWERS[now["worker"] % len(POWERS)]
        return Choices(epsilon_greedy(q, epsilon, rng), q, q.max(1), epsilon)

    def learn(self, rollout: Rollout, now: Now, rng: Generator) -> tuple[NDArray, NDArray]:
        ahead = self.ahead(rollout, now, rng)
        targets = self.column((rollout.rewards + rollout.discounts * ahead) / self.unit)
        q, _ = self.outputs(flat(rollout.observations))
        self.minimise(q_loss(q, self.column(rollout.actions), targets), 1 / len(ahead), now)
        return ahead, rollout.worth

    def ahead(self, rollout: Rollout, now: Now, rng: Generator) -> NDArray:
        return self.next_q(rollout).max(2)

    def next_q(self, rollout: Rollout) -> NDArray:
        q = self.q(self.frozen, flat(rollout.next_observations))
        return q.reshape(*rollout.actions.shape, -1)

    def q(self, network: Network, observations: NDArray) -> NDArray:
        return self.unit * self.predict(network, observations)[0]

    def read(self, observations: NDArray) -> Reading:
        return Reading(self.q(self.network, observations), self.q(self.frozen, observations))


class AsyncSarsa(AsyncQ):
    """y = r + γ Q⁻(s′,a′), where a′ is the action that was taken next."""

    waits_for_action = True

    def ahead(self, rollout: Rollout, now: Now, rng: Generator) -> NDArray:
        assert rollout.next_actions is not None
        taken = np.column_stack([rollout.actions[:, 1:], rollout.next_actions])
        taken[:, :-1][rollout.stops[:, :-1]] = -1
        if (never := taken < 0).any():  # the episode stopped first, so one is drawn
            taken[never] = self.act(rollout.next_observations[never], now, rng).actions
        return np.take_along_axis(self.next_q(rollout), taken[..., None], 2)[..., 0]


class AsyncNStepQ(AsyncQ):
    """y = r + γ r′ + … + γⁿ max Q⁻(sₙ,·), as far as the rollout goes."""

    def ahead(self, rollout: Rollout, now: Now, rng: Generator) -> NDArray:
        return look_ahead(rollout, self.next_q(rollout).max(2))


class A3C(_Shared, PAAC):
    """PAAC's loss, from one environment at a time."""
