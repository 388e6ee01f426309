"""Runs over HTTP: the stored ones, and files and links going in and out."""

from asyncio import wrap_future
from collections.abc import Callable
from dataclasses import asdict
from typing import Annotated, Any

from fastapi import APIRouter, Path, Request, Response
from fastapi.concurrency import run_in_threadpool

from ..runs.keeping.arriving import Arrival, Start, name_of, timeline_from
from ..runs.keeping.reopening import reopen_run
from ..runs.keeping.store import UNNAMED_BYTES_KEPT, UNNAMED_RUNS_KEPT, file_of
from ..runs.lane import Lane
from ..runs.saving.links import Link, LinkTooLong, link_of, read_link
from ..runs.saving.run_file import Saved, read_run, saved_of, write_run
from ..runs.scheduler import Scheduler
from .files import attachment, upload
from .sessions import Sessions
from .viewer import Viewer

Number = Annotated[int, Path(ge=1, lt=2**63)]


def run_routes(sessions: Sessions, scheduler: Scheduler) -> APIRouter:
    """Each route needs a tab's secret key, so another site cannot use it."""
    router, keeper, store = APIRouter(), sessions.keeper, sessions.keeper.store

    async def ask[T](key: str, question: Callable[[Viewer], T]) -> T:
        return await wrap_future(scheduler.call(lambda: question(sessions.viewer(key))))

    async def in_store[T](key: str, work: Callable[[], T], reveals: bool = True) -> T:
        """After every open tab's latest steps have reached it."""

        def flush(viewer: Viewer) -> None:
            if reveals:
                viewer.session.look.check_in_sight()
            sessions.flush()

        await ask(key, flush)
        return await wrap_future(keeper.later(work))

    async def on_screen(key: str) -> Saved:
        def take(viewer: Viewer) -> Saved:
            viewer.session.look.check_in_sight()
            lane = viewer.session.current
            return saved_of(lane.timeline, keeper.record(lane).name)

        return await ask(key, take)

    async def bring(key: str, start: Start) -> None:
        lane = Lane(await run_in_threadpool(timeline_from, start), scheduler.wake)
        known = isinstance(start, Link) and await in_store(
            key, lambda: store.lists(start), reveals=False
        )

        def show(viewer: Viewer) -> None:
            if known:
                keeper.inherit(lane)
            keeper.record(lane).name = name_of(start)
            viewer.arrival = Arrival(lane, start)
            viewer.session.open([lane])
            viewer.redraw()

        await ask(key, show)

    @router.get("/runs")
    async def listing(session: str) -> dict[str, Any]:
        entries = await in_store(session, store.entries)
        shown, failure = await ask(
            session, lambda it: ([lane.number for lane in it.session.lanes], it.autosave.failure)
        )
        return {
            "runs": [asdict(entry) | {"on_screen": entry.number in shown} for entry in entries],
            "failure": failure,
            "kept": {"runs": UNNAMED_RUNS_KEPT, "bytes": UNNAMED_BYTES_KEPT},
        }

    @router.post("/runs/{number}/open")
    async def reopen(session: str, number: Number) -> None:
        def return_to(viewer: Viewer) -> bool:
            viewer.redraw()
            return sessions.take_over(number, viewer.session) or viewer.session.return_to(number)

        if await ask(session, return_to):
            return
        reopened = await in_store(session, lambda: reopen_run(store, number, scheduler.wake))

        def show(viewer: Viewer) -> None:
            keeper.inherit(*reopened)
            viewer.session.open([reopened.lane])
            viewer.redraw()

        await ask(session, show)

    @router.post("/runs/{number}/name")
    async def rename(session: str, number: Number, name: str) -> None:
        name = await in_store(session, lambda: store.rename(number, name))
        await ask(session, lambda _: keeper.rename(number, name))

    @router.delete("/runs/{number}")
    async def delete(session: str, number: Number) -> None:
        await in_store(session, lambda: store.delete(number))

        def forget(viewer: Viewer) -> None:
            keeper.rename(number, "")
            viewer.session.drop_earlier(number)
            viewer.redraw()

        await ask(session, forget)

    @router.get("/runs/{number}/file")
    async def stored_file(session: str, number: Number) -> Response:
        recovered = await in_store(session, lambda: store.recover(number))
        title = recovered.name or recovered.timeline.run.world.name
        return attachment(await run_in_threadpool(file_of, recovered), title, "bellmap")

    @router.get("/run/file")
    async def download(session: str) -> Response:
        saved = await on_screen(session)
        title = saved.name or saved.head.setup.world.name
        return attachment(await run_in_threadpool(write_run, saved), title, "bellmap")

    @router.post("/run/file")
    async def open_file(request: Request, session: str, filename: str) -> None:
        await ask(session, lambda _: None)
        content = await upload(request, filename)
        await bring(session, await run_in_threadpool(read_run, content, filename[:255]))

    @router.get("/run/link")
    async def link(session: str) -> dict[str, Any]:
        """What follows `#run=`, or null if that would be too long."""
        saved = await on_screen(session)
        try:
            text = await run_in_threadpool(link_of, saved)
        except LinkTooLong:
            text = None
        return {"link": text, "steps": saved.cursor}

    @router.post("/run/link")
    async def open_link(request: Request, session: str) -> None:
        await ask(session, lambda _: None)
        text = (await upload(request, "that link")).decode(errors="replace")
        await bring(session, await run_in_threadpool(read_link, text))

    return router
