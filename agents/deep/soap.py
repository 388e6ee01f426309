"""SOAP (Vyas et al., 2024): Adam, along the principal axes of each layer's gradients.

A layer's inputs are far from independent, so Adam on single weights creeps along most directions.
"""

import math
from collections.abc import Iterable, Iterator
from typing import Any

import torch
from torch import Tensor

from .layout import Layer, Weights
from .network import TrainedNetwork

MOMENTUM, MEMORY, COVARIANCE_MEMORY = 0.9, 0.99, 0.98
RIDGE = 1e-6
MOST_UPDATES_UNTURNED = 128
"""The axes are found anew after 8 updates, after 16, and so on, and at last once in so many."""


class Axes:
    """Of one block of gradients: a basis along each of its sides."""

    def __init__(self, block: Tensor) -> None:
        self.bases = [torch.eye(side, device=block.device) for side in block.shape]
        self._covariances = [torch.zeros_like(basis) for basis in self.bases]

    @property
    def back(self) -> list[Tensor]:
        return [basis.T for basis in self.bases]

    def note(self, gradient: Tensor) -> None:
        for side, covariance in enumerate(self._covariances):
            rows = gradient.movedim(side, 0).flatten(1)
            covariance.addmm_(rows, rows.T, beta=COVARIANCE_MEMORY)

    def turn(self, mean: Tensor, square: Tensor) -> None:
        """Toward the principal axes. Adam's running means are carried over."""
        bases = list(map(_iterated, self._covariances, self.bases, strict=True))
        _carry(mean, square, list(map(torch.mm, self.back, bases, strict=True)))
        self.bases = bases


def _iterated(covariance: Tensor, basis: Tensor) -> Tensor:
    """After one round of power iteration. Not every GPU has a QR, and these are small."""
    stretched = covariance @ basis + RIDGE * covariance.trace() * basis
    return torch.linalg.qr(stretched.cpu()).Q.to(basis.device)


def _rotate(block: Tensor, rotations: Iterable[Tensor]) -> None:
    """Each product turns the first side and puts it last, so all end up where they were."""
    turned = block
    for rotation in rotations:
        turned = turned.view(len(rotation), -1).T @ rotation
    block.copy_(turned.view_as(block))


def _carry(mean: Tensor, square: Tensor, rotations: list[Tensor]) -> None:
    _rotate(mean, rotations)
    _rotate(square, map(torch.square, rotations))


class Soap(TrainedNetwork):
    """A run's arrays get Adam's means weight by weight, so a new one finds its axes afresh."""

    epsilon = 1e-6

    def __init__(self, layers: list[Layer], weights: Weights) -> None:
        super().__init__(layers, weights)
        self._turned = self._mean.clone(), self._square.clone()
        self._axes = [Axes(block) for block in self._blocks(self.flat)]
        self._age, self._next_turn = 0, 8

    def _optimise(self, gradient: Tensor, rate: float) -> None:
        self._weights.updates[0] += 1
        self._age += 1
        (mean, square), count = self._turned, int(self._weights.updates[0])
        if self._age % 2 == 0:
            for axes, block in self._by_layer(gradient):
                axes.note(block)
        if self._age == self._next_turn:
            self._next_turn += min(self._age, MOST_UPDATES_UNTURNED)
            for axes, *means in self._by_layer(mean, square):
                axes.turn(*means)

        for axes, block in self._by_layer(gradient):
            _rotate(block, axes.bases)
        mean.lerp_(gradient, 1 - MOMENTUM)
        square.lerp_(gradient.square_(), 1 - MEMORY)
        step = mean / square.sqrt().add_(self.epsilon)
        for axes, block in self._by_layer(step):
            _rotate(block, axes.back)
        self.flat.sub_(step, alpha=rate * math.sqrt(1 - MEMORY**count) / (1 - MOMENTUM**count))

    def write_back(self) -> None:
        plain = self._mean.copy_(self._turned[0]), self._square.copy_(self._turned[1])
        for axes, mean, square in self._by_layer(*plain):
            _carry(mean, square, axes.back)
        super().write_back()

    def _by_layer(self, *flats: Tensor) -> Iterator[tuple[Any, ...]]:
        return zip(self._axes, *map(self._blocks, flats), strict=True)

    def _blocks(self, flat: Tensor) -> Iterator[Tensor]:
        """Views of each layer's part of it, without the bias.

        Places and channels are separate sides, since two small bases cost far less than one large.
        """
        channels = 0
        for part, layer in zip(self._split(flat)[::2], self._layers, strict=True):
            if layer.stride:
                yield part.flatten(1, 2)
            else:
                yield part.unflatten(0, (-1, channels)) if channels else part
            channels = layer.shape[0] if layer.stride else 0
