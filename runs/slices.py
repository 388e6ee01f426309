"""Cuts learning into slices of about equal time, between which other things can happen."""

import time
import weakref
from collections.abc import Callable
from typing import Protocol

from ..agents.method import Parallel
from .run import Run, Stretch

FIRST_SIZE = 200


class Player(Protocol):
    """Whatever takes a run forward: a timeline, or something that watches one."""

    @property
    def run(self) -> Run: ...

    @property
    def in_the_past(self) -> bool: ...

    def cover(self, stretch: Stretch) -> None: ...


class Slicer:
    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self._size = FIRST_SIZE
        self._setup: Callable[[], object] = lambda: None
        """The size holds for this one. Another agent, or a setting, can make a step far slower."""

    def advance(self, player: Run | Player, stretch: Stretch) -> None:
        """Do one slice of this stretch."""
        run = player if isinstance(player, Run) else player.run
        # Sized by steps, a slice that costs much to begin would shrink to a single step.
        if run.waits or isinstance(run.setup.method, Parallel):
            return player.cover(stretch._replace(seconds=self.seconds))
        if self._setup() is not run.setup:
            self._setup, self._size = weakref.ref(run.setup), min(self._size, FIRST_SIZE)
        before, began = run.steps, time.perf_counter()
        player.cover(stretch._replace(steps=min(stretch.steps, self._size)))
        done, took = run.steps - before, max(time.perf_counter() - began, 1e-6)
        if done == self._size:
            self._size = max(1, int(done * min(self.seconds / took, 4)))
