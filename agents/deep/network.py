"""A network in torch, whose weights are views of one flat array."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import conv2d, layer_norm

from ..adam import MEMORY, MOMENTUM, adam_step, warmed
from ..compiled import interpreted
from .layout import Layer, Singles, Weights

Outputs = TypeVar("Outputs", Tensor, NDArray)

LARGE = 500_000
"""Weights. With fewer, handing a step to a GPU or to more threads takes longer than the step."""
FEW_PRODUCTS = 2**18
STEEPEST = 1e6
"""Not far past this, Adam's squares would overflow."""


@contextmanager
def small_steps(weights: int = 0) -> Iterator[None]:
    """One thread is the quickest for a small network, and gives the same sums every time."""
    threads = torch.get_num_threads()
    torch.set_num_threads(threads if weights >= LARGE else 1)
    torch.set_flush_denormal(True)  # Adam's memory of an unused weight fades into slow numbers
    try:
        yield
    finally:
        torch.set_flush_denormal(False)
        torch.set_num_threads(threads)


def device_for(weights: int) -> torch.device:
    found = torch.accelerator.current_accelerator(check_available=True)
    return found if found and weights >= LARGE else torch.device("cpu")


def duel(outputs: Outputs) -> Outputs:
    """Makes Q of advantages and of V, which is the last column (Wang et al., 2016)."""
    return outputs[:, -1:] + outputs - outputs[:, :-1].mean(1)[:, None]  # pyright: ignore


class Network:
    def __init__(self, layers: list[Layer], weights: Singles) -> None:
        self.device, self._layers = device_for(len(weights)), layers
        self._homes: list[tuple[Singles, Tensor]] = []
        self.flat = self._adopt(weights)
        self._views = self._split(self.flat)
        plain = self.device.type == "cpu" and not any(
            layer.stride or layer.normalised for layer in layers
        )
        self._arrays = [view.numpy() for view in self._views] if plain else []
        self._largest = max(math.prod(layer.shape) for layer in layers)

    def __call__(self, inputs: Singles | Tensor) -> Tensor:
        weight, bias = self._views[-2:]
        return torch.addmm(bias, self.hidden(inputs), weight)

    def hidden(self, inputs: Singles | Tensor) -> Tensor:
        """What the last layer sees: the features that the network has made for itself."""
        x = inputs if isinstance(inputs, Tensor) else self.tensor(inputs)
        for n, (_, stride, normalised) in enumerate(self._layers[:-1]):
            weight, bias = self._views[2 * n : 2 * n + 2]
            if stride:  # channels lie last in memory, which makes small convolutions far quicker
                x = conv2d(x, weight.permute(0, 3, 1, 2), bias, stride)
            else:
                x = torch.addmm(
                    bias, x.permute(0, 2, 3, 1).flatten(1) if x.ndim == 4 else x, weight
                )
            x = (layer_norm(x, x.shape[1:]) if normalised else x).relu_()
        return x

    def predict(self, inputs: Singles) -> Singles:
        """The outputs, with no gradient. A few sums take less time than calling torch does."""
        if self._arrays and len(inputs) * self._largest <= FEW_PRODUCTS:
            *hidden, (weight, bias) = zip(self._arrays[::2], self._arrays[1::2], strict=True)
            for inner, offset in hidden:
                inputs = np.maximum(inputs @ inner + offset, 0)
            return inputs @ weight + bias
        with torch.inference_mode():
            return self(inputs).cpu().numpy()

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
        shapes = []
        for (
            shape,
            stride,
            _,
        ) in self._layers:  # a matrix lies as inputs × outputs, ready to multiply
            shapes += [shape if stride else shape[::-1], shape[:1]]
        parts = flat.split([math.prod(shape) for shape in shapes])
        return [part.view(shape) for part, shape in zip(parts, shapes, strict=True)]


class TrainedNetwork(Network):
    epsilon = 1e-9

    def __init__(self, layers: list[Layer], weights: Weights) -> None:
        super().__init__(layers, weights.online)
        self._mean, self._square = self._adopt(weights.mean), self._adopt(weights.square)
        self._weights = weights
        self._views = [view.detach().requires_grad_() for view in self._views]

    def descend(self, outputs: Tensor, slopes: NDArray, rate: float) -> None:
        """One step down a loss, given its slope in each of these outputs."""
        if not np.abs(slopes).max() < STEEPEST:
            raise OverflowError
        along = self.tensor(slopes.astype(np.float32, copy=False))
        gradients = torch.autograd.grad(outputs, self._views, along)
        self._optimise(gradients, rate)

    def _optimise(self, gradients: Sequence[Tensor], rate: float) -> None:
        """At these sizes, torch.optim's upkeep takes far longer than its sums."""
        online, mean, square, updates = self._weights
        updates += 1
        rate = -interpreted(warmed)(rate, int(updates[0]))
        if self.device.type == "cpu":
            gradient = np.concatenate([each.numpy() for each in gradients], axis=None)
            return adam_step(online, gradient, mean, square, rate, self.epsilon)
        gradient = torch.cat([each.flatten() for each in gradients])
        self._mean.lerp_(gradient, 1 - MOMENTUM)
        self._square.lerp_(gradient.square_(), 1 - MEMORY)
        self.flat.addcdiv_(self._mean, self._square.sqrt().add_(self.epsilon), value=rate)


class RmsPropNetwork(TrainedNetwork):
    """With the optimiser of the 2015 paper. torch's RMSprop adds ε outside the root instead."""

    def _optimise(self, gradients: Sequence[Tensor], rate: float) -> None:
        self._weights.updates[0] += 1
        parts = (self._split(each) for each in (self.flat, self._mean, self._square))
        for gradient, weight, mean, square in zip(gradients, *parts, strict=True):
            mean.lerp_(gradient, 0.05)
            square.mul_(0.95).addcmul_(gradient, gradient, value=0.05)
            # The paper's ε of 0.01 is for a sum over 32 samples, and this gradient is their mean.
            spread = torch.addcmul(square, mean, mean, value=-1).add_(0.01 / 32**2).sqrt_()
            weight.addcdiv_(gradient, spread, value=-rate)
