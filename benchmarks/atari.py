"""Pong from random weights against the clock, and the paper's DQN beside Stable-Baselines3's."""

import sys
import time
from collections.abc import Iterator, Sequence
from itertools import cycle, islice
from pathlib import Path
from statistics import median

import numpy as np
import psutil
from playwright.sync_api import Page

from bellmap.agents.registry import METHODS
from bellmap.runs.curves import Curves
from bellmap.runs.edits import SetValue
from bellmap.runs.evaluating import evaluate_run
from bellmap.runs.run import Run
from bellmap.runs.saving.run_file import saved_at_end, write_run
from bellmap.runs.setup import Setup
from bellmap.runs.starting import start_run
from bellmap.runs.training import Budget, train
from bellmap.worlds.emulator import own_actions
from bellmap.worlds.loading import load_world
from tests.harness import chromium, running_server

from .networks import install_peer, peer_rate
from .playing import FRAMES_TARGET
from .tab import blank_page
from .table import Figure, Peer, Row, Target

SEEDS = 201, 202, 203
"""None of them was used in choosing the defaults."""
GAMES = 8
OTHER_GAMES, SECONDS_A_GAME = ("breakout", "ms_pacman", "boxing"), 60
RUNS = Path(__file__).parent.parent / "build" / "runs"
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


PRESSES, KEYS = 40, {"ArrowRight": "right", "ArrowLeft": "left"}
AWAIT_ACTION = """async () => {
  const { onEveryFrame } = await import("./static/link.js");
  let pressed, wanted, resolve;
  addEventListener("keydown", ({ timeStamp }) => (pressed = timeStamp), { capture: true });
  onEveryFrame(({ game }) => {
    if (!pressed || game.action !== wanted) return;
    const [since, tell] = [pressed, resolve];
    pressed = 0;
    requestAnimationFrame(() => tell?.(performance.now() - since));
  });
  window.expect = (action) => {
    [pressed, wanted] = [0, action];
    window.delay = new Promise((done) => (resolve = done));
  };
}"""


def measure(scale: float) -> Iterator[Row]:
    stops = (45, Target(">", 0)), (100, Target("≥", 18))
    yield from scores_by_the_clock("Pong", "dqn", scale, stops)


def measure_sticky(scale: float) -> Iterator[Row]:
    stops = [(300, Target("≥", 15))]
    yield from scores_by_the_clock("Pong, sticky actions", "dqn", scale, stops, sticky=0.25)


def measure_other_games(scale: float) -> Iterator[Row]:
    for game in OTHER_GAMES:
        run = new_run(f"atari:{game}", "dqn", seed=SEEDS[0])
        untrained = evaluate_run(run, GAMES, 0).mean()
        train(run, Budget(seconds=SECONDS_A_GAME * scale))
        name = f"`{game}`, {SECONDS_A_GAME} s, up from {untrained:.1f} at random"
        yield Figure(name, float(evaluate_run(run, GAMES, 0).mean()), "points")


def measure_nature(scale: float) -> Iterator[Row]:
    install_peer()
    steps, run = round(STEPS * scale), new_run("atari:pong", "dqn", preset="nature", **NATURE)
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
        delays = list(_key_delays(page))
    run = new_run("atari:pong", "dqn")
    run.advance(seen["first"])
    began = time.perf_counter()
    run.advance(seen["last"] - seen["first"])
    headless = Peer("headless", (seen["last"] - seen["first"]) / (time.perf_counter() - began))
    rate, name = (seen["last"] - seen["first"]) / seen["seconds"], "Pong in the page"
    yield Figure(f"{name}: training", rate, "steps/s", Target("≥", round(1 / 1.3, 2)), headless)
    yield Figure(f"{name}: the game", seen["frames"] / seen["seconds"], "frames/s", FRAMES_TARGET)
    yield Figure(f"{name}: server and worker", memory / 1e6, "MB", Target("<", 2_000))
    for which, share in ("median", 50), ("95th percentile", 95):
        delay = float(np.percentile(delays, share))
        yield Figure(f"{name}: key to action, {which}", delay, "ms", Target("≤", 100))


def _key_delays(page: Page) -> Iterator[float]:
    """Until a whole step with that action is on show. The paddle moves up to 50 ms sooner."""
    page.evaluate(AWAIT_ACTION)
    page.keyboard.press("j")
    for key, action in islice(cycle(KEYS.items()), PRESSES):
        page.wait_for_timeout(170)
        page.evaluate("(action) => expect(action)", own_actions("pong").index(action))
        page.keyboard.down(key)
        yield page.evaluate("delay")
        page.keyboard.up(key)


def scores_by_the_clock(
    name: str,
    agent: str,
    scale: float,
    stops: Sequence[tuple[int, Target | None]],
    seeds: Sequence[int] = SEEDS,
    **settings: float,
) -> Iterator[Row]:
    """Each run is left in `build/runs/` at each stop."""
    scores, rates = {seconds: list[float]() for seconds, _ in stops}, []
    RUNS.mkdir(parents=True, exist_ok=True)
    for seed in seeds:
        run, spent = new_run("atari:pong", agent, seed=seed, **settings), 0.0
        for seconds, _ in stops:
            spent += train(run, Budget(seconds=seconds * scale - spent))
            scores[seconds].append(float(evaluate_run(run, GAMES, seed).mean()))
            file = RUNS / "-".join([agent, *settings, str(seed), f"{seconds}s.bellmap"])
            file.write_bytes(write_run(saved_at_end(run, Curves())))
            print(f"{file.name}: {scores[seconds][-1]:.1f} at step {run.steps:,}", file=sys.stderr)
        rates.append(run.steps / spent)
    yield Figure(f"{name}: training", median(rates), "steps/s")
    for seconds, target in stops:
        each = ", ".join(f"{score:.1f}" for score in scores[seconds])
        how = f": median of {each}" * (len(seeds) > 1)
        yield Figure(f"{name}, {seconds:,} s{how}", median(scores[seconds]), "points", target)


def new_run(world: str, agent: str, **settings: float | str) -> Run:
    changes = [SetValue(*each) for each in settings.items()]
    return start_run(Setup.of(load_world(world), METHODS[agent], changes))
