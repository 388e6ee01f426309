"""One student, who may come and go, and what waits to be sent to them."""

import asyncio
import time
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, field

from .parcels import Newest, Parcel
from .protocol import MAX_BYTES_IN_FLIGHT

COMMANDS_A_SECOND, SECONDS_OF_BURST = 120, 2.0


class Mailbox:
    """It stays small however slow its reader is, since only the newest frames are kept."""

    def __init__(self) -> None:
        self.replies: deque[str] = deque()
        self._frames = Newest()
        self._seat = ""
        self._in_flight = 0
        self._filled = asyncio.Event()

    def reply(self, text: str) -> None:
        self.replies.append(text)
        self._filled.set()

    def seat(self, text: str) -> None:
        self._seat = text
        self._filled.set()

    def post(self, parcel: Parcel) -> None:
        self._frames.add(parcel)
        if self._in_flight < MAX_BYTES_IN_FLIGHT:
            self._filled.set()

    def start_over(self, parcels: Iterable[Parcel] = ()) -> None:
        """The frames from here on are of another run."""
        self._frames = Newest()
        for parcel in parcels:
            self.post(parcel)

    def acknowledge(self, size: int) -> None:
        self._in_flight = max(self._in_flight - size, 0)
        if self._frames.parcels:
            self._filled.set()

    async def next(self) -> str | bytes:
        while True:
            if self.replies:
                return self.replies.popleft()
            if seat := self._seat:
                self._seat = ""
                return seat
            if self._frames.parcels and self._in_flight < MAX_BYTES_IN_FLIGHT:
                content = self._frames.parcels.pop(0).content
                self._in_flight += len(content)
                return content
            self._filled.clear()
            await self._filled.wait()


@dataclass(eq=False)
class Student:
    key: str
    mailbox: Mailbox | None = None
    """None while they are away."""
    following: bool = True
    has_copy: bool = False
    _paid_until: float = field(default=0.0, init=False)

    def charge(self, commands: float) -> float:
        """Returns the seconds that they must wait before anything more is read from them."""
        now = time.monotonic()
        self._paid_until = max(self._paid_until, now) + commands / COMMANDS_A_SECOND
        return self._paid_until - now - SECONDS_OF_BURST
