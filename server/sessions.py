"""Which tab has which session. Only the scheduler's thread calls this."""

import secrets
import time
from collections.abc import Callable

from ..runs.scheduler import Scheduler
from ..runs.session import Session
from ..runs.setup import Setup
from ..worlds.errors import InputError
from .protocol import Hello, encode_message
from .viewer import Viewer

CLOSED_SESSIONS_KEPT = 32
SECONDS_TO_KEEP_PLAYING = 3
"""A tab that is back this soon was only refreshed, and plays on."""


class Sessions:
    def __init__(self, setup: Setup, scheduler: Scheduler) -> None:
        self._setup, self._scheduler = setup, scheduler
        self._open: dict[str, Viewer] = {}
        self._closed: dict[str, tuple[Session, float]] = {}

    def open(self, asked: str, send: Callable[[str | bytes], None]) -> tuple[str, Viewer]:
        key, lost = secrets.token_urlsafe(16), False
        if asked in self._closed:
            key, (session, since) = asked, self._closed.pop(asked)
            if time.time() - since > SECONDS_TO_KEEP_PLAYING:
                session.transport.playback.pause()
        elif asked in self._open:
            # Either a duplicated tab, or one whose old socket is not yet known to be dead.
            # A copy is right for both.
            session = self._open[asked].session.copy()
        else:
            session, lost = Session(self._setup, self._scheduler.wake), bool(asked)
        send(encode_message(Hello(key, lost)))
        viewer = self._open[key] = Viewer(session, send, self._scheduler.wake)
        self._scheduler.turns.append(viewer.turn)
        return key, viewer

    def find(self, key: str) -> Session:
        if key not in self._open:
            raise InputError("this tab is not connected; try again in a moment")
        return self._open[key].session

    def close(self, key: str) -> None:
        viewer = self._open.pop(key, None)
        if viewer is None:  # the server is stopping, and has closed them all
            return
        viewer.finish()
        self._scheduler.turns.remove(viewer.turn)
        for lane in viewer.session.lanes:
            lane.examiner.stop()
        self._closed[key] = viewer.session, time.time()
        if len(self._closed) > CLOSED_SESSIONS_KEPT:
            # The oldest goes, but one with work in it never goes before one without.
            del self._closed[min(self._closed, key=lambda k: self._closed[k][0].has_work)]

    def close_all(self) -> None:
        for key in list(self._open):
            self.close(key)
