"""Solving FrozenLake to 1e-8, beside bettermdptools' vectorised value iteration.

Each side starts from the model as its users hold it, so its time includes building its arrays.
"""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median

import numpy as np
from gymnasium.envs.toy_text.frozen_lake import generate_random_map

import bellmap

from .table import Check, Figure, Peer, Row, Target

ROUNDS_BY_SIDE = {32: 5, 100: 1}
"""The small lake takes too few milliseconds to trust one timing."""
FROZEN_SHARES = (0.8, 0.9)
"""Gymnasium's default, in which values die away near the goal, and one in which they carry."""
SEEDS = 3
GAMMA, TOLERANCE = 0.99, 1e-8
AGREEMENT = 2 * TOLERANCE * GAMMA / (1 - GAMMA)
"""Stopping at that tolerance leaves each side within half of this of the truth."""
TARGET = Target("≥", 10)

PEER = "bettermdptools==0.9.0"
PEER_HOME = Path(__file__).parent.parent / "build" / "peers" / "bettermdptools"

Solver = Callable[[bellmap.LoadedWorld], bellmap.Solution | bellmap.Trained]
SOLVERS: dict[str, Solver] = {
    "exact solver": bellmap.solve,
    "`value-iteration` in place": lambda world: bellmap.train(
        world, "value-iteration", sweep="in-place", tolerance=TOLERANCE
    ),
}


def measure(scale: float) -> Iterator[Row]:
    python, gap = _peer_python(), 0.0
    for side, rounds in ROUNDS_BY_SIDE.items():
        for share in FROZEN_SHARES:
            seconds = dict.fromkeys([PEER, *SOLVERS], 0.0)
            for seed in (seeds := range(max(2, round(SEEDS * scale)))):
                rows = generate_random_map(side, share, seed)  # its goal can always be reached
                theirs, took = _by_peer(python, rows, rounds)
                seconds[PEER] += took
                for name, solver in SOLVERS.items():
                    ours, took = _by_bellmap(solver, rows, rounds)
                    seconds[name] += took
                    gap = max(gap, np.abs(ours - theirs).max())
            lake = f"Solving {side}×{side} lakes, {1 - share:.0%} holes"
            peer = Peer("bettermdptools", len(seeds) / seconds[PEER])
            for name in SOLVERS:
                yield Figure(f"{lake}: {name}", len(seeds) / seconds[name], "lakes/s", TARGET, peer)
    yield Check(f"Solving: every value is within {AGREEMENT:.0e} of the peer's", gap <= AGREEMENT)


def _by_bellmap(solver: Solver, rows: list[str], rounds: int) -> tuple[np.ndarray, float]:
    seconds = []
    for _ in range(rounds):
        world = bellmap.load(rows, gamma=GAMMA)
        began = time.perf_counter()
        world.definition.table  # noqa: B018
        building = time.perf_counter() - began
        result = solver(world)
        seconds.append(building + result.seconds)
    return result.v, median(seconds)


def _by_peer(python: Path, rows: list[str], rounds: int) -> tuple[np.ndarray, float]:
    task = {"rows": rows, "gamma": GAMMA, "tolerance": TOLERANCE, "rounds": rounds}
    command = [python, "-I", Path(__file__).with_name("peer_solver.py")]
    reply = json.loads(subprocess.check_output(command, input=json.dumps(task), text=True))
    return np.array(reply["v"]), median(reply["seconds"])


def _peer_python() -> Path:
    """The peer needs an older NumPy than bellmap does, so it gets an environment of its own."""
    python = PEER_HOME / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    uv = [sys.executable, "-m", "uv", "--quiet"]
    if not python.exists():
        subprocess.run([*uv, "venv", "--python", sys.executable, PEER_HOME], check=True)
    subprocess.run([*uv, "pip", "install", "--python", python, PEER], check=True)
    return python
