"""From a slider's move to the first painted frame that holds its new value, flat out."""

import math
from collections.abc import Iterator

import numpy as np

from .maps import SIDES, random_world
from .tab import open_tab
from .table import Figure, Row, Target

MOVES_A_SLIDER = 30
TARGET = Target("≤", 50)


def measure(scale: float) -> Iterator[Row]:
    for side in SIDES:
        with random_world(side) as world, open_tab(world) as tab:
            tab.probe("playFlatOut")
            by_slider = tab.probe("nudgeSliders", math.ceil(MOVES_A_SLIDER * scale))
        delays = np.concatenate(list(by_slider.values()))
        medians = {slider: float(np.median(its)) for slider, its in by_slider.items()}
        slowest = max(medians, key=medians.__getitem__)
        name = f"Slider to frame, {side}×{side}"
        tail = float(np.percentile(delays, 95))
        yield Figure(f"{name}: 95th percentile of {delays.size} moves", tail, "ms", TARGET)
        yield Figure(f"{name}: median of the slowest, `{slowest}`", medians[slowest], "ms")
