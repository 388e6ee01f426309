"""How well the neural agents learn with their defaults, against the clock and over seeds."""

from collections.abc import Iterator
from statistics import median

import bellmap

from .table import Figure, Row, Target

SEEDS = range(100, 105)
"""None of them was used in choosing the defaults."""
TRIALS = (("slippery", 20), ("catch", 20), ("gym:CartPole-v1", 60))
NEAR, SOLVED = 0.05, 475
TARGET = Target("≥", 4)


def measure(scale: float) -> Iterator[Row]:
    for world, seconds in TRIALS:
        simulated = world.startswith("gym:")
        runs = (bellmap.train(world, "dqn", seconds=seconds * scale, seed=seed) for seed in SEEDS)
        scores = [run.evaluate(20).mean() if simulated else run.greedy_value for run in runs]
        if simulated:
            goal, bar = f"score {SOLVED}", SOLVED
        else:
            best = bellmap.solve(world).start_value
            goal, bar = f"are within {NEAR:.0%} of {best:.3g}", best - NEAR * abs(best)
        name = f"`dqn`, `{world}`, {seconds} s"
        passed = sum(score >= bar for score in scores)
        yield Figure(f"{name}: of {len(SEEDS)} seeds, those that {goal}", passed, "seeds", TARGET)
        yield Figure(f"{name}: the median", median(scores), "")
