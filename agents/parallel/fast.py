"""PAAC as it learns a game soonest on two CPU cores. None of it knows a particular game."""

from collections.abc import Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

from numpy.typing import NDArray

from ..deep.agent import Now
from ..deep.layout import Layer, Weights
from ..deep.network import Network, TrainedNetwork, small_steps
from ..deep.soap import Soap
from .agent import Inputs
from .paac import PAAC
from .parts import Team

AVERAGING = 0.02
"""The average is shown and scored. The games that it learns from are not played by it."""


class FastPAAC(PAAC):
    """Each update is worked out on another thread, while a copy plays the next rollout.

    Otherwise a core would idle through it. The price is that the copy is always one update behind.
    """

    value_weight = 1.0
    waits_for_action = True  # which brings the last states' values with it

    def __init__(
        self, team: Team, layers: list[Layer], inputs: Inputs, settings: Mapping[str, Any]
    ) -> None:
        super().__init__(team, layers, inputs, settings)
        self.average = Network(layers, team.frozen)
        self._copy = Network(layers, team.weights.online.copy())
        self._thread, self._under_way = ThreadPoolExecutor(1), list[Future[None]]()

    @property
    def actor(self) -> Network:
        return self._copy

    def network_of(
        self, layers: list[Layer], weights: Weights, settings: Mapping[str, Any]
    ) -> TrainedNetwork:
        return Soap(layers, weights)

    def update(self, observations: NDArray, actions: NDArray, returns: NDArray, now: Now) -> None:
        self._finish_update()
        self._copy.flat.copy_(self.network.flat)
        rollout = observations.copy(), actions.copy(), returns
        self._under_way.append(self._thread.submit(self._update_and_average, *rollout, now))

    def _update_and_average(
        self, observations: NDArray, actions: NDArray, returns: NDArray, now: Now
    ) -> None:
        with small_steps():
            super().update(observations, actions, returns, now)
            self.average.flat.lerp_(self.network.flat, AVERAGING)

    def _finish_update(self) -> None:
        if self._under_way:
            self._under_way.pop().result()

    def write_back(self) -> None:
        self._finish_update()
        super().write_back()
        self.average.write_back()
