"""The world's side of a step. These call no other kernel, so plain Python can run them too."""

import numpy as np
from numpy.random import Generator

from ...worlds.table import OutcomeTable
from ..compiled import kernel


@kernel
def sample_start(world: OutcomeTable, rng: Generator) -> int:
    if len(world.starts) == 1:
        return world.starts[0] + 0
    return world.starts[np.searchsorted(world.start_cumulative[:-1], rng.random(), "right")] + 0


@kernel
def sample_outcome(world: OutcomeTable, pair: int, rng: Generator) -> int:
    first, last = world.first_outcome[pair] + 0, world.first_outcome[pair + 1] - 1
    if first == last:
        return first
    draw = rng.random()
    if last - first > 16:
        return first + np.searchsorted(world.cumulative[first:last], draw, "right")
    outcome = first
    for earlier in range(first, last):  # with no branch to guess, this beats a search
        outcome += world.cumulative[earlier] <= draw
    return outcome


@kernel
def sample_noise(world: OutcomeTable, reward_index: int, rng: Generator) -> float:
    size = world.noise[reward_index] if len(world.noise) else 0.0
    if size == 0:
        return 0.0
    if world.whole_noise:
        return np.floor(rng.random() * (2 * size + 1)) - size
    return size * rng.standard_normal()
