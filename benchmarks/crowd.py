"""A lecture hall of students on loopback, in a process of its own."""

import asyncio
import json
import socket
import time
import zlib
from contextlib import suppress
from functools import lru_cache
from multiprocessing.connection import Connection
from typing import NamedTuple

from websockets.asyncio.client import ClientConnection, connect
from websockets.frames import Frame, Opcode

from bellmap.server.classroom.protocol import MAX_BYTES_IN_FLIGHT

AGENTS = "q-learning", "sarsa", "dyna-q", "mc-control", "linear-q"
SPEEDS = 5, 5, 20, 1_000, None
"""One copy in five plays flat out."""


class Log(NamedTuple):
    times: list[float]
    commands: list[int]
    """That each frame reflects."""
    clicks: list[tuple[int, float]]
    sizes: list[int]


def attend(address: str, followers: int, copies: int, unruly: bool, pipe: Connection) -> None:
    """Says when all have joined and, when told to stop, sends the followers' and copies' logs."""

    async def main() -> None:
        logs = [Log([], [], [], []) for _ in range(followers + copies)]
        tasks = []
        for number, log in enumerate(logs):
            student = await _join(address)
            tasks.append(asyncio.create_task(_watch(student, log)))
            if number >= followers:
                tasks.append(asyncio.create_task(_play(student, log, number)))
        if unruly:
            stalled = await _join(address)
            stalled.transport.pause_reading()
            tasks.append(asyncio.create_task(_flood(await _join(address))))
        while not all(log.commands and log.commands[-1] for log in logs[followers:]):
            await asyncio.sleep(0.1)
        pipe.send("joined")
        await asyncio.to_thread(pipe.recv)
        pipe.send((logs[:followers], logs[followers:]))

    asyncio.run(main())


async def _join(address: str) -> ClientConnection:
    return await connect(address, proxy=None, compression=None, ping_interval=None, open_timeout=60)


async def _watch(student: ClientConnection, log: Log) -> None:
    owed, own = 0, False
    async for message in student:
        if isinstance(message, str):
            own = not json.loads(message).get("following", not own)
            continue
        log.times.append(time.monotonic())
        log.commands.append(_command_of(message) if own or not log.clicks else 0)
        log.sizes.append(len(message))
        if (owed := owed + len(message)) >= MAX_BYTES_IN_FLIGHT / 2:
            await student.send(f'{{"type":"received","bytes":{owed}}}')
            owed = 0


async def _play(student: ClientConnection, log: Log, number: int) -> None:
    async def send(type: str, **fields: object) -> None:
        log.clicks.append((len(log.clicks) + 1, time.monotonic()))
        await student.send(json.dumps({"type": type, "id": len(log.clicks), **fields}))

    await send("copy")
    await send("agent", name=AGENTS[number % len(AGENTS)])
    await send("speed", speed=SPEEDS[number // len(AGENTS) % len(SPEEDS)])
    await send("play")
    while True:
        await asyncio.sleep(4 + number % 17 / 8)
        await send("set", name="gamma", value=0.9 + len(log.clicks) % 9 / 100)


async def _flood(student: ClientConnection) -> None:
    """As fast as the socket takes them."""
    await student.send('{"type":"copy"}')
    steps = Frame(Opcode.TEXT, b'{"type":"step"}').serialize(mask=True) * 1_000
    student.transport.get_extra_info("socket").setsockopt(
        socket.SOL_SOCKET, socket.SO_SNDBUF, 2**20
    )

    async def discard() -> None:
        with suppress(Exception):
            async for _ in student:
                pass

    reader = asyncio.create_task(discard())
    while not reader.done():
        student.transport.write(steps)
        await student.drain()
        await asyncio.sleep(0)


@lru_cache(64)
def _command_of(parcel: bytes) -> int:
    """A header begins with it."""
    start = zlib.decompressobj().decompress(parcel, 40)
    return int(start[4:].removeprefix(b'{"command":').partition(b",")[0])
