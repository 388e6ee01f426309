"""DQN's steps a second beside Stable-Baselines3's, and the page while a network trains."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from bellmap.agents.registry import METHODS
from bellmap.runs.edits import SetValue
from bellmap.runs.setup import Setup
from bellmap.runs.starting import start_run
from bellmap.worlds.loading import load_world

from .delay import delay_rows
from .playing import FRAMES_TARGET
from .tab import open_tab
from .table import Figure, Peer, Row, Target

PEER = "stable-baselines3==2.9.0", "opencv-python-headless"
PEER_HOME = Path(__file__).parent.parent / "build" / "peers" / "stable-baselines3"
ID = "CartPole-v1"
SHARED = {"width": 64, "warm_up": 100, "freeze_steps": 200, "epsilon": 0.1}
RECIPES = {"batch": 32, "update_every": 1}, {"batch": 64, "update_every": 2}
ROUNDS, UNTIMED, STEPS = 3, 300, 3_000
TARGET, DELAY_TARGET = Target("≥", 2), Target("≤", 200)
WATCHED = ("slippery", "dqn"), (f"gym:{ID}", "dqn"), ("slippery", "fitted-q")


def measure(scale: float) -> Iterator[Row]:
    install_peer()
    steps = round(STEPS * scale)
    for recipe in RECIPES:
        settings = SHARED | recipe
        task = {"id": ID, "untimed": UNTIMED, "steps": steps, **settings}
        rounds = [
            (_rate(settings, steps), *(peer_rate(task | {"threads": n}) for n in (1, 2)))
            for _ in range(ROUNDS)
        ]
        ours, *theirs = map(median, zip(*rounds, strict=True))
        name = f"`dqn`, CartPole, 64×64, batch {recipe['batch']} every {recipe['update_every']}"
        yield Figure(name, ours, "steps/s", TARGET, Peer("Stable-Baselines3", max(theirs)))

    for world, agent in WATCHED:
        with open_tab(world, "--agent", agent) as tab:
            tab.probe("playFlatOut")
            seen = tab.probe("watch", 6_000 * scale)
            delays = tab.probe("nudgeSliders", max(1, round(8 * scale)))
        name, seconds = f"`{agent}` in the page, flat out, `{world}`", seen["seconds"]
        yield Figure(
            f"{name}: learning", (seen["last_step"] - seen["first_step"]) / seconds, "steps/s"
        )
        yield Figure(f"{name}: drawing", seen["frames"] / seconds, "frames/s", FRAMES_TARGET)
        yield next(delay_rows(f"{name}, slider to frame", delays, DELAY_TARGET))


def install_peer() -> None:
    """Beside bellmap's environment, so that both sides use the very same torch and Gymnasium."""
    command = [sys.executable, "-m", "uv", "--quiet", "pip", "install", "--no-deps"]
    subprocess.run([*command, "--python", sys.executable, "--target", PEER_HOME, *PEER], check=True)


def _rate(settings: dict[str, float], steps: int) -> float:
    changes = [SetValue(*each) for each in settings.items()]
    run = start_run(Setup.of(load_world(f"gym:{ID}"), METHODS["dqn"], changes))
    run.advance(UNTIMED)
    began = time.perf_counter()
    run.advance(steps)
    return steps / (time.perf_counter() - began)


def peer_rate(task: dict[str, object], script: str = "peer_dqn.py") -> float:
    command = [sys.executable, "-P", Path(__file__).with_name(script)]
    env = {**os.environ, "PYTHONPATH": str(PEER_HOME)}
    return json.loads(subprocess.check_output(command, input=json.dumps(task), text=True, env=env))
