"""One open page: its commands in, its session's turns, and its frames out."""

import logging
import math
import time
from collections import deque
from collections.abc import Callable

from ..agents.method import Method
from ..runs.keeping.arriving import Arrival
from ..runs.keeping.autosave import Autosave
from ..runs.own.following import Follower
from ..runs.session import Session
from ..runs.starting import get_ready, is_ready
from ..runs.views.frame import describe
from ..worlds.errors import InputError
from .commands import carry_out, needs_compiled_loop
from .protocol import (
    MAX_FRAMES_IN_FLIGHT,
    Command,
    Drawn,
    Refusal,
    Set,
    encode_frame,
    encode_message,
)

FRAMES_A_SECOND = 32.5
FRAMES_SHARE_OF_A_CORE = 0.3
SECONDS_FOR_THE_HAND = 0.08
"""A slider that has moved will move again, and a browser that is drawing would keep it waiting."""
SECONDS_FOR_COMMANDS = 0.02
SECONDS_TO_AWAIT_THE_ANSWER = 0.012
NOT_SAVING = "Runs are not being saved: {}. You can go on, and download a run from Share."
DIFFERS = (
    "This run's numbers differ from those of the sender. Its world, seed and edits are the same,"
    " but another machine or version can round differently."
)

log = logging.getLogger("bellmap")


class Viewer:
    """The event loop calls `receive`; the scheduler's thread calls `turn`."""

    def __init__(
        self,
        session: Session,
        autosave: Autosave,
        send: Callable[[str | bytes], None],
        wake: Callable[[], None],
    ) -> None:
        self.session, self.autosave = session, autosave
        self.arrival: Arrival | None = None
        self.inbox: deque[Command] = deque()
        self._send, self._wake = send, wake
        self._awaited: set[Method] = set()
        self._follower = Follower(session)
        self._frames_sent = self._frames_drawn = 0
        self._latest_command = 0
        self._stale = True
        self._next_frame = self._patience = 0.0
        self._was_ready = self._was_failing = self._answering = False

    def receive(self, command: Command) -> None:
        if isinstance(command, Drawn):
            self._frames_drawn = min(self._frames_drawn + 1, self._frames_sent)
        else:
            self.inbox.append(command)

    def turn(self) -> float:
        try:
            # A command's frame goes out before the next slice of learning, not after it.
            return min(self._obey(), self._show(), self._learn(), self._show(), self._keep())
        except Exception:
            # One session's fault must not stop the thread that all of them share.
            log.exception("a run failed")
            self.session.transport.pause()
            self._send(encode_message(Refusal("something failed; the terminal has the details")))
            return math.inf

    def finish(self) -> None:
        """A closing tab's last commands still count."""
        self._obey(math.inf)
        self.autosave.flush()

    def unwatch(self) -> None:
        """Its tab has closed, and its turns go on."""
        self.session.transport.watched, self._send = False, lambda message: None
        self._frames_sent = self._frames_drawn + MAX_FRAMES_IN_FLIGHT

    def redraw(self) -> None:
        """The session has been changed by something other than a command."""
        self._stale = True

    def _keep(self) -> float:
        wait, failure = self.autosave.turn(), self.autosave.failure
        if failure and not self._was_failing:
            self._send(encode_message(Refusal(NOT_SAVING.format(failure))))
        self._was_failing = bool(failure)
        if self.arrival and self.arrival.differs():
            self._send(encode_message(Refusal(DIFFERS)))
        return wait

    def _obey(self, seconds: float = SECONDS_FOR_COMMANDS) -> float:
        # A heap of commands must not keep other tabs, or this one's frames, waiting.
        deadline = time.monotonic() + seconds
        while self.inbox:
            if needs_compiled_loop(self.inbox[0]) and not self._is_ready():
                break
            if time.monotonic() > deadline:
                return 0
            command = self.inbox.popleft()
            if self.inbox and _outdates(self.inbox[0], command):
                continue
            self._latest_command, self._stale, self._next_frame = command.id, True, 0.0
            self._answering |= isinstance(command, Set)
            self.session.transport.playback.expect_commands()
            try:
                carry_out(command, self.session)
            except InputError as error:
                self._send(encode_message(Refusal(str(error), command.id)))
            if command.type in ("episode", "phase"):
                self._learn()  # so that a short episode is over before the next command
        return math.inf

    def _is_ready(self) -> bool:
        """Whether every loop on screen is compiled. Those that are not are asked for."""
        methods = {lane.run.setup.method for lane in self.session.lanes}
        missing = {method for method in methods if not is_ready(method)}
        for method in missing - self._awaited:
            get_ready(method).add_done_callback(lambda _: self._wake())
        self._awaited = missing
        return not missing

    def _learn(self) -> float:
        session, transport, ready = self.session, self.session.transport, self._is_ready()
        self._stale |= ready != self._was_ready
        self._was_ready = ready
        if not ready:
            return math.inf
        before = [lane.run.steps for lane in session.lanes], transport.moving, transport.reports
        try:
            wait = transport.turn()
        except InputError as error:
            transport.pause()
            self._send(encode_message(Refusal(str(error))))
            wait = math.inf
        self._stale |= before != (
            [lane.run.steps for lane in session.lanes],
            transport.moving,
            transport.reports,
        )
        news, due = self._follower.turn()
        self._stale, wait = self._stale or news, min(wait, due)
        for lane in session.lanes:
            if lane.examiner.collect():
                self._stale, wait = True, 0
            wait = min(wait, lane.examine())
        return wait

    def _show(self) -> float:
        # A frame is made only when it can be sent, so none grows old in a buffer.
        if not self._stale or self._frames_sent - self._frames_drawn >= MAX_FRAMES_IN_FLIGHT:
            return math.inf
        began = time.monotonic()
        if began < self._next_frame:
            return self._next_frame - began
        if self.session.look.layer == "error" and not self.session.current.examiner.answer(
            self.session.run
        ):
            # A small world is solved in a moment, which beats a blank frame at each edit.
            self._patience = self._patience or began + SECONDS_TO_AWAIT_THE_ANSWER
            if began < self._patience:
                return self._patience - began
        if not self.autosave.secure():  # a frame confirms only what would outlive a crash
            return math.inf
        self._stale, self._patience = False, 0.0
        frame = encode_frame(self._latest_command, describe(self.session))
        self._frames_sent += 1
        self._send(frame)
        # Counting from when this frame was due keeps late turns from lowering the rate.
        period = max(1 / FRAMES_A_SECOND, (time.monotonic() - began) / FRAMES_SHARE_OF_A_CORE)
        self._next_frame = max(self._next_frame, began - period / 4) + period
        if self._answering and self.session.transport.playback.playing:
            self._next_frame = max(self._next_frame, began + SECONDS_FOR_THE_HAND)
        self._answering = False
        return math.inf


def _outdates(later: Command, earlier: Command) -> bool:
    """Where a dragged slider gets ahead of the server, only its latest position matters."""
    if not (isinstance(earlier, Set) and isinstance(later, Set)):
        return False
    return earlier.name == later.name and "." not in earlier.name
