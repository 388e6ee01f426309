"""What is too big or too slow for the socket: worlds coming in, going out, and in miniature."""

import re
from contextlib import nullcontext
from dataclasses import replace
from functools import cache
from itertools import islice
from threading import Event, Lock
from typing import Any
from urllib.parse import quote
from weakref import WeakKeyDictionary

import numpy as np
from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect

from ..agents.registry import METHODS
from ..runs.atari.show import opening_picture
from ..runs.saving.pretrained import game_and_agent
from ..runs.saving.signs import is_pretrained
from ..runs.session import Session
from ..runs.setup import Setup, fitting
from ..runs.views.drawing import picture_of
from ..runs.views.frame import describe
from ..worlds.atari import Atari
from ..worlds.emulator import games
from ..worlds.errors import InputError
from ..worlds.formats.gym_table import gym_world
from ..worlds.formats.importing import MAX_FILE_BYTES, import_world
from ..worlds.formats.writing import world_toml
from ..worlds.graph import Graph
from ..worlds.loading import SIMULATIONS, listed_world
from ..worlds.world import World
from .page import game_title
from .protocol import encode_frame
from .sessions import Sessions

BINARY = "application/octet-stream"
MOST_ROWS_TO_EDIT = 1_000
SECONDS_TO_AWAIT_THE_ANSWER = 1.0

_simulating = Lock()


def file_routes(sessions: Sessions) -> APIRouter:
    """Each route but the catalog's needs a tab's secret key, so another site cannot use it."""
    router, ask = APIRouter(), sessions.ask
    latest_offer = WeakKeyDictionary[Session, object]()

    @router.get("/thumbnail/{name}")
    def thumbnail(name: str) -> Response:
        shown = f"atari:{game_and_agent(name)[0]}" if is_pretrained(name) else name
        return Response(catalog_picture(shown))

    @router.get("/games")
    def every_game() -> dict[str, str]:
        with _simulating:
            return {f"atari:{game}": game_title(game) for game in games()}

    @router.post("/offer")
    async def offer(request: Request, session: str, filename: str) -> dict[str, Any]:
        """Read a file, or pasted text that may be a `gym:ID`, and hold it until it is accepted."""
        ticket = object()

        def begin(it: Session) -> None:
            it.offered, latest_offer[it] = None, ticket

        def hold(it: Session) -> None:
            # A slow file must not take the place of a later one that is already on show.
            if latest_offer[it] is not ticket:
                raise InputError("another world has been offered since")
            it.offered = world

        await ask(session, begin)
        content = await upload(request, filename)
        if named := re.fullmatch(rb"\s*gym:\s*([!-~]{1,200})\s*", content):
            world, notes = await run_in_threadpool(gym_world, named[1].decode())
        else:
            world, notes = await run_in_threadpool(import_world, content, filename[:255])
        await ask(session, hold)
        return {"name": world.name, "notes": notes}

    @router.get("/offer")
    async def offered_picture(session: str) -> Response:
        world = await ask(session, lambda it: it.offered)
        if world is None:
            raise InputError("no world is waiting to be opened")
        return Response(await run_in_threadpool(_picture, world))

    @router.get("/world.toml")
    async def download(session: str) -> Response:
        world = await ask(session, _world_in_sight)
        text = await run_in_threadpool(world_toml, world)
        return attachment(text, world.name, "toml", "application/toml")

    @router.get("/transitions")
    async def transitions(session: str) -> dict[str, Any]:
        world = await ask(session, _world_in_sight)
        if not isinstance(world, Graph):
            raise InputError("this world has no table of transitions to edit")
        if len(world.rewards) > MOST_ROWS_TO_EDIT:
            limit = f"{MOST_ROWS_TO_EDIT:,} transitions"
            raise InputError(f"the page edits up to {limit}; download this world and edit the file")
        starts = [world.names[state] for state in islice(world.table.starts, 2)]
        return {"rows": list(world.named_rows()), "start": starts[0] if len(starts) == 1 else None}

    return router


def attachment(content: bytes | str, title: str, suffix: str, kind: str = BINARY) -> Response:
    name = quote(re.sub(r"\W+", "-", title.lower()).strip("-")[:60] or "untitled")
    saved_as = {"Content-Disposition": f"attachment; filename*=UTF-8''{name}.{suffix}"}
    return Response(content, 200, saved_as, kind)


async def upload(request: Request, filename: str) -> bytes:
    content = bytearray()
    try:
        async for chunk in request.stream():
            content += chunk
            if len(content) > MAX_FILE_BYTES:
                raise InputError(f"{filename[:100]} is larger than the limit of 50 MB")
    except ClientDisconnect:
        raise InputError("the upload was cancelled") from None
    return bytes(content)


def _world_in_sight(session: Session) -> World:
    session.look.check_in_sight()
    return session.run.next_setup().world


@cache
def catalog_picture(name: str) -> bytes:
    # Two threads that import Gymnasium at once can each see half of it. ale-py imports it too.
    with _simulating if name in SIMULATIONS or name.startswith("atari:") else nullcontext():
        return _picture(listed_world(name))


def _picture(world: World) -> bytes:
    """The frame of a run that has not begun."""
    solved = Event()
    session = Session(Setup.of(world, fitting(METHODS["q-learning"], world)), wake=solved.set)
    if isinstance(world, Graph) and not world.blind and picture_of(world) != "graph":
        # Until something is learned, a chart has only the exact answer to show.
        session.current.examine()
        solved.wait(SECONDS_TO_AWAIT_THE_ANSWER)
        session.current.examiner.collect()
        session.current.examiner.stop()
    session.look = replace(session.look, layer="values", arrows=False)
    [(view, arrays)] = describe(session)
    if isinstance(world, Atari):
        arrays["png"] = np.frombuffer(opening_picture(world), np.uint8)
    return encode_frame(0, [(view, arrays)])
