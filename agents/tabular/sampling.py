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
    count = len(world.cumulative)
    first, sums = pair * count, 0
    if count == len(world.next_state):  # each pair has chances of its own
        first = sums = world.first_outcome[pair] + 0
        count = world.first_outcome[pair + 1] - first
    if count == 1:
        return first
    draw = rng.random()
    if count > 17:
        return first + int(
            np.searchsorted(world.cumulative[sums : sums + count - 1], draw, "right")
        )
    outcome = first
    for earlier in range(sums, sums + count - 1):  # with no branch to guess, this beats a search
        outcome += world.cumulative[earlier] <= draw
    return outcome


@kernel
def way_taken(world: OutcomeTable, state: int, outcome: int) -> int:
    """Where every state moves alike, the first one's entries serve, and stay in the cache."""
    count = len(world.cumulative)
    alike = count < len(world.next_state)
    return world.moved[outcome - alike * count * int(world.first_pair[state])] + 0


@kernel
def sample_noise(world: OutcomeTable, reward_index: int, rng: Generator) -> float:
    size = world.noise[reward_index] if len(world.noise) else 0.0
    if size == 0:
        return 0.0
    if world.whole_noise:
        return np.floor(rng.random() * (2 * size + 1)) - size
    return size * rng.standard_normal()
