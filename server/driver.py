"""Drives one session: its commands in, its turns, and its frames out."""

import logging
import math
import time
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable

from ..agents.method import Method
from ..runs.edits import Move
from ..runs.own.following import Follower
from ..runs.session import Session
from ..runs.starting import get_ready, is_ready
from ..worlds.errors import InputError
from .commands import carry_out, needs_compiled_loop
from .protocol import Command, MoveAgent, Refusal, Set

FRAMES_SHARE_OF_A_CORE = 0.3
SECONDS_FOR_THE_HAND = 0.08
"""A slider that has moved will move again, and a browser that is drawing would keep it waiting."""
SECONDS_FOR_COMMANDS = 0.02
SECONDS_TO_AWAIT_THE_ANSWER = 0.012
SECONDS_TO_AWAIT_A_MOVE = 0.004

log = logging.getLogger("bellmap")


class Driver(ABC):
    """Any thread may add to its `inbox`; the scheduler's thread calls `turn`."""

    frames_a_second: float

    def __init__(self, session: Session, wake: Callable[[], None]) -> None:
        self.session = session
        self.inbox: deque[Command] = deque()
        self.changes = 0
        """Goes up whenever a frame would look different."""
        self.latest_command = 0
        self._wake = wake
        self._awaited: set[Method] = set()
        self._follower = Follower(session)
        self._changes_shown = -1
        self._next_frame = self._patience = 0.0
        self._was_ready = self._answering = False

    def turn(self) -> float:
        try:
            # A command's frame goes out before the next slice of learning, not after it.
            return min(self._obey(), self._show(), self._learn(), self._show(), self._keep())
        except Exception:
            # One session's fault must not stop the thread that all of them share.
            log.exception("a run failed")
            self.session.transport.pause()
            self._refuse(Refusal("something failed; the terminal has the details"))
            return math.inf

    def redraw(self) -> None:
        """The session has been changed by something other than a command."""
        self.changes += 1

    @abstractmethod
    def _refuse(self, refusal: Refusal) -> None: ...

    @abstractmethod
    def _wants_frame(self) -> bool: ...

    @abstractmethod
    def _send_frame(self) -> bool:
        """False if it has to wait."""

    @abstractmethod
    def _keep(self) -> float:
        """Look after what is stored of the session. Returns the seconds until more is due."""

    def _carry_out(self, command: Command) -> None:
        carry_out(command, self.session)

    def _obey(
        self, seconds: float = SECONDS_FOR_COMMANDS, patience: float = SECONDS_TO_AWAIT_A_MOVE
    ) -> float:
        # A heap of commands must not keep other tabs, or this one's frames, waiting.
        deadline = time.monotonic() + seconds
        while self.inbox:
            if needs_compiled_loop(self.inbox[0]) and not self._is_ready():
                break
            if time.monotonic() > deadline:
                return 0
            command, transport = self.inbox[0], self.session.transport
            if isinstance(command, MoveAgent) and transport.awaits(Move(command.action), patience):
                return 0
            self.inbox.popleft()
            if self.inbox and _outdates(self.inbox[0], command):
                continue
            self.latest_command, self._next_frame = command.id or self.latest_command, 0.0
            self.changes += 1
            self._answering |= isinstance(command, Set)
            transport.playback.expect_commands()
            try:
                self._carry_out(command)
            except InputError as error:
                self._refuse(Refusal(str(error), command.id))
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
        self.changes += ready != self._was_ready
        self._was_ready = ready
        if not ready:
            return math.inf
        before = [lane.run.steps for lane in session.lanes], transport.moving, transport.reports
        try:
            wait = transport.turn()
        except InputError as error:
            transport.pause()
            self._refuse(Refusal(str(error)))
            wait = math.inf
        self.changes += before != (
            [lane.run.steps for lane in session.lanes],
            transport.moving,
            transport.reports,
        )
        news, due = self._follower.turn()
        self.changes, wait = self.changes + news, min(wait, due)
        for lane in session.lanes:
            if lane.examiner.collect():
                self.changes, wait = self.changes + 1, 0
            wait = min(wait, lane.examine())
        return wait

    def _show(self) -> float:
        # A frame is made only when it can be sent, so none grows old in a buffer.
        if self._changes_shown == self.changes or not self._wants_frame():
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
        if not self._send_frame():
            return math.inf
        self._changes_shown, self._patience = self.changes, 0.0
        # Counting from when this frame was due keeps late turns from lowering the rate.
        period = max(1 / self.frames_a_second, (time.monotonic() - began) / FRAMES_SHARE_OF_A_CORE)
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
