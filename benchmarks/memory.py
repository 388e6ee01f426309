"""The server's resident memory over a long run, flat out with the page open."""

import time
from collections.abc import Iterator

import numpy as np
import psutil

from .maps import SIDES, random_world
from .tab import open_tab
from .table import Figure, Row, Target

STEPS = 1_000_000_000
SECONDS_BETWEEN_SAMPLES = 0.2
PEAK_TARGET = Target("<", 400)
GROWTH_TARGET = Target("≤", 10)
"""What counts as flat. A leak of one byte in every 64 steps would exceed it."""


def measure(scale: float) -> Iterator[Row]:
    side, steps, samples = max(SIDES), round(STEPS * scale), []
    with random_world(side) as world, open_tab(world) as tab:
        server = psutil.Process(tab.server.process.pid)
        tab.probe("playFlatOut")
        while tab.probe("progress") < steps:
            samples.append(_megabytes(server))
            time.sleep(SECONDS_BETWEEN_SAMPLES)
        samples.append(_megabytes(server))

    # The first tenth is left for buffers to fill. Medians ignore what one frame or solve borrows.
    tenths = np.array_split(samples, min(10, len(samples)))
    growth = float(np.median(tenths[-1]) - np.median(tenths[1]))
    name = f"Server memory, {side}×{side}, {steps:,} steps"
    yield Figure(f"{name}: peak", max(samples), "MB", PEAK_TARGET)
    yield Figure(f"{name}: growth, second tenth to last", growth, "MB", GROWTH_TARGET)


def _megabytes(server: psutil.Process) -> float:
    family = [server, *server.children(recursive=True)]
    return sum(process.memory_info().rss for process in family) / 1e6
