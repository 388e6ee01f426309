"""What a study asks for, and the blocks of seeds that it is cut into. All of it is plain data."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...agents.method import Neural, Parallel, Planner
from ...worlds.errors import InputError
from ..own.method import Own
from ..setup import Setup
from .metrics import Metric
from .variants import Variant

Unit = Literal["episodes", "steps"]

MOST_SEEDS = 1_000_000
LONGEST = 1_000_000
LONGEST_BY_CHECKPOINTS = 1_000_000_000
MOST_POINTS = 4_000_000
"""In all the curves together."""
BRIEF_POINTS, BRIEF_CHECKPOINTS = 1_000, 100
BLOCK_GROWTH, LARGEST_BLOCK, LARGEST_SLOW_BLOCK = 8, 32, 2
"""Results arrive a block at a time, and a seed that is stopped at checkpoints takes long."""


@dataclass(frozen=True)
class Measure:
    """What is taken from each run."""

    metric: Metric
    unit: Unit
    length: int
    brief: bool = False
    """Whether a long curve is cut down to what a screen can show."""

    @cached_property
    def x(self) -> NDArray[np.int64]:
        """How many episodes or steps are done at each point of the curve."""
        most = self.metric.checkpoints or self.length
        if self.brief:
            most = min(most, BRIEF_CHECKPOINTS if self.metric.checkpoints else BRIEF_POINTS)
        gap = -(-self.length // most)
        return np.append(np.arange(gap, self.length, gap), self.length)


def needs_process(setup: Setup) -> bool:
    """Whether its jobs hold the GIL, or start workers. An own agent's only wait for theirs."""
    if isinstance(setup.method, Own):
        return False
    return setup.simulated or isinstance(setup.method, Neural) or "workers" in setup.values


class Block(NamedTuple):
    """One job. A variant's seeds count up from its own `seed` setting."""

    variant: Variant
    measure: Measure
    seeds: range

    @property
    def cores(self) -> int:
        """An agent with `workers` starts that many processes of its own."""
        return max(1, int(self.variant.setup.values.get("workers", 1)))


@dataclass(frozen=True)
class Study:
    variants: Sequence[Variant]
    measure: Measure
    seeds: int

    def __post_init__(self) -> None:
        metric, unit, length = self.measure.metric, self.measure.unit, self.measure.length
        longest = LONGEST_BY_CHECKPOINTS if metric.checkpoints else LONGEST
        for name, count, most in ("seeds", self.seeds, MOST_SEEDS), (unit, length, longest):
            if not 1 <= count <= most:
                raise InputError(f"a comparison takes from 1 to {most:,} {name}, not {count:,}")
        if (points := len(self.measure.x) * len(self.variants)) > MOST_POINTS:
            raise InputError(
                f"the curves may have {MOST_POINTS:,} points in all, not {points:,}; "
                f"ask for fewer {unit} or variants"
            )
        for variant in self.variants:
            if variant.setup.simulated and not metric.on_simulators:
                name = variant.setup.world.name
                raise InputError(f"{name} is a simulation, on which only return is measured")
            method, by_totals = (
                variant.setup.method,
                (metric.name, unit) == ("total-reward", "episodes"),
            )
            if isinstance(method, Parallel) and not (
                metric.checkpoints or metric.name == "return" or by_totals
            ):
                raise InputError(
                    f"{method.name} plays many episodes at once, and keeps no record of single "
                    "steps; measure return, error or greedy-value"
                )
            if isinstance(method, Planner) and not metric.checkpoints:
                raise InputError(
                    f"{method.name} plans and never acts, so it has no {metric.name}; "
                    "measure error or greedy-value"
                )

    @property
    def costly(self) -> bool:
        """Whether some of its jobs take their steps in Python."""
        setups = (variant.setup for variant in self.variants)
        return any(needs_process(setup) or isinstance(setup.method, Own) for setup in setups)

    def blocks(self) -> Iterator[tuple[int, Block]]:
        """Each with its variant's index. The variants take turns, so their curves come together."""
        # The size must not follow the number of workers: it decides how the sums are rounded.
        # Nor the number of seeds, so that a larger study begins with a smaller one's blocks.
        largest = LARGEST_SLOW_BLOCK if self.measure.metric.checkpoints else LARGEST_BLOCK
        largest, done = 1 if self.costly else largest, 0
        while done < self.seeds:
            size = min(max(1, done // BLOCK_GROWTH), largest, self.seeds - done)
            for index, variant in enumerate(self.variants):
                first = variant.setup.values["seed"] + done
                yield index, Block(variant, self.measure, range(first, first + size))
            done += size
