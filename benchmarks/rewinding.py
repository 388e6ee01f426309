"""Jumps and Back in a long run, from the control to the painted frame."""

import math
from collections.abc import Iterator

import numpy as np

from bellmap.agents.registry import METHODS
from bellmap.runs.run import Stretch
from bellmap.runs.setup import Setup
from bellmap.runs.slices import Slicer
from bellmap.runs.timeline import Timeline
from bellmap.worlds.loading import load_world

from .maps import SIDES, random_world
from .tab import open_tab
from .table import Figure, Row, Target

STEPS = 100_000_000
JUMPS = 60


def measure(scale: float) -> Iterator[Row]:
    side, steps = min(SIDES), int(STEPS * scale)
    shares = np.random.default_rng(0).random(math.ceil(JUMPS * scale))
    with random_world(side) as world:
        with open_tab(world) as tab:
            length = tab.probe("playPast", steps)
            delays = np.array([tab.probe("jumpAndBack", int(share * length)) for share in shares])
        timeline, slicer = (
            Timeline(Setup.of(load_world(world), METHODS["q-learning"])),
            Slicer(0.003),
        )
    while timeline.length < steps:
        slicer.advance(timeline, Stretch())

    name = f"{side}×{side}, {steps:,} steps"
    jump, back = np.percentile(delays, 95, axis=0)
    yield Figure(f"Jump, {name}: 95th percentile of {len(delays)}", jump, "ms", Target("≤", 100))
    yield Figure(f"Back after a jump, {name}: 95th percentile", back, "ms", Target("≤", 50))
    yield Figure(f"History, {name}", timeline.bytes_kept / 1e6, "MB", Target("<", 100))
