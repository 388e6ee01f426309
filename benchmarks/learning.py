"""Steps a second with nobody watching, beside the usual Gymnasium and NumPy loop."""

import json
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from statistics import median

import gymnasium
import numpy as np

from bellmap.agents.registry import find_method
from bellmap.runs.run import Run
from bellmap.runs.setup import Setup
from bellmap.runs.starting import start_run
from bellmap.worlds.loading import load_world

from .maps import SIDES, random_world, world_file
from .table import Figure, Peer, Row, Target

LAKE = "FrozenLake8x8-v1"
ALPHA, GAMMA, EPSILON = 0.1, 0.99, 0.1
ROUNDS = 5
SECONDS = 0.35
STEPS_A_CALL = 500_000
TARGET = Target("≥", 300)


def measure(scale: float) -> Iterator[Row]:
    seconds = SECONDS * scale
    with ExitStack() as files, gymnasium.make(LAKE) as env:
        rows = np.char.replace(env.unwrapped.desc.astype(str), "F", ".")
        settings = {"alpha": ALPHA, "gamma": GAMMA, "epsilon": EPSILON, "slip": 2 / 3}
        lake = files.enter_context(
            world_file(rows, hole=0, max_steps=env.spec.max_episode_steps, **settings)
        )
        against_peer = {
            "Q-learning, 8×8 lake, `Run`": partial(_python_rate, lake, "q-learning"),
            "Q-learning, 8×8 lake, `bellmap train`": partial(_command_rate, lake),
        }
        alone = {
            "SARSA, 8×8 lake, `Run`": partial(_python_rate, lake, "sarsa"),
            "TD(0), 8×8 lake, `Run`": partial(_python_rate, lake, "td0"),
        }
        for side in SIDES:
            world, name = files.enter_context(random_world(side)), f"Q-learning, {side}×{side}"
            alone[f"{name}, `Run`"] = partial(_python_rate, world, "q-learning")
            alone[f"{name}, `bellmap train`"] = partial(_command_rate, world)
        contenders = {LAKE: partial(_gymnasium_rate, env), **against_peer, **alone}
        rates = medians(contenders, seconds, rounds=max(1, round(ROUNDS * scale)))

    for name in against_peer:
        yield Figure(name, rates[name], "steps/s", TARGET, Peer("Gymnasium, NumPy", rates[LAKE]))
    for name in alone:
        yield Figure(name, rates[name], "steps/s")


def new_run(world: Path, agent: str = "q-learning") -> Run:
    return start_run(Setup.of(load_world(world), find_method(agent)))


def medians(
    contenders: Mapping[str, Callable[[float], float]], seconds: float, rounds: int
) -> dict[str, float]:
    """They take turns, so that a drift in the machine's speed falls on all of them alike."""
    results = [{name: rate(seconds) for name, rate in contenders.items()} for _ in range(rounds)]
    return {name: median(result[name] for result in results) for name in contenders}


def _python_rate(world: Path, agent: str, seconds: float) -> float:
    run = new_run(world, agent)
    began = time.perf_counter()
    while (elapsed := time.perf_counter() - began) < seconds:
        run.advance(STEPS_A_CALL)
    return run.steps / elapsed


def _command_rate(world: Path, seconds: float) -> float:
    """By the command's own clock, which leaves out starting Python, as the peer's does."""
    command = [sys.executable, "-m", "bellmap", "train", world, "--seconds", str(seconds), "--json"]
    report = json.loads(subprocess.check_output(command))
    return report["steps"] / report["seconds"]


def _gymnasium_rate(env: gymnasium.Env, seconds: float) -> float:
    """The peer is spared bellmap's record keeping and its random choice among tied actions."""
    rng = np.random.default_rng(0)
    actions = int(env.action_space.n)
    q = np.zeros((env.observation_space.n, actions))
    state, _ = env.reset(seed=0)
    steps, batch, began = 0, 500, time.perf_counter()
    while (elapsed := time.perf_counter() - began) < seconds:
        for _ in range(batch):
            action = int(rng.integers(actions) if rng.random() < EPSILON else q[state].argmax())
            next_state, reward, ended, cut, _ = env.step(action)
            target = reward if ended else reward + GAMMA * q[next_state].max()
            q[state, action] += ALPHA * (target - q[state, action])
            state = env.reset()[0] if ended or cut else next_state
        steps += batch
    return steps / elapsed
