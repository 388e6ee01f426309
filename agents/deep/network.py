"""A network in torch, whose weights are views of one flat array."""

import math
from collections.abc import Iterator
from contextlib import contextmanager

import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import conv2d, linear, relu
from torch.optim.adam import adam

from .layout import Layer, Singles, Weights

FEWEST_WEIGHTS_FOR_A_GPU = 500_000
"""For a smaller network, getting each step to a GPU and back takes longer than the step."""
LARGEST_LOSS = 1e14
"""Not far past this, Adam's squares would overflow."""


@contextmanager
def small_steps() -> Iterator[None]:
    """One thread is the quickest at these sizes, and gives the same sums every time."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)  # Adam's memory of an unused weight fades into slow numbers
    try:
        yield
    finally:
        torch.set_flush_denormal(False)
        torch.set_num_threads(threads)


def device_for(weights: int) -> torch.device:
    found = torch.accelerator.current_accelerator(check_available=True)
    return found if found and weights >= FEWEST_WEIGHTS_FOR_A_GPU else torch.device("cpu")


class Network:
    def __init__(self, layers: list[Layer], weights: Singles) -> None:
        self.device, self._layers = device_for(len(weights)), layers
        self._homes: list[tuple[Singles, Tensor]] = []
        self.flat = self._adopt(weights)
        self._views = self._split(self.flat)

    def __call__(self, inputs: Singles) -> Tensor:
        return linear(self.hidden(inputs), *self._views[-2:])

    def hidden(self, inputs: Singles) -> Tensor:
        """What the last layer sees: the features that the network has made for itself."""
        x = self.tensor(inputs)
        for n, (_, stride) in enumerate(self._layers[:-1]):
            weight, bias = self._views[2 * n : 2 * n + 2]
            x = relu(
                conv2d(x, weight, bias, stride) if stride else linear(x.flatten(1), weight, bias)
            )
        return x

    def tensor(self, array: NDArray) -> Tensor:
        return torch.from_numpy(array).to(self.device)

    def write_back(self) -> None:
        """On the CPU the arrays and the tensors are one memory, and there is nothing to do."""
        for array, tensor in self._homes if self.device.type != "cpu" else ():
            array[:] = tensor.cpu().numpy()

    def _adopt(self, array: Singles) -> Tensor:
        self._homes.append((array, self.tensor(array)))
        return self._homes[-1][1]

    def _split(self, flat: Tensor) -> list[Tensor]:
        shapes = [each for shape, _ in self._layers for each in (shape, shape[:1])]
        parts = flat.split([math.prod(shape) for shape in shapes])
        return [part.view(shape) for part, shape in zip(parts, shapes, strict=True)]


class TrainedNetwork(Network):
    def __init__(self, layers: list[Layer], weights: Weights) -> None:
        super().__init__(layers, weights.online)
        self._mean, self._square, self._updates = ([self._adopt(each)] for each in weights[1:])
        self._views = [view.detach().requires_grad_() for view in self._views]

    def descend(self, loss: Tensor, rate: float) -> None:
        """One step of Adam down a loss."""
        if not abs(loss.item()) < LARGEST_LOSS:
            raise OverflowError
        gradients = torch.autograd.grad(loss, self._views)
        gradient = torch.cat([each.flatten() for each in gradients])
        adam(
            params=[self.flat],
            grads=[gradient],
            exp_avgs=self._mean,
            exp_avg_sqs=self._square,
            max_exp_avg_sqs=[],
            state_steps=self._updates,
            fused=True,
            amsgrad=False,
            beta1=0.9,
            beta2=0.999,
            lr=rate,
            weight_decay=0.0,
            eps=1e-8,
            maximize=False,
        )
