"""A network's shape and its first weights. These need no torch, so a server can hold them."""

import math
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

Singles = NDArray[np.float32]

NATURE = (32, 8, 4), (64, 4, 2), (64, 3, 1)
"""Channels, kernel and stride of the convolutions of Mnih et al., 2015."""
SMALL = ((8, 3, 1),)
SMALLEST_SIDE_FOR_NATURE = 36


class Layer(NamedTuple):
    shape: tuple[int, ...]
    """Outputs, then inputs and, for a convolution, the kernel's height and width."""
    stride: int = 0
    """Only a convolution has one."""


class Weights(NamedTuple):
    """All of a network's numbers in one row, and what Adam remembers of each."""

    online: Singles
    mean: Singles
    square: Singles
    updates: Singles
    """One number."""


def layers_for(inputs: tuple[int, ...], width: int, outputs: int) -> list[Layer]:
    """Two hidden layers for a vector; convolutions and then one for a picture."""
    layers = []
    if len(inputs) == 3:
        channels, *sides = inputs
        for made, kernel, stride in NATURE if min(sides) >= SMALLEST_SIDE_FOR_NATURE else SMALL:
            window = [min(kernel, side) for side in sides]
            layers.append(Layer((made, channels, *window), stride))
            channels = made
            sides = [(side - n) // stride + 1 for side, n in zip(sides, window, strict=True)]
        inputs = (channels, *sides)
    layers.append(Layer((width, math.prod(inputs))))
    layers += [Layer((width, width))] * (len(inputs) == 1)
    return [*layers, Layer((outputs, width))]


def new_weights(layers: list[Layer], rng: Generator, active_inputs: int) -> Weights:
    """He's initialisation. The last layer is zero, so that a new network prefers nothing."""
    parts = []
    for n, (shape, _) in enumerate(layers):
        fan_in = math.prod(shape[1:]) if n else min(math.prod(shape[1:]), active_inputs)
        spread = math.sqrt(2 / fan_in) if n < len(layers) - 1 else 0.0
        parts += [spread * rng.standard_normal(math.prod(shape)), np.zeros(shape[0])]
    online = np.concatenate(parts, dtype=np.float32)
    return Weights(online, np.zeros_like(online), np.zeros_like(online), np.zeros(1, np.float32))
