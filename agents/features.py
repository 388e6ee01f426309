"""What an approximator is told of a state: a few numbers, which states alike have in common."""

from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ..worlds.errors import InputError
from ..worlds.senses import UNLIT
from ..worlds.settings import Setting
from ..worlds.table import Floats
from ..worlds.world import World

FEATURES = Setting(
    name="features",
    label="features",
    help="What the agent is told of a state: which one it is, its coordinates, the coarse tiles "
    "that it lies in, its nearness to some centres, its picture, or the world's own features.",
    choices=("one-hot", "coordinates", "tiles", "radial", "pixels", "own"),
    default="one-hot",
    live=False,
)
ACROSS = Setting(
    name="across",
    label="features across",
    help="How many tiles, or centres, span each coordinate.",
    low=2,
    high=16,
    default=4,
    whole=True,
    when=("features", "tiles", "radial"),
    live=False,
    folded=True,
)
TILINGS = 4
MOST_ENTRIES = 20_000_000


class Features(NamedTuple):
    """A row for each state lists its features that are not zero."""

    number: NDArray[np.int32]
    value: Floats
    level: Floats
    """By feature: weights under which every state is worth about 1."""

    @property
    def matrix(self) -> csr_array:
        """States × features."""
        states, listed = self.number.shape
        firsts = np.arange(states + 1, dtype=np.int32) * listed
        return csr_array(
            (self.value.ravel(), self.number.ravel(), firsts), shape=(states, len(self.level))
        )


def features_of(world: World, kind: str, across: int) -> Features:
    if kind == "one-hot":
        return _listed(np.arange(world.n_states)[:, None], world.n_states)
    senses = world.senses
    if kind == "pixels" and senses.pixels:
        height, width, lit = senses.pixels
        return _listed(lit.clip(0), height * width, lit != UNLIT)
    if kind == "own" and senses.features is not None:
        return _dense(senses.features)
    if kind in ("pixels", "own") or senses.coordinates is None:
        raise InputError(f"{world.name} has no {'own features' if kind == 'own' else kind}")
    places = senses.coordinates - senses.coordinates.min(0)
    places = places[:, places.any(0)] / places.max(0)[places.any(0)]  # each from 0 to 1
    if kind == "coordinates":
        features = _dense(np.column_stack([np.ones(len(places)), 2 * places - 1]))
        return features._replace(level=np.eye(1, len(features.level))[0])
    return _tiles(places, across) if kind == "tiles" else _radial(places, across)


def _tiles(places: Floats, across: int) -> Features:
    """Some coarse grids, each shifted unevenly against the last (Sutton and Barto, 9.5.4)."""
    axes, tilings = np.arange(places.shape[1]), np.arange(TILINGS)
    shifts = np.outer(tilings, 2 * axes + 1) % TILINGS / TILINGS
    tile = np.floor(places[:, None] * across * (1 - 1e-9) + shifts).astype(np.int64)
    size = (across + 1) ** len(axes)
    return _listed(tilings * size + tile @ (across + 1) ** axes[::-1], TILINGS * size)


def _radial(places: Floats, across: int) -> Features:
    """A bell around each of some evenly spaced centres; a state's features add up to 1."""
    centres = np.array(list(product(np.linspace(0, 1, across), repeat=places.shape[1])))
    if len(places) * len(centres) > MOST_ENTRIES:
        raise InputError(f"{len(centres):,} centres are too many for this world; lower across")
    squares = sum(np.subtract.outer(*each) ** 2 for each in zip(places.T, centres.T, strict=True))
    width = 0.5 / (across - 1)
    bells = np.exp(np.zeros((len(places), 1)) - squares / (2 * width**2))
    return _dense(bells / bells.sum(1, keepdims=True))


def _dense(rows: Floats) -> Features:
    return _listed(np.broadcast_to(np.arange(rows.shape[1]), rows.shape), rows.shape[1], rows)


def _listed(index: NDArray, count: int, value: NDArray | float = 1.0) -> Features:
    values = np.array(np.broadcast_to(value, index.shape), np.float64, order="C")
    level = np.full(count, 1 / (values.sum(1).mean() or 1))
    return Features(np.array(index, np.int32, order="C"), values, level)
