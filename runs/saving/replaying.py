"""Takes a file or a link to a step with nobody watching, as `bellmap replay` does."""

import time
from collections.abc import Callable
from typing import NamedTuple

from ...agents.method import Parallel
from ..run import Run
from ..starting import compile_method
from ..timeline import Timeline
from .links import Link
from .run_file import Saved, timeline_of
from .strict import require

DIFFERS = "this link comes out differently here than where it was made"
RACES = "{}'s workers race each other, so it cannot be replayed exactly: this is a run like it"


class Replayed(NamedTuple):
    run: Run
    seconds: float
    warning: str


def timeline_at_end(stored: Saved | Link) -> Timeline:
    timeline = _timeline(stored)
    timeline.seek(timeline.length)
    while timeline.goal:
        timeline.travel()
    return timeline


def _timeline(stored: Saved | Link) -> Timeline:
    return stored.timeline() if isinstance(stored, Link) else timeline_of(stored)


def replay(
    stored: Saved | Link, to: int | None = None, progress: Callable[[float], None] = lambda _: None
) -> Replayed:
    """By default, to the step that was on show when it was stored."""
    timeline = _timeline(stored)
    at_hand = timeline.run.stranded and isinstance(stored, Saved)  # only its head can be had
    cursor = timeline.run.steps if at_hand else stored.cursor
    goal, length = cursor if to is None else to, timeline.length
    require(goal <= length, f"this run has {length:,} steps, so it has no step {goal:,}")
    require(not timeline.run.stranded or goal == timeline.run.steps, timeline.run.stranded)
    timeline.seek(goal)
    method, retrained = stored.setup.method, timeline.run.steps < goal
    compile_method(method)
    began = time.perf_counter()
    while timeline.goal:
        timeline.travel()
        progress(timeline.run.steps / max(goal, 1))
    differs = isinstance(stored, Link) and goal == stored.cursor and not stored.matches(timeline)
    races = retrained and isinstance(method, Parallel) and method.asynchronous
    inexact = RACES.format(method.name) if races else DIFFERS * differs
    warning = "; ".join(filter(None, [inexact, timeline.refused]))
    return Replayed(timeline.run, time.perf_counter() - began, warning)
