"""Runs to a planned end with nobody watching, as `bellmap train` does."""

import math
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from ..agents.method import Method, Parallel, Planner
from ..worlds.atari import Atari
from ..worlds.errors import InputError, shown
from .curves import Curves
from .edits import Move, Place
from .run import ENDLESS, Made, Run, Stretch
from .slices import Slicer
from .starting import compile_method

SLICE_SECONDS, LONG_SLICE_SECONDS = 0.02, 0.25
"""After each slice, a parallel run's workers wait for each other, and SOAP hands back its means."""


class Budget(NamedTuple):
    """Training stops at whichever of these comes first."""

    steps: int = ENDLESS
    episodes: int = ENDLESS
    seconds: float = math.inf
    until_settled: bool = False

    def after(self, run: Run) -> Budget:
        """So much more than this run has done."""
        return self._replace(steps=run.steps + self.steps, episodes=run.episodes + self.episodes)

    def spent(self, run: Run, seconds: float) -> float:
        """The share used so far."""
        used = (run.steps, self.steps), (run.episodes, self.episodes), (seconds, self.seconds)
        return max(part / whole if whole else 1 for part, whole in used)


def budget_of(method: Method, scripted: bool = False, **limits: Any) -> Budget:  # noqa: ANN401
    """The limits that are not None. With none and no script, the method's default."""
    given = {name: limit for name, limit in limits.items() if limit is not None}
    if given or scripted:
        return Budget(**given)
    if isinstance(method, Planner):  # at γ 1 it may never settle
        return Budget(steps=10**9, episodes=100_000, until_settled=True)
    return Budget(steps=100_000)


def train(
    run: Run,
    budget: Budget,
    edits: Iterable[Made] = (),
    script: str | None = None,
    progress: Callable[[float], None] = lambda share: None,
    curves: Curves | None = None,
) -> float:
    """Learn, or play a script, making each edit at its step. Returns the seconds taken."""
    compile_method(run.setup.method)
    if run.costly:
        run.advance(0)  # to set up its games before the clock starts
    edits = list(edits)
    for step, edit in edits:  # refuse a bad one now, not an hour in
        if step > budget.steps:
            raise InputError(f"an edit at step {step} comes after the last step, {budget.steps}")
        if step < run.steps:
            raise InputError(f"an edit at step {step} comes before the run's end, {run.steps}")
        run.check(edit)
        run.setup.edited(edit)
    due = deque(sorted(edits, key=lambda made: made.step))
    scripted = None if script is None else _play(run, script)
    slow_to_stop = isinstance(run.setup.method, Parallel) or isinstance(run.world, Atari)
    longest = LONG_SLICE_SECONDS if slow_to_stop else SLICE_SECONDS
    slicer = Slicer(longest)
    began = time.perf_counter()
    while True:
        while due and due[0].step <= run.steps:
            run.apply(edit := due.popleft().edit)
            if curves:
                curves.mark(run, edit)
        seconds = time.perf_counter() - began
        until_settled = budget.until_settled and not due
        if (spent := budget.spent(run, seconds)) >= 1 or (until_settled and run.settled):
            return seconds
        progress(spent)
        if scripted is None:
            until = min(budget.steps, due[0].step) if due else budget.steps
            episodes = budget.episodes - run.episodes
            slicer.seconds = min(longest, budget.seconds - seconds)
            slicer.advance(run, Stretch(until - run.steps, episodes, until_settled=until_settled))
        elif not next(scripted, False):
            return seconds


def _play(run: Run, script: str) -> Iterator[bool]:
    """Take the steps of `START:ACTION,…;…`, yielding after each."""
    for episode in filter(str.strip, script.split(";")):
        start, colon, actions = episode.rpartition(":")
        if not colon:
            raise InputError(f"a script's episode looks like 2:W,N,S, not {shown(episode)}")
        run.apply(Place(run.world.find_state(start.strip())))
        began = run.episodes
        for taken, action in enumerate(filter(str.strip, actions.split(","))):
            if run.episodes > began and not run.world.continuing:
                raise InputError(f"the episode {shown(episode)} is over after {taken} of its moves")
            run.apply(Move(action.strip()))
            yield True
