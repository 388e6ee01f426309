"""What the teacher does to the class."""

import io
import random
from asyncio import wrap_future
from collections.abc import Callable
from typing import Literal

import segno
from fastapi import APIRouter, Response
from fastapi.concurrency import run_in_threadpool

from ...runs.predictions import NextValue, next_action
from ...runs.scheduler import Scheduler
from ...worlds.errors import InputError
from ..viewer import Viewer
from .bundles import unpack
from .lectern import Lectern
from .room import Room

PREDICTIONS = {"action": next_action, "value": NextValue}


def teacher_routes(scheduler: Scheduler, lectern: Lectern, room: Room, address: str) -> APIRouter:
    """Each but the QR code needs a tab's secret key, and has the class follow that tab."""
    router, quiz = APIRouter(prefix="/class"), lectern.quiz

    async def do(key: str, action: Callable[[Viewer], None] = lambda _: None) -> None:
        await wrap_future(scheduler.call(lambda: action(lectern.lead(key))))

    @router.get("/qr.svg")
    def qr_code() -> Response:
        picture = io.BytesIO()
        segno.make_qr(address).save(picture, "svg", light="white", omitsize=True)
        return Response(picture.getvalue(), media_type="image/svg+xml")

    @router.post("/lead")
    async def lead(session: str) -> None:
        await do(session)

    @router.post("/ask")
    async def ask(session: str, about: Literal["action", "value"]) -> None:
        await do(session, lambda teacher: quiz.ask(teacher, PREDICTIONS[about]))

    @router.post("/reveal")
    async def reveal(session: str) -> None:
        await do(session, quiz.reveal)

    @router.post("/drive")
    async def drive(session: str) -> None:
        if not (favourites := room.poll and room.poll.favourites()):
            raise InputError("nobody has voted yet")
        await do(session, lambda teacher: quiz.drive(teacher, str(random.choice(favourites))))

    @router.post("/dismiss")
    async def dismiss(session: str) -> None:
        await do(session, quiz.dismiss)

    @router.post("/offers/{number}")
    async def show(session: str, number: int) -> None:
        await do(session)
        bundle = await run_in_threadpool(unpack, room.take_offered(number).bundle)
        lanes = await run_in_threadpool(bundle.lanes, scheduler.wake)

        def open_it(viewer: Viewer) -> None:
            viewer.session.open(lanes)
            viewer.session.choose(bundle.chosen)
            viewer.redraw()

        await do(session, open_it)

    @router.delete("/offers/{number}")
    async def decline(session: str, number: int) -> None:
        await do(session)
        room.take_offered(number)

    return router
