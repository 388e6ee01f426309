"""What a function approximator sees of a state, in place of its number."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from .table import Floats

UNLIT = -1
"""Pads the lit pixels of a state that has fewer than others."""


class Pixels(NamedTuple):
    """A black-and-white picture of each state."""

    height: int
    width: int
    lit: NDArray[np.int64]
    """A row for each state: the row-major index of each lit pixel, padded with `UNLIT`."""


class OffPolicy(NamedTuple):
    """A prediction task: learn one policy's values while following another."""

    action: str
    """What the target policy takes everywhere."""
    chance: float
    """How often the behaviour takes some other action."""


@dataclass(frozen=True, eq=False)
class Senses:
    coordinates: Floats | None = None
    """A row for each state, in the world's own units."""
    axes: tuple[str, ...] = ()
    """A name for each coordinate."""
    features: Floats | None = None
    """A row for each state: the world's own linear features."""
    weights: Floats | None = None
    """A starting weight for each feature."""
    pixels: Pixels | None = None
    off_policy: OffPolicy | None = None

    def with_coordinates(self, n_states: int) -> Self:
        """These senses, with each state's number as its coordinate if they give no other."""
        if self.coordinates is not None:
            return self
        numbers = np.arange(n_states, dtype=np.float64)[:, None]
        return replace(self, coordinates=numbers, axes=("state",))

    def match(self, other: Senses) -> bool:
        def inputs(senses: Senses) -> tuple[object, ...]:
            return senses.coordinates, senses.features, *(senses.pixels or [None] * 3)

        return all(map(np.array_equal, inputs(self), inputs(other), strict=False))  # pyright: ignore

    def take(self, states: list[int]) -> Self:
        """The senses of these states, in this order."""
        coordinates, features, pixels = self.coordinates, self.features, self.pixels
        return replace(
            self,
            coordinates=None if coordinates is None else coordinates[states],
            features=None if features is None else features[states],
            pixels=pixels and pixels._replace(lit=pixels.lit[states]),
        )
