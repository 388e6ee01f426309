"""SOAP (Vyas et al., 2024): Adam, along the principal axes of each layer's gradients.

A layer's inputs are far from independent, so Adam on single weights creeps along most directions.
"""

import math
from collections.abc import Iterator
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
    """Of one matrix's gradients: a basis for their columns, and one for their rows."""

    def __init__(self, matrix: Tensor) -> None:
        self.left, self.right = (torch.eye(side, device=matrix.device) for side in matrix.shape)
        self._columns, self._rows = torch.zeros_like(self.left), torch.zeros_like(self.right)

    def note(self, gradient: Tensor) -> None:
        self._columns.addmm_(gradient, gradient.T, beta=COVARIANCE_MEMORY)
        self._rows.addmm_(gradient.T, gradient, beta=COVARIANCE_MEMORY)

    def turn(self, mean: Tensor, square: Tensor) -> None:
        """Toward the principal axes. Adam's running means are carried over."""
        left, right = _iterated(self._columns, self.left), _iterated(self._rows, self.right)
        _carry(mean, square, left.T @ self.left, self.right.T @ right)
        self.left, self.right = left, right


def _iterated(covariance: Tensor, basis: Tensor) -> Tensor:
    """After one round of power iteration."""
    return torch.linalg.qr(covariance @ basis + RIDGE * covariance.trace() * basis).Q


def _rotate(matrix: Tensor, before: Tensor, after: Tensor) -> None:
    torch.mm(before @ matrix, after, out=matrix)


def _carry(mean: Tensor, square: Tensor, before: Tensor, after: Tensor) -> None:
    _rotate(mean, before, after)
    _rotate(square, before.square(), after.square())


class Soap(TrainedNetwork):
    """A run's arrays get Adam's means weight by weight, so a new one finds its axes afresh."""

    epsilon = 1e-6

    def __init__(self, layers: list[Layer], weights: Weights) -> None:
        super().__init__(layers, weights)
        self._turned = self._mean.clone(), self._square.clone()
        self._axes = [Axes(matrix) for matrix in self._matrices(self.flat)]
        self._age, self._next_turn = 0, 8

    def _optimise(self, gradient: Tensor, rate: float) -> None:
        self._weights.updates[0] += 1
        self._age += 1
        if turns := self._age == self._next_turn:
            self._next_turn += min(self._age, MOST_UPDATES_UNTURNED)
        (mean, square), count = self._turned, int(self._weights.updates[0])
        for axes, matrix, *means in self._by_layer(gradient, mean, square):
            if self._age % 2 == 0:
                axes.note(matrix)
            if turns:
                axes.turn(*means)
            _rotate(matrix, axes.left.T, axes.right)
        mean.lerp_(gradient, 1 - MOMENTUM)
        square.lerp_(gradient.square_(), 1 - MEMORY)
        step = mean / square.sqrt().add_(self.epsilon)
        for axes, matrix in self._by_layer(step):
            _rotate(matrix, axes.left, axes.right.T)
        self.flat.sub_(step, alpha=rate * math.sqrt(1 - MEMORY**count) / (1 - MOMENTUM**count))

    def write_back(self) -> None:
        plain = self._mean.copy_(self._turned[0]), self._square.copy_(self._turned[1])
        for axes, mean, square in self._by_layer(*plain):
            _carry(mean, square, axes.left, axes.right.T)
        super().write_back()

    def _by_layer(self, *flats: Tensor) -> Iterator[tuple[Any, ...]]:
        return zip(self._axes, *map(self._matrices, flats), strict=True)

    def _matrices(self, flat: Tensor) -> list[Tensor]:
        """Views of each layer's part of it, without the bias."""
        return [part.flatten(1) for part in self._split(flat)[::2]]
