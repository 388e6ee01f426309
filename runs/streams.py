"""A run's random numbers."""

from typing import NamedTuple

from numpy.random import SFC64, Generator, SeedSequence


class Streams(NamedTuple):
    """Separate, so that what the agent draws never shifts what the world draws."""

    agent: Generator
    world: Generator


def seeded_streams(seed: int, spare: Streams | None = None) -> Streams:
    """Handing new generators to compiled code takes as long as a short run, so reuse any spare."""
    sources = [SFC64(SeedSequence(seed, spawn_key=[n])) for n in (0, 1)]
    if spare is None:
        return Streams._make(map(Generator, sources))
    for stream, source in zip(spare, sources, strict=True):
        stream.bit_generator.state = source.state
    return spare
