"""Shares one thread among many: of those that want a turn, the least served goes next."""

import math
import time
from collections.abc import Sized
from dataclasses import dataclass

from .scheduler import Turn

SECONDS_OF_CREDIT = 0.05
"""What a rest can save up. With it, a click goes ahead of those who run flat out."""


@dataclass(eq=False)
class Share:
    turn: Turn
    inbox: Sized
    """Someone with a command waiting goes sooner."""
    used: float = 0.0
    due: float = 0.0
    woken: bool = False
    """Any thread may set this, to ask for a turn."""


class FairShares:
    def __init__(self) -> None:
        self.shares: list[Share] = []
        self._level = 0.0
        """How much those who never rest have had."""

    def turn(self) -> float:
        """Give one of them a turn. Returns the seconds until another is due."""
        began = time.monotonic()
        waiting = [share for share in self.shares if share.woken or share.due <= began]
        if not waiting:
            return min((share.due for share in self.shares), default=math.inf) - began
        share = min(waiting, key=lambda each: each.used - SECONDS_OF_CREDIT * bool(each.inbox))
        self._level = max(self._level, min(each.used for each in waiting))
        share.woken = False
        # By the clock, whoever's turn it was would pay for the time that other programs took.
        spent = time.thread_time()
        share.due = share.turn() + time.monotonic()
        share.used = max(share.used, self._level - SECONDS_OF_CREDIT) + time.thread_time() - spent
        return 0
