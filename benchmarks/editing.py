"""From a reward's edit to the first painted frame that holds the new exact answer."""

import math
from collections.abc import Iterator

import numpy as np

from .maps import SIDES, random_world
from .tab import open_tab
from .table import Figure, Row, Target

EDITS_A_REWARD = 10
TARGET = Target("≤", 200)


def measure(scale: float) -> Iterator[Row]:
    side, rounds = max(SIDES), np.arange(1, 1 + math.ceil(EDITS_A_REWARD * scale))
    # The goal's reward, and one that every move pays. No value comes twice, so none is cached.
    values = {f"reward.{side - 1},{side - 1}": 1 + rounds, "step_reward": -0.01 * (1 + rounds)}
    for slip in 0, 0.2:
        with random_world(side, slip) as world, open_tab(world) as tab:
            tab.probe("showError")
            delays = [
                tab.probe("solveAfter", name, value)
                for name, its in values.items()
                for value in its.tolist()
            ]
        name = f"Reward edit to exact answer, {side}×{side}, slip {slip}"
        tail = float(np.percentile(delays, 95))
        yield Figure(f"{name}: 95th percentile of {len(delays)} edits", tail, "ms", TARGET)
