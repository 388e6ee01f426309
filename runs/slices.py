"""Cuts learning into slices of about equal time, between which other things can happen."""

import time
from typing import Protocol

from ..agents.method import Parallel
from .run import Run, Stretch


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
        self._size = 200

    def advance(self, player: Run | Player, stretch: Stretch) -> None:
        """Do one slice of this stretch."""
        run = player if isinstance(player, Run) else player.run
        # Sized by steps, a slice that costs much to begin would shrink to a single step.
        if run.waits or isinstance(run.setup.method, Parallel):
            return player.cover(stretch._replace(seconds=self.seconds))
        before, began = run.steps, time.perf_counter()
        player.cover(stretch._replace(steps=min(stretch.steps, self._size)))
        done, took = run.steps - before, max(time.perf_counter() - began, 1e-6)
        if done == self._size:
            self._size = max(1, int(done * min(self.seconds / took, 4)))
