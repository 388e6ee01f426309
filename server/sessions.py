"""Which tab has which session. Only the scheduler's thread calls this."""

import asyncio
import secrets
import time
from collections.abc import Callable

from ..runs.keeping.arriving import Arrival, Start, name_of
from ..runs.keeping.autosave import Autosave
from ..runs.keeping.keeper import Keeper
from ..runs.keeping.reopening import ReopenedTab
from ..runs.scheduler import Scheduler
from ..runs.session import Session
from ..worlds.errors import InputError
from .protocol import Hello, encode_message
from .viewer import Viewer

CLOSED_SESSIONS_KEPT = 32
CLOSED_SESSIONS_READY = 2
SECONDS_TO_KEEP_PLAYING = 3
"""A tab that is back this soon was only refreshed, and plays on."""

Send = Callable[[str | bytes], None]


class Sessions:
    def __init__(self, keeper: Keeper, scheduler: Scheduler) -> None:
        self.keeper, self._scheduler = keeper, scheduler
        self.open: dict[str, Viewer] = {}
        self._closed: dict[str, tuple[Session, float]] = {}
        self._unwatched: dict[str, Viewer] = {}
        """Closed tabs whose training goes on."""

    def resume(self, asked: str, send: Send) -> tuple[str, Viewer] | None:
        """Return to a session that this server has, if it has that one."""
        if viewer := self._unwatched.pop(asked, None):
            self._scheduler.turns.remove(viewer.turn)
            viewer.session.transport.watched = True
            return self._attach(asked, viewer.session, send)
        if asked in self._closed:
            session, since = self._closed.pop(asked)
            if time.time() - since > SECONDS_TO_KEEP_PLAYING:
                session.transport.playback.pause()
            return self._attach(asked, session, send)
        if asked in self.open:
            # Either a duplicated tab, or one whose old socket is not yet known to be dead.
            # A copy is right for both.
            session = self.open[asked].session.copy()
            for lane in session.all_lanes:
                self.keeper.inherit(lane)
            return self._attach(new_key(), session, send)
        return None

    def restore(self, key: str, stored: ReopenedTab, send: Send) -> tuple[str, Viewer]:
        for reopened in stored.runs:
            self.keeper.inherit(*reopened)
        return self._attach(key, stored.session, send)

    def begin(self, session: Session, start: Start, lost: bool, send: Send) -> tuple[str, Viewer]:
        self.keeper.inherit(session.current, name_of(start))  # every new tab begins with the same
        key, viewer = self._attach(new_key(), session, send, lost)
        viewer.arrival = Arrival(session.current, start)
        return key, viewer

    def flush(self) -> None:
        for viewer in *self.open.values(), *self._unwatched.values():
            viewer.autosave.flush()

    def viewer(self, key: str) -> Viewer:
        if key not in self.open:
            raise InputError("this tab is not connected; try again in a moment")
        return self.open[key]

    async def ask[T](self, key: str, question: Callable[[Session], T]) -> T:
        """For the event loop: have the scheduler's thread put a question to a tab's session."""
        answer = self._scheduler.call(lambda: question(self.viewer(key).session))
        return await asyncio.wrap_future(answer)

    def close(self, key: str) -> None:
        viewer = self.open.pop(key, None)
        if viewer is None:  # the server is stopping, and has closed them all
            return
        viewer.finish()
        if viewer.session.transport.goes_on_unwatched:
            self.stop_unwatched()  # two would only halve each other's speed, with nobody to see
            viewer.unwatch()
            self._unwatched[key] = viewer
        else:
            self._put_away(key, viewer)

    def take_over(self, number: int, session: Session) -> bool:
        """If a closed tab is training this run, move it here with its buffer and checkpoints."""
        for closed in [viewer.session for viewer in self._unwatched.values()]:
            if (lane := closed.current).number == number:
                playing = closed.transport.playback.playing
                self.stop_unwatched()
                closed.lanes = [lane.copy()]  # in case that tab comes back after all
                self.keeper.inherit(closed.current)
                session.open([lane])
                if playing:
                    session.transport.playback.play()
                return True
        return False

    def stop_unwatched(self) -> None:
        for key, viewer in list(self._unwatched.items()):
            viewer.session.transport.pause()
            viewer.finish()
            self._put_away(key, self._unwatched.pop(key))

    def _put_away(self, key: str, viewer: Viewer) -> None:
        self._scheduler.turns.remove(viewer.turn)
        for lane in viewer.session.lanes:
            lane.examiner.stop()
        self._closed[key] = viewer.session, time.time()
        # All but the latest few give up their snapshots and tables. A refresh keeps them.
        for session, _ in list(self._closed.values())[
            -CLOSED_SESSIONS_READY - 1 : -CLOSED_SESSIONS_READY
        ]:
            for lane in session.lanes:
                lane.timeline.shelve()
        if len(self._closed) > CLOSED_SESSIONS_KEPT:
            # The oldest goes, but one with work in it never goes before one without.
            del self._closed[min(self._closed, key=lambda k: self._closed[k][0].has_work)]

    def close_all(self) -> None:
        for key in list(self.open):
            self.close(key)
        self.stop_unwatched()

    def _attach(
        self, key: str, session: Session, send: Send, lost: bool = False
    ) -> tuple[str, Viewer]:
        send(encode_message(Hello(key, lost)))
        autosave = Autosave(self.keeper, key, session)
        viewer = self.open[key] = Viewer(session, autosave, send, self._scheduler.wake)
        self._scheduler.turns.append(viewer.turn)
        return key, viewer


def new_key() -> str:
    return secrets.token_urlsafe(16)
