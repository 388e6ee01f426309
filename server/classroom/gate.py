"""Lets only the teacher through. The secret link leaves a cookie, and is then off the screen."""

import hashlib
import secrets

from fastapi.requests import HTTPConnection
from fastapi.responses import PlainTextResponse, RedirectResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose

REFUSAL = "This page is the teacher's. Open it with the link that bellmap printed when it started."


class Gate:
    def __init__(self, app: ASGIApp, secret: str) -> None:
        self._app, self._secret = app, secret
        # Cookies ignore ports, so two classes on one machine need two names.
        self._cookie = f"teacher-{hashlib.sha256(secret.encode()).hexdigest()[:8]}"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await self._choose(HTTPConnection(scope))(scope, receive, send)

    def _choose(self, asked: HTTPConnection) -> ASGIApp:
        over_http = asked.scope["type"] == "http"
        if over_http and self._is_secret(asked.query_params.get("key", "")):
            # With no path and a relative address, both hold under whatever prefix a proxy adds.
            response = RedirectResponse("./", 303)
            secure = asked.url.scheme == "https"
            response.set_cookie(self._cookie, self._secret, path=None, secure=secure, httponly=True)
            return response
        if self._is_secret(asked.cookies.get(self._cookie, "")):
            return self._app
        return PlainTextResponse(REFUSAL, 403) if over_http else WebSocketClose()

    def _is_secret(self, text: str) -> bool:
        return secrets.compare_digest(text.encode(), self._secret.encode())
