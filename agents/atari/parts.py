"""What an Atari agent has learned, as NumPy arrays. Its buffer is too large to be among them."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from ...worlds.atari import Atari
from ...worlds.emulator import RAM_BYTES, Bytes, Size
from ..deep.layout import (
    MOMENTS,
    NATURE,
    Convolution,
    Layer,
    Singles,
    Weights,
    convolved,
    new_weights,
)
from ..deep.parts import Lessons, new_lessons
from ..method import Method
from .frames import STACK

BY_PARTS = 0.4


class Sketch(NamedTuple):
    """A recipe's frames and network."""

    size: Size
    convolutions: tuple[Convolution, ...]
    width: int


SKETCHES = {
    # 210×160 shrinks by whole numbers to 42×40, which saves a tenth of the emulator's time.
    "fast": Sketch((42, 40), ((32, 10, 8, 4), (32, 3, 3, 2)), 128),
    "nature": Sketch((84, 84), NATURE, 512),
    "paper": Sketch((84, 84), ((16, 8, 8, 4), (32, 4, 4, 2)), 256),  # Mnih et al., 2013
}


class Design(NamedTuple):
    """The shape of an agent on a game."""

    size: Size | None
    """Of a frame; None where the agent sees memory."""
    actions: int
    layers: list[Layer]
    """They end in an output for each action, and one more for V."""
    sees_motion: bool
    """Whether its input is the fast recipe's."""
    samples: bool
    """Whether the actions' outputs are a policy's preferences, and not Q."""
    averages: bool
    """Whether it is played by `steady`."""

    @property
    def frame_bytes(self) -> int:
        return math.prod(self.size) if self.size else RAM_BYTES


class AtariParts(NamedTuple):
    weights: Weights
    steady: Singles
    """A slower copy of the weights: a target network, or the fast recipe's average."""
    background: Bytes
    """How the screen usually looks."""
    lessons: Lessons


def design_of(world: Atari, method: Method, settings: Mapping[str, Any]) -> Design:
    preset, actions = settings.get("preset", "fast"), len(world.actions)
    (size, convolutions, width), fast = SKETCHES[preset], preset == "fast"
    layers, inputs = convolved((STACK, *size), convolutions)
    if world.observation == "ram":
        size, layers, inputs = None, [Layer((256, STACK * RAM_BYTES))], 256
    if fast:
        moments = MOMENTS * convolutions[-1][0] * bool(size)
        head = joystick_head(world.actions, dueling=not method.samples)
        layers.append(Layer((width, inputs + moments), normalised=True, locates=bool(size)))
        layers += [Layer((width, width), normalised=True), Layer((len(head), width), mixing=head)]
    else:
        layers += [Layer((width, inputs)), Layer((actions + 1, width))]
    averages = fast and method.name in ("dqn", "paac")
    return Design(size, actions, layers, fast, method.samples, averages)


def joystick_head(actions: tuple[str, ...], dueling: bool) -> Singles:
    """Makes the outputs of a unit for each action, one for each part of an action, and one for V.

    What is learned of `left-fire` is thus partly learned of `left`, and of `right-fire`.
    """
    left, right, up, down, fire = (
        np.array([part in action.split("-") for action in actions])
        for part in ("left", "right", "up", "down", "fire")
    )
    parts = np.array([left, right, ~(left | right), up, down, ~(up | down), fire, ~fire])
    head = np.vstack([(1 - BY_PARTS) * np.eye(len(actions)), BY_PARTS * parts])
    head = np.pad(head - head.mean(1, keepdims=True), (0, 1))
    head[-1, 0 if dueling else -1 :] = 1  # dueling: Q = V + A − mean A (Wang et al., 2016)
    return head.astype(np.float32)


def playing_weights(parts: AtariParts, design: Design) -> Singles:
    return parts.steady if design.averages else parts.weights.online


def new_atari_parts(design: Design, rng: Generator) -> AtariParts:
    weights = new_weights(design.layers, rng)
    background = np.zeros(design.frame_bytes, np.uint8)
    return AtariParts(weights, weights.online.copy(), background, new_lessons())
