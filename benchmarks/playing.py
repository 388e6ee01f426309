"""Flat out with the page open: what watching costs, and how often the picture changes."""

import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from .learning import new_run
from .maps import SIDES, random_world
from .tab import open_tab
from .table import Figure, Peer, Row, Target

ROUNDS = 7
SECONDS = 2.5
SHARE_TARGET = Target("≥", 0.7)
FRAMES_TARGET = Target("≥", 30)


def measure(scale: float) -> Iterator[Row]:
    for side in SIDES:
        watched, headless, frames = [], [], []
        with random_world(side) as world, open_tab(world) as tab:
            for _ in range(ROUNDS):
                tab.probe("playFlatOut")
                seen = tab.probe("watch", 1000 * SECONDS * scale)
                tab.probe("reset")
                first, last = seen["first_step"], seen["last_step"]
                watched.append((last - first) / seen["seconds"])
                frames.append(seen["frames"] / seen["seconds"])
                headless.append(_headless_rate(world, first, last))
        name, peer = f"Page open, flat out, {side}×{side}", Peer("headless", median(headless))
        yield Figure(f"{name}: learning", median(watched), "steps/s", SHARE_TARGET, peer)
        yield Figure(f"{name}: drawing", median(frames), "frames/s", FRAMES_TARGET)


def _headless_rate(world: Path, first: int, last: int) -> float:
    """Over the very steps that the page was timed on, since their cost changes with learning."""
    run = new_run(world)
    run.advance(first)
    began = time.perf_counter()
    run.advance(last - first)
    return (last - first) / (time.perf_counter() - began)
