"""The FastAPI app: one page, its files, and its socket."""

import asyncio
import mimetypes
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import FastAPI, Request, Response, WebSocket
from fastapi.middleware.trustedhost import TrustedHostMiddleware
from fastapi.responses import FileResponse, HTMLResponse, JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.middleware.base import RequestResponseEndpoint

from ..runs.deep.worker import WORKER
from ..runs.keeping.arriving import Start, method_of
from ..runs.keeping.database import data_folder
from ..runs.keeping.keeper import Keeper
from ..runs.keeping.store import Store
from ..runs.own.worker import SHARED
from ..runs.scheduler import Scheduler
from ..runs.starting import fill_cache_in_background, get_ready
from ..worlds.errors import InputError
from .connection import converse
from .entrance import Entrance
from .exports import export_routes
from .files import file_routes
from .lesson_routes import lesson_routes
from .page import PLOTLY, STATIC
from .run_routes import run_routes
from .sessions import Sessions
from .studies import study_routes

HOSTS = ["localhost", "127.0.0.1"]
"""Refusing any other Host stops a web page from reaching us through a name that it controls."""
# Plotly writes its own styles into the page.
POLICY = "default-src 'self'; style-src 'self' 'unsafe-inline'; frame-ancestors 'none'"
MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
"""Windows's registry may say otherwise, and a browser would then refuse the files."""


def create_app(start: Start, page: str, hosts: list[str] = HOSTS) -> FastAPI:
    """An app in which each new tab begins with this setup or run."""
    scheduler = Scheduler()
    keeper = Keeper(Store(data_folder()), scheduler.wake)
    sessions = Sessions(keeper, scheduler)
    entrance = Entrance(start, sessions, scheduler)

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        WORKER.wanted = True
        scheduler.start()
        get_ready(method_of(start)).add_done_callback(lambda _: fill_cache_in_background())
        yield
        await asyncio.wrap_future(scheduler.call(sessions.close_all))
        scheduler.stop()
        keeper.stop()
        WORKER.stop()
        SHARED.stop()
        WORKER.wanted = False

    app = FastAPI(lifespan=lifespan, openapi_url=None)
    app.state.sessions, app.state.scheduler = sessions, scheduler
    app.add_middleware(TrustedHostMiddleware, allowed_hosts=hosts)
    app.include_router(file_routes(sessions))
    app.include_router(run_routes(sessions, scheduler))
    app.include_router(study_routes(sessions))
    app.include_router(export_routes(sessions))
    app.include_router(lesson_routes(sessions, start))
    for suffix, kind in MEDIA_TYPES.items():
        mimetypes.add_type(kind, suffix)
    app.mount("/static", StaticFiles(directory=STATIC))

    @app.middleware("http")
    async def revalidate(request: Request, respond: RequestResponseEndpoint) -> Response:
        # Otherwise a browser could mix an older bellmap's modules with this one's.
        response = await respond(request)
        response.headers["Cache-Control"] = "no-cache"
        return response

    @app.exception_handler(InputError)
    async def refuse(request: Request, error: InputError) -> JSONResponse:
        return JSONResponse({"message": str(error)}, 400)

    @app.get("/")
    async def index() -> HTMLResponse:
        return page_response(page)

    @app.get("/plotly.js")
    def plotly() -> FileResponse:
        return FileResponse(PLOTLY)

    @app.websocket("/socket")
    async def socket(websocket: WebSocket) -> None:
        await converse(websocket, entrance, scheduler)

    return app


def page_response(page: str) -> HTMLResponse:
    return HTMLResponse(page, 200, {"Content-Security-Policy": POLICY, "Cache-Control": "no-cache"})
