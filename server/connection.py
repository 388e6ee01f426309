"""The life of one websocket."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

from fastapi import WebSocket, WebSocketDisconnect

from ..runs.scheduler import Scheduler
from ..worlds.errors import InputError
from .entrance import Entrance
from .protocol import Refusal, encode_message, parse_command

MOST_MESSAGES_WAITING = 256


async def converse(socket: WebSocket, entrance: Entrance, scheduler: Scheduler) -> None:
    if not await accept(socket):
        return
    loop = asyncio.get_running_loop()
    outbox: asyncio.Queue[str | bytes] = asyncio.Queue()

    def send(message: str | bytes) -> None:
        loop.call_soon_threadsafe(outbox.put_nowait, message)

    key, viewer = await entrance.admit(socket.query_params.get("session", ""), send)
    sender = asyncio.create_task(deliver(outbox.get, socket))
    try:
        while (message := await socket.receive())["type"] == "websocket.receive":
            try:
                viewer.receive(parse_command(message.get("text") or ""))
                scheduler.wake()
            except InputError as error:
                outbox.put_nowait(encode_message(Refusal(str(error))))
            while len(viewer.inbox) + outbox.qsize() > MOST_MESSAGES_WAITING and not sender.done():
                await asyncio.sleep(0.01)  # a client that floods has to wait for itself
    finally:
        sender.cancel()
        scheduler.call(partial(entrance.sessions.close, key))


async def accept(socket: WebSocket) -> bool:
    # Any page that the user has open may try this socket. Scripts send no Origin.
    origin = socket.headers.get("origin")
    ours = origin is None or origin.partition("://")[2] == socket.headers["host"]
    await (socket.accept() if ours else socket.close())
    return ours


async def deliver(next_message: Callable[[], Awaitable[str | bytes]], socket: WebSocket) -> None:
    with suppress(WebSocketDisconnect, RuntimeError):  # RuntimeError: it was already closed
        while True:
            message = await next_message()
            await (
                socket.send_text(message)
                if isinstance(message, str)
                else socket.send_bytes(message)
            )
