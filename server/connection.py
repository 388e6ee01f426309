"""The life of one websocket."""

import asyncio
from contextlib import suppress
from functools import partial

from fastapi import WebSocket, WebSocketDisconnect

from ..runs.scheduler import Scheduler
from ..worlds.errors import InputError
from .entrance import Entrance
from .protocol import Refusal, encode_message, parse_command

MOST_MESSAGES_WAITING = 256


async def converse(socket: WebSocket, entrance: Entrance, scheduler: Scheduler) -> None:
    # Any page that the user has open may try this socket. Scripts send no Origin.
    origin = socket.headers.get("origin")
    if origin is not None and origin.partition("://")[2] != socket.headers["host"]:
        await socket.close()
        return
    await socket.accept()

    loop = asyncio.get_running_loop()
    outbox: asyncio.Queue[str | bytes] = asyncio.Queue()

    def send(message: str | bytes) -> None:
        loop.call_soon_threadsafe(outbox.put_nowait, message)

    key, viewer = await entrance.admit(socket.query_params.get("session", ""), send)
    sender = asyncio.create_task(_deliver(outbox, socket))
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


async def _deliver(outbox: asyncio.Queue[str | bytes], socket: WebSocket) -> None:
    with suppress(WebSocketDisconnect, RuntimeError):  # RuntimeError: it was already closed
        while True:
            message = await outbox.get()
            await (
                socket.send_text(message)
                if isinstance(message, str)
                else socket.send_bytes(message)
            )
