"""What passes between the server and the students' process. Both ends are bellmap's own."""

import asyncio
import pickle
import socket
from collections.abc import AsyncIterator, Iterator
from contextlib import suppress
from typing import Any, Literal, NamedTuple

Letter = tuple[str, Any]
"""A student's key, with an order and its detail or, coming back, a parcel, refusal or offer.
None comes back for a copy that is lost."""
Order = Literal["open", "watch", "leave", "command", "offer", "clear"]
LENGTH_BYTES = 4


class Offered(NamedTuple):
    note: str
    summary: str
    bundle: bytes


def sealed(letter: Letter) -> bytes:
    content = pickle.dumps(letter)
    return len(content).to_bytes(LENGTH_BYTES) + content


def read_letters(line: socket.socket) -> Iterator[Letter]:
    with line.makefile("rb") as stream, suppress(OSError):
        while length := int.from_bytes(stream.read(LENGTH_BYTES)):
            yield pickle.loads(stream.read(length))


async def await_letters(stream: asyncio.StreamReader) -> AsyncIterator[Letter]:
    with suppress(asyncio.IncompleteReadError, OSError):
        while True:
            length = int.from_bytes(await stream.readexactly(LENGTH_BYTES))
            yield pickle.loads(await stream.readexactly(length))
