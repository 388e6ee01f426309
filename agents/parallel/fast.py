"""PAAC as it learns a game soonest on two CPU cores. None of it knows a particular game."""

from collections.abc import Mapping
from typing import Any

from numpy.random import Generator
from numpy.typing import NDArray

from ..deep.agent import Now
from ..deep.layout import Layer, Weights
from ..deep.network import Network, TrainedNetwork
from ..deep.soap import Soap
from .agent import Inputs
from .paac import PAAC
from .parts import Team
from .rollout import Rollout

AVERAGING = 0.02
"""The average is shown and scored. The games that it learns from are the network's own."""


class FastPAAC(PAAC):
    value_weight = 1.0
    waits_for_action = True  # so that it learns while the emulator plays that action

    def __init__(
        self, team: Team, layers: list[Layer], inputs: Inputs, settings: Mapping[str, Any]
    ) -> None:
        super().__init__(team, layers, inputs, settings)
        self.average = Network(layers, team.frozen)

    def network_of(
        self, layers: list[Layer], weights: Weights, settings: Mapping[str, Any]
    ) -> TrainedNetwork:
        return Soap(layers, weights)

    def learn(self, rollout: Rollout, now: Now, rng: Generator) -> tuple[NDArray, NDArray]:
        terms = super().learn(rollout, now, rng)
        self.average.flat.lerp_(self.network.flat, AVERAGING)
        return terms

    def write_back(self) -> None:
        super().write_back()
        self.average.write_back()
