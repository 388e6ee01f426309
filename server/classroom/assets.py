"""The page's files for students: compressed once and kept, since a whole hall asks at once."""

import gzip
import mimetypes
import zlib
from pathlib import Path

from fastapi import Request, Response
from starlette.routing import Route

from ..page import PLOTLY, STATIC


def asset_routes() -> list[Route]:
    paths = {f"/static/{p.relative_to(STATIC).as_posix()}": p for p in STATIC.rglob("*.*")}
    packed = {name: _packed(path) for name, path in (paths | {"/plotly.js": PLOTLY}).items()}

    async def asset(request: Request) -> Response:
        if (found := packed.get(request.scope["path"])) is None:
            return Response(status_code=404)
        content, headers = found
        if request.headers.get("If-None-Match") == headers["ETag"]:
            return Response(None, 304, headers)
        return Response(content, 200, headers)

    return [Route("/static/{path:path}", asset), Route("/plotly.js", asset)]


def _packed(path: Path) -> tuple[bytes, dict[str, str]]:
    content = path.read_bytes()
    return gzip.compress(content, 6), {
        "Content-Type": f"{mimetypes.guess_type(path)[0]}; charset=utf-8",
        "Content-Encoding": "gzip",
        "Cache-Control": "no-cache",
        "ETag": f'"{zlib.crc32(content):x}"',
    }
