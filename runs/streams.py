"""A run's random numbers."""

from typing import NamedTuple

from numpy.random import SFC64, Generator, SeedSequence

from ..agents.stream import Stream


class Streams(NamedTuple):
    """Separate, so that what the agent draws never shifts what the world draws."""

    agent: Generator
    world: Generator


def seeded_streams(seed: int, *branch: int) -> Streams:
    return Streams._make(map(Stream, _sources(seed, *branch)))


def reseed(streams: Streams, seed: int) -> None:
    for stream, source in zip(streams, _sources(seed), strict=True):
        stream.bit_generator.state = source.state


def _sources(seed: int, *branch: int) -> list[SFC64]:
    return [SFC64(SeedSequence(seed, spawn_key=[n, *branch])) for n in (0, 1)]
