"""The table and the curves as files: copied on the scheduler's thread, and written off it."""

from fastapi import APIRouter, Response
from fastapi.concurrency import run_in_threadpool

from ..runs.exports import curves_csv, curves_of, table_csv, table_latex
from .sessions import Sessions

BYTE_ORDER_MARK = "\ufeff"
"""Without it, Excel does not read a CSV file as UTF-8."""


def export_routes(sessions: Sessions) -> APIRouter:
    """Each route needs a tab's secret key, so another site cannot use it."""
    router = APIRouter(prefix="/export")

    @router.get("/table.csv")
    async def table(session: str) -> Response:
        learned = await sessions.ask(session, lambda it: it.current.shown())
        return spreadsheet(await run_in_threadpool(table_csv, learned))

    @router.get("/table.tex")
    async def typeset_table(session: str) -> Response:
        learned = await sessions.ask(session, lambda it: it.current.shown())
        return Response(await run_in_threadpool(table_latex, learned), media_type="text/x-tex")

    @router.get("/curves.csv")
    async def curves(session: str) -> Response:
        copies = await sessions.ask(session, curves_of)
        return spreadsheet(await run_in_threadpool(curves_csv, copies))

    return router


def spreadsheet(text: str) -> Response:
    return Response(text if text.isascii() else BYTE_ORDER_MARK + text, media_type="text/csv")
