"""Finds a connecting tab its session: a live one, a stored one, or else a new one."""

import asyncio
from asyncio import wrap_future
from collections.abc import Callable
from contextlib import suppress

from fastapi.concurrency import run_in_threadpool

from ..runs.keeping.arriving import Start, timeline_from
from ..runs.keeping.reopening import reopen_tab
from ..runs.lessons.lesson import Lesson
from ..runs.lessons.lesson_file import load_lesson
from ..runs.lessons.live import open_lesson
from ..runs.scheduler import Scheduler
from ..runs.session import Session
from ..worlds.errors import InputError
from .sessions import Send, Sessions
from .viewer import Viewer


class Entrance:
    def __init__(self, start: Start, sessions: Sessions, scheduler: Scheduler) -> None:
        self.sessions, self._start, self._scheduler = sessions, start, scheduler
        self._one_at_a_time = asyncio.Lock()

    async def admit(self, asked: str, send: Send) -> tuple[str, Viewer]:
        if asked and (found := await self._find(asked, send)):
            return found
        start, call = self._start, self._scheduler.call
        session = await run_in_threadpool(session_from, start, self._scheduler.wake)
        return await wrap_future(
            call(lambda: self.sessions.begin(session, start, bool(asked), send))
        )

    async def _find(self, key: str, send: Send) -> tuple[str, Viewer] | None:
        sessions, keeper, call = self.sessions, self.sessions.keeper, self._scheduler.call
        # Of two tabs that come back with one key, the second must find the first.
        async with self._one_at_a_time:
            if live := await wrap_future(call(lambda: sessions.resume(key, send))):
                return live
            stored = await wrap_future(
                keeper.later(lambda: reopen_tab(keeper.store, key, keeper.wake))
            )
            return stored and await wrap_future(call(lambda: sessions.restore(key, stored, send)))


def session_from(start: Start, wake: Callable[[], None]) -> Session:
    session = Session(timeline_from(start), wake)
    if isinstance(lesson := start, Lesson):
        with suppress(InputError):  # its author may be halfway through an edit
            lesson = load_lesson(lesson.path) if lesson.path else lesson
        session.current.mark_staged()
        open_lesson(session, lesson)
    return session
