"""What an Atari agent has learned, as NumPy arrays. Its buffer is too large to be among them."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from ...worlds.atari import Atari
from ...worlds.emulator import RAM_BYTES
from ..deep.layout import NATURE, Layer, Singles, Weights, convolved, new_weights
from ..deep.parts import Lessons, new_lessons
from .frames import STACK

QUICK = (16, 6, 3), (32, 3, 2)


class Design(NamedTuple):
    """A preset's shape."""

    side: int
    """Of a frame; 0 where the agent sees memory."""
    games: int
    """How many are played at once."""
    layers: list[Layer]

    @property
    def frame_bytes(self) -> int:
        return self.side**2 or RAM_BYTES


class AtariParts(NamedTuple):
    weights: Weights
    steady: Singles
    """A slower copy of the weights: the paper's target network, or the fast recipe's average."""
    background: Singles
    """The mean frame of the warm-up."""
    lessons: Lessons
    seconds: NDArray[np.float64]
    """One number: how long it has trained."""


def design_of(world: Atari, settings: Mapping[str, Any]) -> Design:
    fast, pixels = settings["preset"] == "fast", world.observation == "pixels"
    side, games, convolutions, width = (42, 16, QUICK, 128) if fast else (84, 4, NATURE, 512)
    layers, inputs = [Layer((256, STACK * RAM_BYTES))], 256
    if pixels:
        layers, inputs = convolved((STACK, side, side), convolutions)
    layers += [Layer((width, inputs), normalised=fast), Layer((len(world.actions) + 1, width))]
    return Design(side * pixels, games, layers)


def new_atari_parts(design: Design, rng: Generator) -> AtariParts:
    weights = new_weights(design.layers, rng)
    background = np.zeros(design.frame_bytes, np.float32)
    return AtariParts(weights, weights.online.copy(), background, new_lessons(), np.zeros(1))
