"""A network's shape and its first weights. These need no torch, so a server can hold them."""

import math
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

Singles = NDArray[np.float32]

Convolution = tuple[int, int, int, int]
"""Its filters, their height and width, and its stride."""

NATURE = (32, 8, 8, 4), (64, 4, 4, 2), (64, 3, 3, 1)
"""Those of Mnih et al., 2015."""
SMALL = ((8, 3, 3, 1),)
SMALLEST_SIDE_FOR_NATURE = 36
MOMENTS = 3


class Layer(NamedTuple):
    shape: tuple[int, ...]
    """Outputs; for a convolution, the kernel's height and width; and inputs."""
    stride: int = 0
    """Only a convolution has one."""
    normalised: bool = False
    mixing: Singles | None = None
    """Only a last layer has one: a fixed matrix that makes the outputs of its units."""
    locates: bool = False
    """Whether, after convolutions, it is also told how much there is of each feature, and where."""


class Weights(NamedTuple):
    """All of a network's numbers in one row, and what Adam remembers of each."""

    online: Singles
    mean: Singles
    square: Singles
    updates: Singles
    """One number."""


def layers_for(inputs: tuple[int, ...], width: int, outputs: int) -> list[Layer]:
    """Two hidden layers for a vector; convolutions and then one for a picture."""
    layers, count = [Layer((width, inputs[0]))], width
    if len(inputs) == 3:
        large = min(inputs[1:]) >= SMALLEST_SIDE_FOR_NATURE
        layers, count = convolved(inputs, NATURE if large else SMALL)
    return [*layers, Layer((width, count)), Layer((outputs, width))]


def convolved(
    picture: tuple[int, ...], convolutions: tuple[Convolution, ...]
) -> tuple[list[Layer], int]:
    """The layers, and how many numbers come out of them."""
    (channels, *sides), layers = picture, []
    for made, *kernel, stride in convolutions:
        window = list(map(min, kernel, sides, strict=False))
        layers.append(Layer((made, *window, channels), stride))
        channels = made
        sides = [(side - n) // stride + 1 for side, n in zip(sides, window, strict=True)]
    return layers, channels * math.prod(sides)


def new_weights(layers: list[Layer], rng: Generator, active_inputs: float = math.inf) -> Weights:
    """He's initialisation. The last layer is zero, so that a new network prefers nothing."""
    parts = []
    for n, (shape, *_) in enumerate(layers):
        fan_in = math.prod(shape[1:]) if n else min(math.prod(shape[1:]), active_inputs)
        spread = math.sqrt(2 / fan_in) if n < len(layers) - 1 else 0.0
        parts += [spread * rng.standard_normal(math.prod(shape)), np.zeros(shape[0])]
    online = np.concatenate(parts, dtype=np.float32)
    return Weights(online, np.zeros_like(online), np.zeros_like(online), np.zeros(1, np.float32))
