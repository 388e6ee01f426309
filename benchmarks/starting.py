"""From the command to a counted Step click, in a browser that is already running."""

import os
import time
from collections.abc import Iterator, Mapping
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple

from playwright.sync_api import Browser

from tests.harness import chromium, running_server

from .tab import Tab, blank_page
from .table import Check, Figure, Row, Target

STARTS = 5
TARGET = Target("≤", 3)


class Start(NamedTuple):
    seconds: float
    counted: bool
    announced: bool
    """Whether the page said that it was compiling, when Step was clicked."""
    unannounced_ms: float
    """How much of the click's wait passed with no such notice."""


def measure(scale: float) -> Iterator[Row]:
    with chromium() as browser:
        starts = [_start(browser, os.environ) for _ in range(max(1, round(STARTS * scale)))]
        if not all(start.counted for start in starts):
            raise RuntimeError("a click on Step was not counted")
        seconds = median(start.seconds for start in starts)
        yield Figure("Command to a counted Step", seconds, "s", TARGET)

        with TemporaryDirectory() as cache:
            first = _start(browser, os.environ | {"XDG_CACHE_HOME": cache})
            if not any(Path(cache).iterdir()):
                raise RuntimeError("a first start needs a system that honours XDG_CACHE_HOME")
    yield Figure("First start: command to a counted Step", first.seconds, "s")
    yield Check("First start: the page says that it is compiling", first.announced)
    yield Check("First start: a click made meanwhile counts", first.counted)
    yield Figure("First start: that click's wait with no notice up", first.unannounced_ms, "ms")


def _start(browser: Browser, environment: Mapping[str, str]) -> Start:
    with blank_page(browser) as page:
        began = time.perf_counter()
        with running_server(env=environment) as server:
            click = Tab(page, server).probe("firstStep")
            return Start(time.perf_counter() - began, **click)
