"""A network in torch, whose weights are views of one flat array."""

import math
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from functools import cache
from typing import Protocol

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import conv2d, layer_norm

from ...worlds.errors import InputError
from ..adam import MEMORY, MOMENTUM, adam_step, warmed
from ..compiled import interpreted
from ..rmsprop import DECAY, FLOOR, centred_rmsprop_step
from .allocator import keep_freed_memory
from .layout import Layer, Singles, Weights

Filters = tuple[Tensor, Tensor, int]
"""A convolution's weight, bias and stride."""

LARGE = 500_000
"""Weights. With fewer, handing a step to a GPU or to more threads takes longer than the step."""
CPU = torch.device("cpu")
FEW_PRODUCTS = 2**18
STEEPEST = 1e6
"""Not far past this, Adam's squares would overflow."""


@contextmanager
def small_steps(weights: int = 0) -> Iterator[None]:
    """One thread is the quickest for a small network, and gives the same sums every time."""
    keep_freed_memory()
    torch.set_flush_denormal(True)  # Adam's memory of an unused weight fades into slow numbers
    try:
        with nullcontext() if weights >= LARGE else one_thread():
            yield
    finally:
        torch.set_flush_denormal(False)


@contextmanager
def one_thread() -> Iterator[None]:
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)


def device_for(weights: int) -> torch.device:
    """A large network goes to a GPU if there is one. `BELLMAP_DEVICE` decides for any size."""
    asked = os.environ.get("BELLMAP_DEVICE", "")
    if asked == "cpu" or (not asked and weights < LARGE):
        return CPU
    found = torch.accelerator.current_accelerator(check_available=True)
    if asked and not (found and found.type == asked):
        usable = f"cpu or {found.type}" if found else "only cpu"
        raise InputError(f"BELLMAP_DEVICE is {asked!r}, but torch can use {usable} here")
    return found or CPU


def duel[Outputs: (Tensor, NDArray)](outputs: Outputs) -> Outputs:
    """Makes Q of advantages and of V, which is the last column (Wang et al., 2016)."""
    return outputs[:, -1:] + outputs - outputs[:, :-1].mean(1)[:, None]  # pyright: ignore


def _flattened(maps: Tensor, located: bool) -> Tensor:
    by_place = maps.permute(0, 2, 3, 1).flatten(1, 2)
    if located:
        by_place = _with_moments(*maps.shape[2:], maps.device) @ by_place
    return by_place.flatten(1)


@cache
def _with_moments(height: int, width: int, device: torch.device) -> Tensor:
    """Keeps a feature's map, and adds its sums: plain, and weighted by row and by column.

    A thing's position is then a number, so what is learned of one place carries to the next.
    """
    with torch.inference_mode(False):
        down, across = torch.linspace(-3, 3, height), torch.linspace(-3, 3, width)
        places = torch.cartesian_prod(down, across).T
        rows = torch.eye(height * width), torch.ones(height * width), places
        return torch.vstack(rows).to(device)


class Sparse(Protocol):
    """Pictures that can work out their own convolutions, on the CPU. The channels come last."""

    def whole(self) -> Singles: ...

    def convolved(self, layers: Sequence[Filters]) -> Tensor: ...


