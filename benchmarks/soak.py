"""Half an hour of a class, round after round. What the server holds must stop growing."""

import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack
from statistics import median

import psutil
from websockets.sync.client import ClientConnection, connect

from tests.harness import running_server
from tests.tabs import Student, Teacher

from .table import Figure, Row, Target

SECONDS, STUDENTS = 1_800, 8
MEASURES = ("memory", "MB", 50), ("threads", "threads", 2), ("file handles", "handles", 2)


def measure(scale: float) -> Iterator[Row]:
    with running_server("cliff", "--class", "--host", "127.0.0.1") as server:
        stop, samples, keys = time.monotonic() + SECONDS * scale, [], [""] * (1 + STUDENTS)
        while time.monotonic() < stop:
            with ExitStack() as sockets:
                keys = _round(server.url, keys, sockets)
                samples.append(_held(psutil.Process(server.process.pid)))
            print(*samples[-1], file=sys.stderr)
    third = max(len(samples) // 3, 1)
    for (name, unit, most), series in zip(MEASURES, zip(*samples, strict=True), strict=True):
        middle, last = median(series[-2 * third : -third]), median(series[-third:])
        yield Figure(f"Soak, {len(samples)} rounds: {name}", last, unit)
        yield Figure(f"Soak: growth of {name}", last - middle, unit, Target("≤", most))


def _round(link: str, keys: list[str], sockets: ExitStack) -> list[str]:
    """Everyone connects again, and returns to their seat. Two students are new."""

    def dial(address: str, **options: object) -> ClientConnection:
        return sockets.enter_context(connect(address, proxy=None, max_queue=None, **options))

    teacher = Teacher.enter(link, dial, keys[0])
    hall = link.replace("http", "ws").partition("teacher/")[0] + "socket?session="
    students = [Student(dial(hall + key)) for key in [*keys[1:-2], "", ""]]

    teacher.do("world", name="cliff")
    teacher.do("agent", name="q-learning")
    teacher.do("speed", speed=None)
    teacher.do("play")
    for student in students[:-2]:
        student.send("follow")
        student.seat(following=True)
        student.copy()
        student.do("paint", states=[3], brush="wall")
        student.do("play")
    _edit(teacher, 5, "step_reward")
    for student in students:
        student.send("follow")
    teacher.tell("ask", about="action")
    for student in students:
        student.vote("N")
    teacher.tell("drive")

    teacher.do("world", name="pretrained:pong")
    teacher.do("play")
    _edit(teacher, 20, "gain_weight")
    students[-1].until(lambda frame: "png" in frame.arrays)
    return [each.hello["session"] for each in (teacher, *students)]


def _edit(teacher: Teacher, seconds: float, name: str) -> None:
    stop = time.monotonic() + seconds
    while (now := time.monotonic()) < stop:
        teacher.do("set", name=name, value=1 - now % 1 / 10)
        while time.monotonic() < now + 0.5:
            teacher.hear()


def _held(server: psutil.Process) -> tuple[float, int, int]:
    family = [server, *server.children(recursive=True)]
    memory = sum(each.memory_info().rss for each in family) // 1e6
    return memory, sum(p.num_threads() for p in family), sum(p.num_fds() for p in family)
