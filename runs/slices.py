"""Cuts learning into slices of about equal time, between which other things can happen."""

import time

from .run import Run, Stretch


class Slicer:
    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._size = 200

    def advance(self, run: Run, stretch: Stretch) -> None:
        """Do one slice of this stretch."""
        before, began = run.steps, time.perf_counter()
        run.cover(stretch._replace(steps=min(stretch.steps, self._size)))
        if run.steps - before == self._size:
            took = max(time.perf_counter() - began, 1e-6)
            self._size = max(1, int(self._size * min(self._seconds / took, 4)))
