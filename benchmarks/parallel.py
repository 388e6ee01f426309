"""The parallel methods: their speed, and how soon they learn with their defaults."""

import time
from collections.abc import Iterator
from statistics import median

import bellmap
from bellmap.agents.parallel.methods import PARALLEL
from bellmap.runs.evaluating import evaluate_run
from bellmap.runs.run import Run
from bellmap.runs.training import Budget, train

from .atari import SEEDS, new_run, scores_by_the_clock
from .networks import install_peer, peer_rate
from .table import Figure, Peer, Row, Target

BATCH = {"environments": 32, "n": 5}
UNTIMED, STEPS = 480, 4_800
ROUNDS, SECONDS_A_ROUND = 3, 2
LONGEST, SECONDS_BETWEEN_LOOKS = 45, 1
NEAR, SOLVED = 0.05, 475


def measure_speed(scale: float) -> Iterator[Row]:
    install_peer()
    steps, run = round(STEPS * scale), new_run("atari:pong", "paac", preset="paper")
    run.advance(UNTIMED)
    began = time.perf_counter()
    run.advance(steps)
    rate, task = (
        steps / (time.perf_counter() - began),
        {"untimed": UNTIMED, "steps": steps, **BATCH},
    )
    theirs = max(peer_rate(task | {"processes": each}, "peer_a2c.py") for each in (False, True))
    name, peer = "`paac`, Pong, the 2013 network, 32 × 5 steps", Peer("Stable-Baselines3", theirs)
    yield Figure(name, rate, "steps/s", Target("≥", 2), peer)

    for world, agent in ("atari:pong", "a3c"), ("catch", "async-q"):
        runs = [new_run(world, agent, workers=workers) for workers in (1, 2)]
        rounds = [[_rate(run, SECONDS_A_ROUND * scale) for run in runs] for _ in range(ROUNDS)]
        one, two = map(median, zip(*rounds, strict=True))
        name = f"`{agent}`, `{world}`, two workers"
        yield Figure(name, two, "steps/s", Target("≥", 1.7), Peer("one worker", one))


def measure_defaults(scale: float) -> Iterator[Row]:
    best = bellmap.solve("catch").start_value
    for world, bar, seeds, target in (
        ("catch", (1 - NEAR) * best, SEEDS, Target("<", LONGEST)),
        ("gym:CartPole-v1", SOLVED, SEEDS[:1], None),
    ):
        for method in PARALLEL:
            runs = (new_run(world, method.name, seed=seed) for seed in seeds)
            found = [_train_until(run, bar, LONGEST * scale) for run in runs]
            each = ", ".join(f"{score:.3g} at {seconds:.0f} s" for seconds, score in found)
            slowest = max(seconds for seconds, _ in found)
            yield Figure(f"`{method.name}`, `{world}`: {each}", slowest, "s", target)


def measure_pong(scale: float) -> Iterator[Row]:
    stops = [(60, None), (180, None), (300, Target("≥", 18))]
    yield from scores_by_the_clock("`paac`, Pong", "paac", scale, stops)


def measure_a3c(scale: float) -> Iterator[Row]:
    stops = [(seconds, None) for seconds in (240, 600, 1_200)]
    yield from scores_by_the_clock("`a3c`, Pong", "a3c", scale, stops, SEEDS[:1])


def _rate(run: Run, seconds: float) -> float:
    train(run, Budget(seconds=0.1 * seconds))
    before = run.steps
    took = train(run, Budget(seconds=seconds))
    return (run.steps - before) / took


def _train_until(run: Run, bar: float, longest: float) -> tuple[float, float]:
    """The seconds that it took, or was given, and its score then."""
    seconds, score = 0.0, bar - 1
    while seconds < longest and score < bar:
        seconds += train(run, Budget(seconds=SECONDS_BETWEEN_LOOKS))
        simulated = run.setup.simulated
        score = evaluate_run(run, 10, 0).mean() if simulated else run.learned().greedy_value()
    return seconds, float(score)
