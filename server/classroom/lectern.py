"""The teacher's side of a class: the tab that it follows, and the question that stands."""

import copy
import math
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from ...runs.predictions import OVERTAKEN, NextAction, Prediction, next_action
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
from .room import Room
from .rules import why_not_copy

FRAMES_A_SECOND = 16
SHARE_OF_A_CORE = 0.15
BYTES_A_SECOND = 100e6
"""To all followers together. Large frames are sent less often."""
SECONDS_A_BUNDLE_KEEPS = 0.25
"""While the run plays, those who ask for a copy at about the same time get the same."""
SECONDS_TO_SEE_THE_VOTE = 1.5


class Lectern:
    """Only the scheduler's thread calls this. It reaches the room through the event loop."""

    on_loop: Callable[..., object]
    """Given once the loop runs."""

    def __init__(self, sessions: Sessions, room: Room) -> None:
        self._sessions, self._room = sessions, room
        self._key = ""
        self._packer, self._shown, self._next_frame = Packer(), None, 0.0
        self._followers = 0
        self._noted = False, ""
        self._prediction: Prediction | None = None
        self._driving = False
        self._ask_again_at = math.inf
        self._bundle: tuple[object, float, bytes] = None, 0.0, b""

    def lead(self, key: str) -> None:
        """The class follows this tab from now on."""
        self._sessions.viewer(key)  # refuses a key that no open tab has
        self._key = key
        self.on_loop(self._room.call_register)

    def tell(self, register: Register) -> None:
        for key, viewer in self._sessions.open.items():
            viewer.send(encode_message(replace(register, leading=key == self._key)))

    def ask(self, predict: Callable[[Session], Prediction]) -> None:
        viewer = self._teacher()
        self.dismiss()
        viewer.redraw()
        self._prediction, self._driving = predict(viewer.session), False
        drives = isinstance(self._prediction, NextAction)
        self.on_loop(self._room.put, self._prediction.question, drives)
        viewer.session.wake()

    def reveal(self) -> None:
        viewer = self._teacher()
        if self._prediction:
            viewer.redraw()
            self._prediction.reveal(viewer.session)
            self._settle(viewer)

    def drive(self, action: str) -> None:
        """Take the class's action, and then ask for the next."""
        viewer = self._teacher()
        if isinstance(self._prediction, NextAction) and not self._driving:
            self._driving = True
            self._prediction.drive(viewer.session, action)
            viewer.redraw()
            self._settle(viewer)

    def dismiss(self) -> None:
        asked, self._prediction, self._ask_again_at = self._prediction, None, math.inf
        self.on_loop(self._room.put, None)
        if asked and (viewer := self._viewer):
            asked.withdraw(viewer.session)
            viewer.redraw()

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
            viewer = self._viewer
            if viewer is None:
                self._note(False, "The teacher is not connected.")
                return math.inf
            self._settle(viewer)
            self._note(True, self._why_not_copy(viewer.session))
            return min(self._ask_again(), self._show(viewer))
        except Exception:
            log.exception("the class could not be shown a run")
            self.dismiss()
            return math.inf

    @property
    def _viewer(self) -> Viewer | None:
        return self._sessions.open.get(self._key)

    def _teacher(self) -> Viewer:
        if (viewer := self._viewer) is None:
            raise InputError("the teacher is not connected")
        return viewer

    def _why_not_copy(self, session: Session) -> str:
        return "No copies while a question is open." if self._prediction else why_not_copy(session)

    def _note(self, here: bool, cannot_copy: str) -> None:
        if self._noted != (here, cannot_copy):
            self._noted = here, cannot_copy
            self.on_loop(self._room.note_teacher, here, cannot_copy)

    def _settle(self, viewer: Viewer) -> None:
        if truth := self._prediction and self._prediction.truth(viewer.session):
            if self._driving and truth != OVERTAKEN:
                self._ask_again_at = time.monotonic() + SECONDS_TO_SEE_THE_VOTE
            self._prediction = None
            viewer.redraw()
            viewer.session.wake()
            self.on_loop(self._room.settle, truth)

    def _ask_again(self) -> float:
        if time.monotonic() >= self._ask_again_at:
            self._ask_again_at = math.inf
            if not self._teacher().session.transport.moving:
                with suppress(InputError):  # the teacher has turned to a run that takes no action
                    self.ask(next_action)
        return self._ask_again_at - time.monotonic()

    def _show(self, viewer: Viewer) -> float:
        began = time.monotonic()
        if self._shown == (viewer, viewer.changes):
            return math.inf
        if began < self._next_frame:
            return self._next_frame - began
        self._shown = viewer, viewer.changes
        parcel = self._packer.pack(viewer.latest_command, describe(_for_all(viewer.session)))
        self.on_loop(self._broadcast, parcel)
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
