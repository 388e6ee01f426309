"""A full lecture hall: what followers, students with copies and the teacher each wait."""

import multiprocessing
import time
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import partial

import numpy as np
import psutil
from websockets.sync.client import connect

from tests.harness import running_server
from tests.tabs import Teacher

from .crowd import Log, attend
from .table import Figure, Row, Target

SECONDS, SECONDS_TO_SETTLE, SECONDS_BETWEEN_EDITS = 30, 5, 0.41
Click = tuple[int, float]


def measure(scale: float) -> Iterator[Row]:
    yield from _hall("500 followers", "cliff", 500, 0, SECONDS * scale)
    yield from _hall("200 copies", "cliff", 1, 200, SECONDS * scale)
    yield from _hall("Both", "cliff", 500, 200, SECONDS * scale)
    yield from _hall("100 followers of Pong", "pretrained:pong", 100, 0, SECONDS * scale)


def _hall(name: str, world: str, followers: int, copies: int, seconds: float) -> Iterator[Row]:
    with running_server(world, "--class", "--host", "127.0.0.1") as server:
        teacher = Teacher.enter(server.url, partial(connect, proxy=None, max_queue=None))
        teacher.do("speed", speed=100)
        teacher.do("play")
        teacher.frame(lambda frame: not frame.view["compiling"])
        address = server.url.replace("http", "ws").partition("teacher/")[0] + "socket"
        pipe, theirs = multiprocessing.Pipe()
        arguments = address, followers, copies, bool(copies), theirs
        crowd = multiprocessing.get_context("spawn").Process(target=attend, args=arguments)
        crowd.start()
        try:
            while not pipe.poll() and crowd.is_alive():
                teacher.hear()
            pipe.recv()
            _edit(teacher, SECONDS_TO_SETTLE)
            began = time.monotonic()
            edits, waits = _edit(teacher, seconds)
            ended = time.monotonic()
            _edit(teacher, 1)
            family = psutil.Process(server.process.pid)
            memory = sum(each.memory_info().rss for each in (family, *family.children(True)))
            pipe.send("stop")
            watching, playing = pipe.recv()
        finally:
            crowd.kill()
            teacher.socket.close()

    def rate(log: Log) -> float:
        return (bisect_left(log.times, ended) - bisect_left(log.times, began)) / (ended - began)

    delays = [delay for log in watching for delay in _delays(log, edits)]
    yield Figure(f"{name}: slowest follower", min(map(rate, watching)), "frames/s", Target("≥", 15))
    yield Figure(f"{name}: edit to follower, p95", _p95(delays), "ms", Target("<", 150))
    yield Figure(f"{name}: edit to teacher, p95", _p95(waits), "ms", Target("<", 100))
    if not copies:
        size = np.mean(watching[0].sizes[-100:]) * rate(watching[0]) / 1e3
        yield Figure(f"{name}: sent to each", float(size), "kB/s")
        return
    clicks = [[click for click in log.clicks if began < click[1] < ended - 1] for log in playing]
    delays = [delay for pair in zip(playing, clicks, strict=True) for delay in _delays(*pair)]
    yield Figure(f"{name}: a copy's edit to its student, p95", _p95(delays), "ms")
    yield Figure(f"{name}: median copy", float(np.median([*map(rate, playing)])), "frames/s")
    yield Figure(f"{name}: slowest copy", min(map(rate, playing)), "frames/s")
    yield Figure(f"{name}: memory", memory / 1e6, "MB", Target("<", 2_000))


def _edit(teacher: Teacher, seconds: float) -> tuple[list[Click], list[float]]:
    edits, waits, stop = [], [], time.monotonic() + seconds
    while (sent := time.monotonic()) < stop:
        teacher.do("set", name="epsilon", value=0.1 + len(edits) % 10 / 100)
        edits.append((teacher.last.command, sent))
        waits.append(time.monotonic() - sent)
        while time.monotonic() < sent + SECONDS_BETWEEN_EDITS:
            teacher.hear()
    return edits, waits


def _delays(log: Log, clicks: Iterable[Click]) -> Iterator[float]:
    """From each click to the first frame that reflects it."""
    for command, sent in clicks:
        first = bisect_left(log.commands, command)
        yield log.times[first] - sent if first < len(log.times) else np.inf


def _p95(seconds: list[float]) -> float:
    return 1e3 * float(np.percentile(seconds, 95, method="higher"))