class Network:
    anywhere = True
    """False for one that must stay on the CPU, as where other processes share its weights."""

    def __init__(self, layers: list[Layer], weights: Singles) -> None:
        self.device, self._layers = device_for(len(weights)) if self.anywhere else CPU, layers
        self._homes: list[tuple[Singles, Tensor]] = []
        self.flat = self._adopt(weights)
        self._views = self._split(self.flat)
        plain = self.device == CPU and not any(layer.stride or layer.normalised for layer in layers)
        self._arrays = [view.numpy() for view in self._views] if plain else []
        largest = max(math.prod(layer.shape) for layer in layers)
        self._most_by_hand = FEW_PRODUCTS // largest if plain else -1
        self._mixing = None if (mixing := layers[-1].mixing) is None else self.tensor(mixing)

    def __call__(self, inputs: Singles | Tensor | Sparse) -> Tensor:
        weight, bias = self._views[-2:]
        units = torch.addmm(bias, self.hidden(inputs), weight)
        return units if self._mixing is None else units @ self._mixing

    def hidden(self, inputs: Singles | Tensor | Sparse) -> Tensor:
        """What the last layer sees: the features that the network has made for itself."""
        x, done = self._take_in(inputs)
        for n, (_, stride, normalised, _, locates) in enumerate(self._layers[done:-1], done):
            weight, bias = self._views[2 * n : 2 * n + 2]
            if stride:  # channels lie last in memory, which makes small convolutions far quicker
                x = conv2d(x, weight.permute(0, 3, 1, 2), bias, stride)
            else:
                x = torch.addmm(bias, _flattened(x, locates) if x.ndim == 4 else x, weight)
            x = (layer_norm(x, x.shape[1:]) if normalised else x).relu_()
        return x

    def predict(self, inputs: Singles | Sparse) -> Singles:
        """The outputs, with no gradient. A few sums take less time than calling torch does."""
        if isinstance(inputs, np.ndarray) and len(inputs) <= self._most_by_hand:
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
        for array, tensor in self._homes if self.device != CPU else ():
            array[:] = tensor.cpu().numpy()

    def catch_up(self) -> None:
        """The other way: with what something else has written to its arrays."""
        for array, tensor in self._homes if self.device != CPU else ():
            tensor.copy_(torch.from_numpy(array))

    def _take_in(self, inputs: Singles | Tensor | Sparse) -> tuple[Tensor, int]:
        """As a tensor, and how many layers it has been through on the way."""
        if isinstance(inputs, Tensor):
            return inputs, 0
        if isinstance(inputs, np.ndarray):
            return self.tensor(inputs), 0
        if self.device != CPU:
            return self.tensor(inputs.whole()).permute(0, 3, 1, 2), 0
        strides = [layer.stride for layer in self._layers if layer.stride]
        layers = list(zip(self._views[::2], self._views[1::2], strides, strict=False))
        return inputs.convolved(layers).permute(0, 3, 1, 2), len(layers)

    def _adopt(self, array: Singles) -> Tensor:
        self._homes.append((array, self.tensor(array)))
        return self._homes[-1][1]

    def _split(self, flat: Tensor) -> list[Tensor]:
        shapes = []
        for shape, stride, *_ in self._layers:
            # A matrix lies as inputs × outputs, ready to multiply.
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

    def descend(
        self, outputs: Tensor, slopes: NDArray, rate: float, longest: float = math.inf
    ) -> None:
        """One step down a loss, given its slope in each of these outputs."""
        if not np.abs(slopes).max() < STEEPEST:
            raise OverflowError
        along = self.tensor(slopes.astype(np.float32, copy=False))
        gradients = torch.autograd.grad(outputs, self._views, along)
        gradient = torch.cat([each.flatten() for each in gradients])
        if longest < math.inf and (length := float(gradient.dot(gradient)) ** 0.5) > longest:
            gradient *= longest / length
        self._optimise(gradient, rate)

    def _optimise(self, gradient: Tensor, rate: float) -> None:
        """At these sizes, torch.optim's upkeep takes far longer than its sums."""
        online, mean, square, updates = self._weights
        updates += 1
        rate = -interpreted(warmed)(rate, int(updates[0]))
        if self.device == CPU:
            return adam_step(online, gradient.numpy(), mean, square, rate, self.epsilon)
        self._mean.lerp_(gradient, 1 - MOMENTUM)
        self._square.lerp_(gradient.square_(), 1 - MEMORY)
        self.flat.addcdiv_(self._mean, self._square.sqrt().add_(self.epsilon), value=rate)


class SteadyAdam(TrainedNetwork):
    epsilon = 1e-5


class RmsPropNetwork(TrainedNetwork):
    """With the optimiser of the 2015 paper. torch's RMSprop adds ε outside the root instead."""

    def _optimise(self, gradient: Tensor, rate: float) -> None:
        self._weights.updates[0] += 1
        if self.device == CPU:
            return centred_rmsprop_step(*self._weights[:3], gradient.numpy(), rate)
        mean, square = self._mean.lerp_(gradient, 1 - DECAY), self._square
        square.mul_(DECAY).addcmul_(gradient, gradient, value=1 - DECAY)
        spread = torch.addcmul(square, mean, mean, value=-1).add_(FLOOR).sqrt_()
        self.flat.addcdiv_(gradient, spread, value=-rate)
