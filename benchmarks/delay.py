"""From a slider's move to the first painted frame that holds its new value, flat out."""

import math
from collections.abc import Iterator, Mapping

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
        yield from delay_rows(f"Slider to frame, {side}×{side}", by_slider, TARGET)


def delay_rows(
    name: str, by_slider: Mapping[str, list[float]], target: Target | None = None
) -> Iterator[Row]:
    delays = np.concatenate(list(by_slider.values()))
    medians = {slider: float(np.median(its)) for slider, its in by_slider.items()}
    slowest = max(medians, key=medians.__getitem__)
    tail = float(np.percentile(delays, 95))
    yield Figure(f"{name}: 95th percentile of {delays.size} moves", tail, "ms", target)
    yield Figure(f"{name}: median of the slowest, `{slowest}`", medians[slowest], "ms")
