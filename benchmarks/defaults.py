"""How well approximators learn with their defaults: against the clock, and on any small world."""

from collections.abc import Iterator
from random import Random
from statistics import median

import numpy as np
from scipy import ndimage

import bellmap
from bellmap.agents.exact.solver import solve, start_value
from bellmap.agents.policies import epsilon_greedy_policy

from .table import Figure, Row, Target

SEEDS = range(100, 105)
"""None of them was used in choosing the defaults."""
TRIALS = (("slippery", 20), ("catch", 20), ("gym:CartPole-v1", 60))
NEAR, SOLVED = 0.05, 475
TARGET = Target("≥", 4)

COMPILED, NETWORKS = ("linear-q", "linear-sarsa", "reinforce", "actor-critic"), ("dqn", "fitted-q")
IDEAL = "sampled model"
STEPS = dict.fromkeys(COMPILED, 200_000) | dict.fromkeys(NETWORKS, 20_000)
GRIDS = dict.fromkeys((IDEAL, *COMPILED), 1_000) | dict.fromkeys(NETWORKS, 20)
FIRST_GRID = 10_000
"""Earlier ones were used in choosing the defaults."""
SHAPES = (3, 4), (4, 3), (2, 6), (2, 7), (3, 5), (4, 4), (1, 12)
SHORTFALL = 0.15


def measure_small_grids(scale: float) -> Iterator[Row]:
    trials = [(IDEAL, STEPS[agents[0]]) for agents in (COMPILED, NETWORKS)]
    for agent, steps in *trials, *STEPS.items():
        count = max(round(GRIDS[agent] * scale), 1)
        seeds = range(FIRST_GRID, FIRST_GRID + count)
        passed = sum(shortfall(small_grid(n), agent, steps, n) <= SHORTFALL for n in seeds)
        name = f"`{agent}`, {steps:,} steps: of {count:,} small grids, those within {SHORTFALL:.0%}"
        yield Figure(name, passed, "grids", None if agent == IDEAL else Target("≥", count))


def shortfall(world: str, agent: str, steps: int, seed: int) -> float:
    """How far the greedy policy's value is below the best, as a share of the best one's size."""
    best = bellmap.solve(world).start_value
    if agent == IDEAL:
        reached = _value_from_samples(world, steps, seed)
    else:
        reached = bellmap.train(world, agent, steps=steps, seed=seed).greedy_value
    return (best - reached) / max(abs(best), 1e-9)


def _value_from_samples(text: str, samples: int, seed: int) -> float:
    """What sampling noise alone costs: every action is tried equally often, and then it plans."""
    world, rng = bellmap.load(text).definition, np.random.default_rng(seed)
    table = world.table
    each = samples // table.spread(table.playable).sum()
    chances = np.split(table.probability, table.first_outcome[1:-1])
    seen = np.concatenate([rng.multinomial(each, row) for row in chances]) / each
    best = solve(table._replace(probability=seen), world.gamma).best
    return start_value(table, world.gamma, epsilon_greedy_policy(table, best))


def small_grid(seed: int) -> str:
    """A world's text: a dozen cells or so, a far prize, and maybe walls, pits and a lesser one."""
    random = Random(seed)
    cells = _small_map(random)
    prize, step = random.choice([0.01, 1, 10, 100]), random.choice([0, 0, -0.01, -0.04, -0.1])
    settings = {
        "gamma": random.choice([0.5, 0.7, 0.8, 0.9, 0.95, 0.99, 1]),
        "slip": random.choice([0, 0, 0.1, 0.2, 0.3, 0.4, 2 / 3]),
        "step_reward": prize * step,
        "bump_reward": prize * (step + random.choice([0, 0, -0.1, -0.5])),
    }
    lesser, pit = random.choice([0.02, 0.1, 0.2, 0.5]), random.choice([0, -0.5, -1, -1, -10])
    ends = {"G": prize, "g": prize * lesser, "P": prize * pit}
    lines = [
        *(f"{name} = {value!r}" for name, value in settings.items()),
        *('map = """', *map(" ".join, cells), '"""', "[cells]"),
        *(f"{symbol} = {{ reward = {reward}, end = true }}" for symbol, reward in ends.items()),
    ]
    return "\n".join(lines)


def _small_map(random: Random) -> np.ndarray:
    while True:
        cells = np.full(random.choice(SHAPES), ".")
        things = ["S", "G"]
        for symbol, most in ("g", 1), ("P", 2), ("#", 3):
            things += symbol * random.randint(0, most)
        cells.flat[random.sample(range(cells.size), len(things))] = things
        regions, _ = ndimage.label(np.isin(cells, ["S", ".", "G"]))
        start, goal = cells == "S", cells == "G"
        apart = np.abs(np.argwhere(start) - np.argwhere(goal)).sum()
        if regions[start] == regions[goal] and apart >= sum(cells.shape) // 2:
            return cells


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
