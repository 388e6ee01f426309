"""The app of a class. The whole of bellmap is behind the teacher's gate; students get this much."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import FastAPI, HTTPException, Response, WebSocket
from fastapi.responses import HTMLResponse, RedirectResponse

from ...runs.keeping.arriving import Start
from ...worlds.catalog import CATALOG
from ..app import create_app, page_response
from ..files import catalog_picture
from ..page import render_page
from .assets import asset_routes
from .gate import Gate
from .lectern import Lectern
from .protocol import Register
from .room import Room
from .students_socket import attend
from .teacher_routes import teacher_routes


def create_class_app(start: Start, secret: str, address: str) -> FastAPI:
    # Any Host will do: a page that reaches us under a name of its own has no cookie.
    teacher = create_app(start, render_page(role="teacher", address=address), hosts=["*"])
    sessions, scheduler = teacher.state.sessions, teacher.state.scheduler
    page = render_page(role="student")

    def tell_teacher(register: Register) -> None:
        scheduler.call(lambda: lectern.tell(register))

    room = Room(tell_teacher)
    lectern = Lectern(sessions, room)
    teacher.include_router(teacher_routes(scheduler, lectern, room, address))

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        room.soon = asyncio.get_running_loop().call_soon_threadsafe
        scheduler.last_turns.append(lectern.turn)
        workshop = asyncio.create_task(room.workshop.run(room.hear, room.lose_copies))
        async with teacher.router.lifespan_context(teacher):
            yield
            workshop.cancel()

    app = FastAPI(lifespan=lifespan, openapi_url=None, redirect_slashes=False)
    app.router.routes += asset_routes()
    app.mount("/teacher", Gate(teacher, secret))

    @app.get("/")
    async def index() -> HTMLResponse:
        return page_response(page)

    @app.get("/teacher")
    async def to_the_gate() -> RedirectResponse:
        return RedirectResponse("teacher/")

    @app.get("/thumbnail/{name}")
    def thumbnail(name: str) -> Response:
        if name not in CATALOG:
            raise HTTPException(404)
        return Response(catalog_picture(name))

    @app.websocket("/socket")
    async def socket(websocket: WebSocket) -> None:
        await attend(websocket, room, lambda: asyncio.wrap_future(scheduler.call(lectern.bundle)))

    return app
