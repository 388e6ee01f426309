"""The server's end of the students' process. Nothing that goes wrong there reaches the teacher."""

import asyncio
import socket
from collections.abc import Callable
from typing import Any

from ...runs.deep.processes import Process
from ...worlds.errors import InputError
from .desks import work
from .letters import Order, await_letters, sealed

SECONDS_BEFORE_A_RESTART = 1.0
MOST_BYTES_WAITING = 64_000_000


class Workshop:
    def __init__(self) -> None:
        self._writer: asyncio.StreamWriter | None = None

    async def run(self, hear: Callable[[str, Any], None], lost: Callable[[], None]) -> None:
        """Keep the process going, until cancelled."""
        while True:
            ours, theirs = socket.socketpair()
            process = Process(target=work, args=[theirs])
            with theirs:
                process.start()
            try:
                reader, self._writer = await asyncio.open_connection(sock=ours)
                async for letter in await_letters(reader):
                    hear(*letter)
            finally:
                process.kill()
                if self._writer:
                    self._writer.close()
                self._writer = None
            lost()
            await asyncio.sleep(SECONDS_BEFORE_A_RESTART)

    def check_room(self) -> None:
        if not self._writer or self._writer.transport.get_write_buffer_size() > MOST_BYTES_WAITING:
            raise InputError("the copies are busy; try again in a moment")

    def tell(self, student: str, order: Order, detail: object = None) -> None:
        if self._writer:
            self._writer.write(sealed((student, (order, detail))))
