"""The life of one student's websocket. It is the only thing that a student can send to."""

import asyncio
from collections.abc import Awaitable, Callable

from fastapi import WebSocket

from ...worlds.errors import InputError
from ..connection import MOST_MESSAGES_WAITING, accept, deliver
from ..protocol import Refusal, encode_message, parse
from . import protocol
from .room import Room
from .rules import check_command
from .student import COMMANDS_A_SECOND, Mailbox, Student

BYTES_TO_A_COMMAND = 200
"""A longer one counts as several."""
TRY_AGAIN_LATER = 1013


async def attend(socket: WebSocket, room: Room, bundle: Callable[[], Awaitable[bytes]]) -> None:
    if not await accept(socket):
        return
    mailbox = Mailbox()
    try:
        student = room.enter(socket.query_params.get("session", ""), mailbox)
    except InputError as error:
        return await socket.close(TRY_AGAIN_LATER, str(error))
    sender = asyncio.create_task(deliver(mailbox.next, socket))
    try:
        while (message := await socket.receive())["type"] == "websocket.receive":
            if student.mailbox is not mailbox:
                break
            text, id = message.get("text") or "", 0
            try:
                command = _parsed(text)
                id = command.id
                await _obey(command, student, mailbox, room, bundle)
            except InputError as error:
                mailbox.reply(encode_message(Refusal(str(error), id)))
            # A client that floods, or never reads, has to wait for itself.
            size = len(text or message.get("bytes") or "")
            if (debt := student.charge(1 + size // BYTES_TO_A_COMMAND)) > 0:
                await asyncio.wait([sender], timeout=debt)
            if sender.done() or len(mailbox.replies) > MOST_MESSAGES_WAITING:
                break
    finally:
        sender.cancel()
        room.leave(student, mailbox)


def _parsed(text: str) -> protocol.StudentCommand:
    if len(text) > protocol.MAX_STUDENT_COMMAND_BYTES:
        raise InputError("that command is larger than a student's limit of 16 kB")
    return parse(text, protocol.STUDENT_COMMANDS)


async def _obey(
    command: protocol.StudentCommand,
    student: Student,
    mailbox: Mailbox,
    room: Room,
    bundle: Callable[[], Awaitable[bytes]],
) -> None:
    match command:
        case protocol.Received():
            mailbox.acknowledge(command.bytes)
        case protocol.Vote():
            room.vote(student, command)
        case protocol.Turn():
            student.charge(COMMANDS_A_SECOND / 4)
            if command.type == "copy":
                room.give_copy(student, await bundle())
            room.turn(student, command.type == "follow", command.id)
        case _ if student.following:
            raise InputError("this is the teacher's run; take a copy to change it")
        case protocol.Offer():
            student.charge(COMMANDS_A_SECOND)
            room.workshop.tell(student.key, "offer", command.note.strip())
        case _:
            check_command(command, blind=False)
            room.workshop.check_room()
            room.workshop.tell(student.key, "command", command)
