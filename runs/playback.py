"""Play, Pause and Episode: decides how far a live run goes in each turn."""

import math
import time
from typing import Literal

from .run import ENDLESS, Stretch
from .slices import Player, Slicer

SPEEDS = (1, 2, 5, 10, 20, 50, 100, 300, 1_000, 10_000, 100_000, 1_000_000, 10_000_000, None)
"""Steps a second. None is flat out."""
SLICE_SECONDS, LONG_SLICE_SECONDS = 0.002, 0.007
"""Long slices waste less between them. Short ones answer sooner, while someone is busy."""
SECONDS_BUSY = 0.5
SHORTEST_REST = 0.014
"""Below flat out, two turns a frame are enough."""
MOST_SECONDS_OWED = 0.1
"""A run that falls behind, as when a laptop sleeps, does not race to catch up."""

Unit = Literal["episodes", "phases"]


class Playback:
    def __init__(self) -> None:
        self.speed: float | None = 5
        self.playing = False
        self.rate = 0.0
        """Steps a second, as measured lately."""
        self._owed = 0
        self._unit: Unit = "episodes"
        self._steps_owed = 0.0
        self._clock = self._busy_until = 0.0
        self._rate_since = 0.0, 0
        self._slicer = Slicer(SLICE_SECONDS)

    @property
    def moving(self) -> bool:
        return self.playing or self._owed > 0

    def expect_commands(self) -> None:
        self._busy_until = time.monotonic() + SECONDS_BUSY

    def play(self) -> None:
        if not self.playing:
            self.playing, self._steps_owed, self._clock = True, 1.0, time.monotonic()
            self._rate_since = self._clock, 0

    def pause(self) -> None:
        self.playing, self._owed, self.rate = False, 0, 0.0

    def finish(self, unit: Unit) -> None:
        """Go on to the end of one more of these."""
        self.playing = False
        self._owed, self._unit = self._owed * (unit == self._unit) + 1, unit

    def turn(self, player: Player, most_steps: int = ENDLESS) -> float:
        """Advance the run by at most one slice. Returns the seconds until more is due."""
        run, busy = player.run, time.monotonic() < self._busy_until
        self._slicer.seconds = SLICE_SECONDS if busy else LONG_SLICE_SECONDS
        if self._owed:
            before = getattr(run, self._unit)
            self._slicer.advance(player, Stretch(most_steps)._replace(**{self._unit: self._owed}))
            self._owed -= getattr(run, self._unit) - before
            return 0 if self._owed else math.inf
        if not self.playing or (run.settled and not player.in_the_past):  # until the next edit
            self.rate = 0.0
            return math.inf

        before, now = run.steps, time.monotonic()
        elapsed, self._clock = now - self._clock, now
        wait = 0.0
        if self.speed is None:
            self._slicer.advance(player, Stretch(most_steps, until_settled=not player.in_the_past))
        else:
            speed = self.speed * run.stride  # in each environment
            most = 1 + speed * MOST_SECONDS_OWED
            self._steps_owed = min(self._steps_owed + elapsed * speed, most)
            if self._steps_owed >= 1:
                self._slicer.advance(
                    player,
                    Stretch(
                        min(int(self._steps_owed), most_steps), until_settled=not player.in_the_past
                    ),
                )
            self._steps_owed -= run.steps - before
            if self._steps_owed < 1:
                wait = max((1 - self._steps_owed) / speed, SHORTEST_REST)
        self._measure(now, run.steps - before)
        return wait

    def _measure(self, now: float, steps: int) -> None:
        since, earlier = self._rate_since
        if now - since < 0.5:
            self._rate_since = since, earlier + steps
        else:
            self.rate, self._rate_since = earlier / (now - since), (now, steps)
