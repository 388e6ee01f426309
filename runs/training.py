"""Runs to a planned end with nobody watching, as `bellmap train` does."""

import math
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from ..worlds.errors import InputError, shown
from .compiling import compile_method
from .edits import Move, Place
from .run import ENDLESS, Made, Run
from .slices import Slicer


class Budget(NamedTuple):
    """Training stops at whichever of these comes first."""

    steps: int = ENDLESS
    episodes: int = ENDLESS
    seconds: float = math.inf

    def spent(self, run: Run, seconds: float) -> float:
        """The share used so far."""
        used = run.steps, run.episodes, seconds
        return max(part / whole if whole else 1 for part, whole in zip(used, self, strict=True))


def train(
    run: Run,
    budget: Budget,
    edits: Iterable[Made] = (),
    script: str | None = None,
    progress: Callable[[float], None] = lambda share: None,
) -> float:
    """Learn, or play a script, making each edit at its step. Returns the seconds taken."""
    compile_method(run.setup.method)
    due = deque(sorted(edits, key=lambda made: made.step))
    scripted = None if script is None else _play(run, script)
    slicer = Slicer(seconds=0.02)
    began = time.perf_counter()
    while True:
        while due and due[0].step <= run.steps:
            run.apply(due.popleft().edit)
        seconds = time.perf_counter() - began
        if (spent := budget.spent(run, seconds)) >= 1:
            return seconds
        progress(spent)
        if scripted is None:
            until = min(budget.steps, due[0].step) if due else budget.steps
            slicer.advance(run, until - run.steps, budget.episodes - run.episodes)
        elif not next(scripted, False):
            return seconds


def _play(run: Run, script: str) -> Iterator[bool]:
    """Take the steps of `START:ACTION,…;…`, yielding after each."""
    for episode in filter(str.strip, script.split(";")):
        start, colon, actions = episode.rpartition(":")
        if not colon:
            raise InputError(f"a script's episode looks like 2:W,N,S, not {shown(episode)}")
        run.apply(Place(run.world.find_state(start.strip())))
        for taken, action in enumerate(filter(str.strip, actions.split(","))):
            if taken and run.now["episode_steps"] == 0:
                raise InputError(f"the episode {shown(episode)} is over after {taken} of its moves")
            run.apply(Move(action.strip().upper()))
            yield True
