"""Pong from random weights against the clock, and the paper's DQN beside Stable-Baselines3's."""

import time
from collections.abc import Iterator
from statistics import median

import psutil

from bellmap.agents.registry import METHODS
from bellmap.runs.edits import SetValue
from bellmap.runs.evaluating import evaluate_run
from bellmap.runs.run import Run
from bellmap.runs.setup import Setup
from bellmap.runs.starting import start_run
from bellmap.runs.training import Budget, train
from bellmap.worlds.loading import load_world
from tests.harness import chromium, running_server

from .networks import install_peer, peer_rate
from .playing import FRAMES_TARGET
from .tab import blank_page
from .table import Figure, Peer, Row, Target

SEEDS = 101, 102, 103
"""None of them was used in choosing the defaults."""
GAMES = 8
NATURE = {"batch": 32, "update_every": 4, "warm_up": 256, "epsilon": 0.1, "buffer": 10_000}
UNTIMED, STEPS = 300, 800
WARM, WATCHED_SECONDS = 5_000, 20
WATCH = """async ([warm, seconds]) => {
  const { onEveryFrame } = await import("./static/link.js");
  let first, began, frames = 0;
  return new Promise((resolve) => onEveryFrame(({ steps }) => {
    if (steps < warm) return;
    first ??= steps;
    began ??= performance.now();
    const took = (performance.now() - began) / 1000;
    if (took >= seconds) resolve({ first, last: steps, frames, seconds: took });
    frames++;
  }));
}"""


def measure(scale: float) -> Iterator[Row]:
    yield from _scores("Pong", scale, [(45, Target(">", 0)), (100, Target("≥", 18))])


def measure_sticky(scale: float) -> Iterator[Row]:
    yield from _scores("Pong, sticky actions", scale, [(300, Target("≥", 15))], sticky=0.25)


def measure_nature(scale: float) -> Iterator[Row]:
    install_peer()
    steps, run = round(STEPS * scale), _new_run(preset="nature", **NATURE)
    run.advance(UNTIMED)
    began = time.perf_counter()
    run.advance(steps)
    rate = steps / (time.perf_counter() - began)
    task = {"id": "PongNoFrameskip-v4", "untimed": UNTIMED, "steps": steps, "threads": 2, **NATURE}
    peer = Peer("Stable-Baselines3", peer_rate(task | {"freeze_steps": 40_000}))
    yield Figure("`dqn`, Pong, the 2015 network and batch", rate, "steps/s", Target("≥", 2), peer)


def measure_page(scale: float) -> Iterator[Row]:
    with chromium() as browser, running_server("atari:pong") as server:
        page = blank_page(browser)
        page.goto(server.url)
        page.get_by_role("button", name="Play", exact=True).click()
        seen = page.evaluate(WATCH, [WARM, WATCHED_SECONDS * scale])
        family = psutil.Process(server.process.pid)
        memory = sum(each.memory_info().rss for each in (family, *family.children()))
    run = _new_run()
    run.advance(seen["first"])
    began = time.perf_counter()
    run.advance(seen["last"] - seen["first"])
    headless = Peer("headless", (seen["last"] - seen["first"]) / (time.perf_counter() - began))
    rate, name = (seen["last"] - seen["first"]) / seen["seconds"], "Pong in the page"
    yield Figure(f"{name}: training", rate, "steps/s", Target("≥", round(1 / 1.3, 2)), headless)
    yield Figure(f"{name}: the game", seen["frames"] / seen["seconds"], "frames/s", FRAMES_TARGET)
    yield Figure(f"{name}: server and worker", memory / 1e6, "MB", Target("<", 2_000))


def _scores(
    name: str, scale: float, stops: list[tuple[int, Target]], **settings: float
) -> Iterator[Row]:
    scores, rates = {seconds: list[float]() for seconds, _ in stops}, []
    for seed in SEEDS:
        run, spent = _new_run(seed=seed, **settings), 0.0
        for seconds, _ in stops:
            spent += train(run, Budget(seconds=seconds * scale - spent))
            scores[seconds].append(float(evaluate_run(run, GAMES, seed).mean()))
        rates.append(run.steps / spent)
    yield Figure(f"{name}: training", median(rates), "steps/s")
    for seconds, target in stops:
        each = ", ".join(f"{score:.1f}" for score in scores[seconds])
        yield Figure(
            f"{name}, {seconds} s: median of {each}", median(scores[seconds]), "points", target
        )


def _new_run(**settings: float | str) -> Run:
    changes = [SetValue(*each) for each in settings.items()]
    return start_run(Setup.of(load_world("atari:pong"), METHODS["dqn"], changes))
