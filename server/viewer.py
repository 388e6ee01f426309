"""One open page: it acknowledges each frame, and its runs are stored."""

import math
from collections import deque
from collections.abc import Callable

from ..runs.keeping.arriving import Arrival
from ..runs.keeping.autosave import Autosave
from ..runs.session import Session
from ..runs.views.frame import describe
from .driver import Driver
from .protocol import (
    MAX_FRAMES_IN_FLIGHT,
    Command,
    Drawn,
    MoveAgent,
    Refusal,
    encode_frame,
    encode_message,
)

SECONDS_FOR_A_LAST_MOVE = 0.25
NOT_SAVING = "Runs are not being saved: {}. You can go on, and download a run from Share."
DIFFERS = (
    "This run's numbers differ from those of the sender. Its world, seed and edits are the same,"
    " but another machine or version can round differently."
)


class Viewer(Driver):
    """The event loop calls `receive`."""

    frames_a_second = 32.5

    def __init__(
        self,
        session: Session,
        autosave: Autosave,
        send: Callable[[str | bytes], None],
        wake: Callable[[], None],
    ) -> None:
        super().__init__(session, wake)
        self.autosave, self.send = autosave, send
        self.arrival: Arrival | None = None
        self._frames_sent = self._frames_drawn = 0
        self._was_failing = False

    def receive(self, command: Command) -> None:
        if isinstance(command, Drawn):
            self._frames_drawn = min(self._frames_drawn + 1, self._frames_sent)
        else:
            self.inbox.append(command)

    def finish(self) -> None:
        """A closing tab's last commands still count."""
        if self._obey(math.inf, SECONDS_FOR_A_LAST_MOVE) == 0:  # but for moves that take too long
            self.inbox = deque(each for each in self.inbox if not isinstance(each, MoveAgent))
            self._obey(math.inf)
        self.autosave.flush()

    def unwatch(self) -> None:
        """Its tab has closed, and its turns go on."""
        self.session.transport.watched, self.send = False, lambda message: None
        self._frames_sent = self._frames_drawn + MAX_FRAMES_IN_FLIGHT

    def _refuse(self, refusal: Refusal) -> None:
        self.send(encode_message(refusal))

    def _wants_frame(self) -> bool:
        return self._frames_sent - self._frames_drawn < MAX_FRAMES_IN_FLIGHT

    def _send_frame(self) -> bool:
        if not self.autosave.secure():  # a frame confirms only what would outlive a crash
            return False
        frame = encode_frame(self.latest_command, describe(self.session))
        self._frames_sent += 1
        self.send(frame)
        return True

    def _keep(self) -> float:
        wait, failure = self.autosave.turn(), self.autosave.failure
        if failure and not self._was_failing:
            self._refuse(Refusal(NOT_SAVING.format(failure)))
        self._was_failing = bool(failure)
        if self.arrival and self.arrival.differs():
            self._refuse(Refusal(DIFFERS))
        return wait
