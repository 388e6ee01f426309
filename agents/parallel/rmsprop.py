"""RMSProp on weights that other processes may be changing too, with no lock (Niu et al., 2011)."""

from torch import Tensor

from ..deep.layout import Layer, Weights
from ..deep.network import TrainedNetwork

DECAY = 0.99


class SharedRmsProp(TrainedNetwork):
    """It acts and takes its gradients with a copy, which is renewed after each of its updates."""

    epsilon = 1e-6
    anywhere = False

    def __init__(self, layers: list[Layer], weights: Weights) -> None:
        super().__init__(layers, weights._replace(online=weights.online.copy()))
        self.shared = self._adopt(weights.online)

    def catch_up(self) -> None:
        super().catch_up()
        self.flat.copy_(self.shared)

    def _optimise(self, gradient: Tensor, rate: float) -> None:
        self._square.mul_(DECAY).addcmul_(gradient, gradient, value=1 - DECAY)
        self.shared.addcdiv_(gradient, self._square.add(self.epsilon).sqrt_(), value=-rate)
        self.flat.copy_(self.shared)


class PaperRmsProp(SharedRmsProp):
    """PAAC's, which has its weights to itself."""

    epsilon = 0.1
    anywhere = True
