"""What the parallel methods share: one network, with an output for each action and one for V."""

from collections.abc import Mapping
from typing import Any, Protocol

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from ..deep.agent import Now
from ..deep.layout import Layer, Singles, Weights
from ..deep.network import Network, Sparse, TrainedNetwork
from .parts import Team


class Inputs(Protocol):
    def encode(self, observations: NDArray) -> Singles | Sparse: ...

    def mask(self, observations: NDArray) -> Singles: ...


class ParallelAgent:
    waits_for_action = False

    def __init__(
        self, team: Team, layers: list[Layer], inputs: Inputs, settings: Mapping[str, Any]
    ) -> None:
        self.network = self.network_of(layers, team.weights, settings)
        self.inputs, self.unit = inputs, float(team.unit[0])

    def network_of(
        self, layers: list[Layer], weights: Weights, settings: Mapping[str, Any]
    ) -> TrainedNetwork:
        raise NotImplementedError

    def predict(self, network: Network, observations: NDArray) -> tuple[NDArray, NDArray]:
        """The actions' outputs and the last one, in units, with no gradient."""
        outputs = network.predict(self.inputs.encode(observations))
        return outputs[:, :-1] + self.inputs.mask(observations), outputs[:, -1]

    def outputs(self, observations: NDArray) -> tuple[Tensor, Tensor]:
        """The same, to be trained."""
        outputs = self.network(self.inputs.encode(observations))
        return outputs[:, :-1] + self.network.tensor(self.inputs.mask(observations)), outputs[:, -1]

    def column(self, array: NDArray) -> Tensor:
        kind = np.float32 if array.dtype.kind == "f" else np.int64
        return self.network.tensor(array.astype(kind).ravel())

    def minimise(self, losses: Tensor, share: float, now: Now) -> None:
        """One step down this share of their sum."""
        if not torch.isfinite(losses).all():
            raise OverflowError
        self.network.descend(
            losses, np.full(len(losses), share), now["alpha"], now["gradient_clip"]
        )

    def write_back(self) -> None:
        self.network.write_back()
