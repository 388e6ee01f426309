"""A run's random numbers."""

from typing import NamedTuple

from numpy.random import SFC64, Generator, SeedSequence


class Streams(NamedTuple):
    """Separate, so that what the agent draws never shifts what the world draws."""

    agent: Generator
    world: Generator


def seeded_streams(seed: int) -> Streams:
    return Streams._make(Generator(SFC64(SeedSequence(seed, spawn_key=[n]))) for n in (0, 1))


def reseed(streams: Streams, seed: int) -> None:
    for stream, fresh in zip(streams, seeded_streams(seed), strict=True):
        stream.bit_generator.state = fresh.bit_generator.state
