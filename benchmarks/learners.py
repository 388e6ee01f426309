"""Every learner on a small and a large world, beside Q-learning on the same one."""

import time
from collections.abc import Iterator
from functools import partial

import numpy as np

from bellmap.agents.method import Learner, Neural
from bellmap.agents.registry import METHODS
from bellmap.agents.tabular.traces import LAMBDA
from bellmap.runs.edits import SetValue
from bellmap.runs.run import Stretch
from bellmap.runs.setup import Setup
from bellmap.runs.slices import Slicer
from bellmap.runs.starting import start_run
from bellmap.worlds.loading import load_world

from .learning import medians
from .maps import SIDES, random_world
from .table import Figure, Peer, Row, Target

ROUNDS = 5
SECONDS = 0.15
SLICE_SECONDS = 0.005
ONE_STEP = ("sarsa", "expected-sarsa", "double-q", "td0")
ONE_STEP_TARGET = Target("≥", 0.5)
TRACE_TARGET = Target("≤", 2)
"""The large table has 100 times the entries, so a cost that went by its size would show."""
TRACE_SAMPLES = 2000

SPARSE_TARGET = Target("≥", 3e6)

LEARNERS = {
    name: method
    for name, method in METHODS.items()
    if isinstance(method, Learner) and not isinstance(method, Neural)
}
LINEAR = [name for name in LEARNERS if name.startswith("linear-")]


def measure(scale: float) -> Iterator[Row]:
    trace_costs: dict[str, list[tuple[float, float]]] = {}
    for side in SIDES:
        with random_world(side) as path:
            world = load_world(path)
        setups = {name: Setup.of(world, method) for name, method in LEARNERS.items()}
        for name in LINEAR:
            tiles = [SetValue("features", "tiles")]
            setups[f"{name}` on `tiles"] = Setup.of(world, LEARNERS[name], tiles)
        contenders = {name: partial(_rate, setup) for name, setup in setups.items()}
        rates = medians(contenders, SECONDS * scale, rounds=max(1, round(ROUNDS * scale)))
        yardstick = Peer("Q-learning", rates.pop("q-learning"))
        for name, rate in rates.items():
            if name.startswith("linear-"):
                yield Figure(f"`{name}`, {side}×{side}", rate, "steps/s", SPARSE_TARGET)
                continue
            target = ONE_STEP_TARGET if name in ONE_STEP else None
            yield Figure(f"`{name}`, {side}×{side}", rate, "steps/s", target, yardstick)
            if LAMBDA in LEARNERS[name].settings:
                live = _live_traces(setups[name], steps=round(rate * SECONDS * scale))
                trace_costs.setdefault(name, []).append((live, 1e9 / rate / live))

    (small, large) = (f"{side}×{side}" for side in SIDES)
    for name, ((few, small_cost), (many, large_cost)) in trace_costs.items():
        measure = f"`{name}`, {large}: a step's time for each of {many:.1f} live traces"
        peer = Peer(f"{small}, {few:.1f} live", small_cost)
        yield Figure(measure, large_cost, "ns", TRACE_TARGET, peer)


def _rate(setup: Setup, seconds: float) -> float:
    # In slices of time, since a step of Dyna costs a hundred of Q-learning.
    run, slicer = start_run(setup), Slicer(SLICE_SECONDS)
    began = time.perf_counter()
    while (elapsed := time.perf_counter() - began) < seconds:
        slicer.advance(run, Stretch())
    return run.steps / elapsed


def _live_traces(setup: Setup, steps: int) -> float:
    """How many an update reaches, on average over a replay of the steps that were timed."""
    run, counts = start_run(setup), []
    for _ in range(TRACE_SAMPLES):
        run.advance(max(1, steps // TRACE_SAMPLES))
        counts.append(run.agent.memory.live[1])
    return float(np.mean(counts))
