"""Lessons over HTTP, since reading one is too slow for the scheduler's thread."""

from collections.abc import Callable

from fastapi import APIRouter, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import PlainTextResponse

from ..runs.keeping.arriving import Start
from ..runs.lessons.copying import Screen, step_of
from ..runs.lessons.course import course, shipped_lesson
from ..runs.lessons.lesson import Lesson
from ..runs.lessons.lesson_file import load_lesson, read_lesson
from ..runs.lessons.live import open_lesson
from ..runs.session import Session
from ..worlds.errors import InputError
from .files import upload
from .sessions import Sessions


def lesson_routes(sessions: Sessions, start: Start) -> APIRouter:
    """Each route but the list's needs a tab's secret key, so another site cannot use it."""
    router, served = APIRouter(), start if isinstance(start, Lesson) else None

    async def bring(key: str, read: Callable[[], Lesson], keep_place: bool) -> None:
        def show(session: Session) -> None:
            live = session.lesson
            again = keep_place and live and live.lesson.filename == lesson.filename
            index = min(live.index, len(lesson.steps) - 1) if live and again else 0
            open_lesson(session, lesson, index)
            sessions.viewer(key).redraw()

        await sessions.ask(key, lambda _: None)
        lesson = await run_in_threadpool(read)
        await sessions.ask(key, show)

    @router.get("/lessons")
    def listing() -> dict[str, object]:
        return {"course": course(), "served": served and served.filename}

    @router.post("/lessons/{filename}")
    async def open_shipped(session: str, filename: str) -> None:
        await bring(session, lambda: shipped_lesson(filename), keep_place=False)

    @router.post("/lesson/served")
    async def read_again(session: str) -> None:
        """The file that the command line named, as it is now."""
        if not (path := served and served.path):
            raise InputError("this server was not started with a lesson")
        await bring(session, lambda: load_lesson(path), keep_place=True)

    @router.post("/lesson/file")
    async def open_file(request: Request, session: str, filename: str) -> None:
        await sessions.ask(session, lambda _: None)
        content = await upload(request, filename)
        await bring(session, lambda: read_lesson(content, filename[:255]), keep_place=True)

    @router.get("/lesson/step")
    async def copy_screen(session: str) -> PlainTextResponse:
        screen = await sessions.ask(session, Screen.of)
        return PlainTextResponse(await run_in_threadpool(step_of, screen))

    return router
