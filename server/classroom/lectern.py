"""The teacher's side of a class: the tab that it follows, and that run's frames and copies."""

import copy
import math
import time
from dataclasses import replace

from ...runs.session import Session
from ...runs.views.frame import describe
from ...worlds.errors import InputError
from ...worlds.grid import Grid
from ..driver import log
from ..protocol import encode_message
from ..sessions import Sessions
from ..viewer import Viewer
from .bundles import pack
from .parcels import Packer, Parcel
from .protocol import Register
from .quiz import Quiz
from .room import Room
from .rules import why_not_copy

FRAMES_A_SECOND = 16
SHARE_OF_A_CORE = 0.15
BYTES_A_SECOND = 100e6
"""To all followers together. Large frames are sent less often."""
SECONDS_A_BUNDLE_KEEPS = 0.25
"""While the run plays, those who ask for a copy at about the same time get the same."""


class Lectern:
    """Only the scheduler's thread calls this. It reaches the room through the event loop."""

    def __init__(self, sessions: Sessions, room: Room) -> None:
        self._sessions, self._room = sessions, room
        self.quiz = Quiz(room)
        self._key = ""
        self._packer, self._shown, self._next_frame = Packer(), None, 0.0
        self._followers = 0
        self._noted = False, ""
        self._bundle: tuple[object, float, bytes] = None, 0.0, b""

    def lead(self, key: str) -> Viewer:
        """The class follows this tab from now on."""
        viewer, self._key = self._sessions.viewer(key), key
        self._room.soon(self._room.call_register)
        return viewer

    def tell(self, register: Register) -> None:
        for key, viewer in self._sessions.open.items():
            viewer.send(encode_message(replace(register, leading=key == self._key)))

    def bundle(self) -> bytes:
        viewer, now = self._teacher(), time.monotonic()
        if reason := self._why_not_copy(viewer.session):
            raise InputError(reason)
        state = viewer, viewer.latest_command, viewer.session.current
        same = (*state, None if viewer.session.transport.moving else viewer.changes)
        if same != self._bundle[0] or now > self._bundle[1] + SECONDS_A_BUNDLE_KEEPS:
            self._bundle = same, now, pack(viewer.session)
        return self._bundle[2]

    def turn(self) -> float:
        try:
            if self._viewer is None and self._sessions.open:  # that tab has closed
                self.lead(next(reversed(self._sessions.open)))
            viewer = self._viewer
            if viewer is None:
                self._note(False, "The teacher is not connected.")
                return math.inf
            wait = self.quiz.turn(viewer)
            self._note(True, self._why_not_copy(viewer.session))
            return min(wait, self._show(viewer))
        except Exception:
            log.exception("the class could not be shown a run")
            self.quiz.open = None
            return math.inf

    @property
    def _viewer(self) -> Viewer | None:
        return self._sessions.open.get(self._key)

    def _teacher(self) -> Viewer:
        if (viewer := self._viewer) is None:
            raise InputError("the teacher is not connected")
        return viewer

    def _why_not_copy(self, session: Session) -> str:
        return "No copies while a question is open." if self.quiz.open else why_not_copy(session)

    def _note(self, here: bool, cannot_copy: str) -> None:
        if self._noted != (here, cannot_copy):
            self._noted = here, cannot_copy
            self._room.soon(self._room.note_teacher, here, cannot_copy)

    def _show(self, viewer: Viewer) -> float:
        began = time.monotonic()
        if self._shown == (viewer, viewer.changes):
            return math.inf
        if began < self._next_frame:
            return self._next_frame - began
        self._shown = viewer, viewer.changes
        parcel = self._packer.pack(viewer.latest_command, describe(_for_all(viewer.session)))
        self._room.soon(self._broadcast, parcel)
        period = max(
            1 / FRAMES_A_SECOND,
            (time.monotonic() - began) / SHARE_OF_A_CORE,
            len(parcel.content) * self._followers / BYTES_A_SECOND,
        )
        self._next_frame = max(self._next_frame, began - period / 2) + period
        return math.inf

    def _broadcast(self, parcel: Parcel) -> None:
        self._followers = self._room.broadcast(parcel)


def _for_all(session: Session) -> Session:
    """The same runs, without what the teacher's pointer and zoom have to do with them."""
    shown = copy.copy(session)
    shown.look = replace(session.look, inspected=None)
    if isinstance(session.run.world, Grid):
        shown.look = replace(shown.look, span=None, cell=0)
    return shown
