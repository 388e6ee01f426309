"""The largest map there can be, flat out in the page: fitted, zoomed in, and being dragged."""

import math
import re
import time
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import Mouse

from .delay import delay_rows
from .maps import random_world
from .tab import Tab, open_tab
from .table import Check, Figure, Row, Target

SIDE = 500
SECONDS = 3
MOVES_A_SLIDER = 4
MOST_NOTCHES = 80
ROWS_WHEN_ZOOMED = 56
"""Of which the page asks for about 24 beyond those in sight."""
SECONDS_A_TURN = 2
PEAK_TARGET = Target("<", 1000)


def measure(scale: float) -> Iterator[Row]:
    name = f"{SIDE}×{SIDE}, flat out"
    with random_world(SIDE) as world, open_tab(world) as tab:
        tab.probe("playFlatOut")
        box = tab.page.locator("world-view canvas").first.bounding_box()
        middle = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

        yield from _rows(f"{name}, fitted", tab, scale)
        tab.page.mouse.move(*middle)
        yield Check(f"{name}: the wheel zooms in", _zoom_in(tab))
        tab.page.mouse.move(0, 0)  # or the cell under the pointer would be inspected throughout
        yield from _rows(f"{name}, zoomed in", tab, scale)
        hand = Hand(tab.page.mouse, middle, reach=box["height"] / 3)
        yield from _rows(f"{name}, being dragged", tab, scale, hand)

        tab.probe("solveAfter", "step_reward", -0.02)
        peak = _peak_megabytes(tab.server.process.pid)
    yield Figure(f"{name}: the server's peak memory, solving included", peak, "MB", PEAK_TARGET)


class Hand:
    """Holds the button down, and circles a point."""

    def __init__(self, mouse: Mouse, middle: tuple[float, float], reach: float) -> None:
        self._mouse, self._middle, self._reach = mouse, middle, reach
        mouse.move(*middle)
        mouse.down()

    def __call__(self) -> None:
        (x, y), angle = self._middle, math.tau * time.perf_counter() / SECONDS_A_TURN
        self._mouse.move(x + self._reach * math.cos(angle), y + self._reach * math.sin(angle))


def _rows(name: str, tab: Tab, scale: float, hand: Hand | None = None) -> Iterator[Row]:
    tab.probe("solved")  # so that no view is timed against the solving that the last one began
    seen = tab.probe("watch", 1000 * max(SECONDS * scale, SECONDS_A_TURN), meanwhile=hand)
    if hand:
        yield Check(f"{name}: the view follows", seen["views"] > 1)
    yield Figure(f"{name}: drawing", seen["frames"] / seen["seconds"], "frames/s")
    by_slider = tab.probe("nudgeSliders", math.ceil(MOVES_A_SLIDER * scale), meanwhile=hand)
    yield from delay_rows(f"{name}, slider to frame", by_slider)


def _zoom_in(tab: Tab) -> bool:
    for _ in range(MOST_NOTCHES):
        tab.page.mouse.wheel(0, -100)
        tab.probe("progress")
        if tab.probe("rowsSent") <= ROWS_WHEN_ZOOMED:
            return True
    return False


def _peak_megabytes(pid: int) -> float:
    """By Linux's own high-water mark, which misses no brief peak as sampling would."""
    status = Path(f"/proc/{pid}/status").read_text()
    return int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) * 1024 / 1e6
