"""Cuts learning into slices of about equal time, between which other things can happen."""

import time

from .run import ENDLESS, Run


class Slicer:
    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._size = 2_000

    def advance(self, run: Run, steps: int = ENDLESS, episodes: int = ENDLESS) -> None:
        """Do one slice of these steps or episodes."""
        before, began = run.steps, time.perf_counter()
        run.advance(min(steps, self._size), episodes)
        if run.steps - before == self._size:
            took = max(time.perf_counter() - began, 1e-6)
            self._size = max(1, int(self._size * min(self._seconds / took, 4)))
