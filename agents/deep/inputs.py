"""Turns observations into a network's input: one-hot, coordinates, a vector or pixels."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...worlds.errors import InputError
from ...worlds.simulated import STEP_LIMIT, Simulated
from ...worlds.world import World
from ..features import features_of
from .layout import Singles

MOST_STATES = 10_000
MOST_ONE_HOT = 2_500
MOST_ENTRIES = MOST_ONE_HOT**2
MOST_PIXEL_ENTRIES = 400**2
"""Every state's values are worked out for every frame, which bounds the size of a world."""


class StateInputs:
    """On a world with a table, an observation is a state's number, which has features."""

    longest_replay = 0

    def __init__(self, world: World, settings: Mapping[str, Any]) -> None:
        kind, self._table = settings["features"], world.table
        if world.n_states > MOST_STATES:
            raise InputError(f"a network takes {MOST_STATES:,} states at most; try linear-q")
        self._features = features_of(world, kind, settings["across"])
        pixels = world.senses.pixels if kind == "pixels" else None
        count = len(self._features.level)
        if world.n_states * count > (MOST_PIXEL_ENTRIES if pixels else MOST_ENTRIES):
            raise InputError(f"this world is too large for a network on {kind}; try coordinates")
        self.shape = (1, pixels.height, pixels.width) if pixels else (count,)
        self.active = self._features.number.shape[1]
        """How many inputs can be other than zero at once."""
        self.example = np.zeros((), np.uint32)
        self.actions = len(world.action_names)

    def encode(self, observations: NDArray) -> Singles:
        return self._rows[observations]

    def mask(self, observations: NDArray) -> Singles:
        """Added to a row of outputs, it rules out the illegal actions."""
        return self._masks[observations]

    @cached_property
    def _rows(self) -> Singles:
        return self._features.matrix.astype(np.float32).toarray().reshape(-1, *self.shape)

    @cached_property
    def _masks(self) -> Singles:
        table = self._table
        masks = np.full((table.n_states, self.actions), -np.inf, np.float32)
        masks[table.spread(np.arange(table.n_states)), table.action] = 0
        return masks


class SensorInputs:
    """A simulator's observations, scaled to about ±1."""

    longest_replay = int(STEP_LIMIT.high)
    """The actions that it may take to bring a simulator back to a moment."""

    def __init__(self, world: Simulated) -> None:
        self.example, self._middle, self._reach = world.sensors
        self.shape, self.active = self.example.shape, self.example.size
        self.actions = len(world.action_names)

    def encode(self, observations: NDArray) -> Singles:
        return (observations - self._middle) / self._reach

    def mask(self, observations: NDArray) -> Singles:
        return np.zeros((1, self.actions), np.float32)


Inputs = StateInputs | SensorInputs


def inputs_of(world: World, settings: Mapping[str, Any]) -> Inputs:
    return SensorInputs(world) if isinstance(world, Simulated) else StateInputs(world, settings)
