"""One student's private copy, within its allowance of memory."""

import math
from collections.abc import Callable
from dataclasses import replace

from ...agents.registry import METHODS
from ...runs.edits import Edit, Paint, Replace
from ...runs.examiner import CHECKS_SHARE_OF_A_CORE
from ...runs.lane import summary_of
from ...runs.session import Session
from ...runs.views.frame import describe
from ...worlds.errors import InputError
from ..driver import Driver
from ..protocol import Command, Refusal
from .bundles import Bundle, pack
from .letters import Offered
from .parcels import Packer, Parcel
from .rules import EDITS, check_command, may_run

SNAPSHOT_BYTES = 1_000_000
"""For the runs on screen, together."""
ALL_BYTES = 5_000_000
"""A run keeps a few snapshots whatever their size, and a long episode can make them large."""
EDIT_BYTES = 1_000_000
EARLIER_RUNS_KEPT = 2
MOST_COMMANDS_WAITING = 256
ALL_CHECKS_SHARE = 0.1
OUTGROWN = "This copy outgrew its share of memory, and has been reset. Try a lower step limit."
NETWORKS = [name for name, method in METHODS.items() if not may_run(method)]


class Desk(Driver):
    frames_a_second = 15

    def __init__(
        self,
        bundle: Bundle,
        post: Callable[[Parcel | Refusal | Offered], None],
        wake: Callable[[], None],
    ) -> None:
        super().__init__(Session(bundle.runs[0].setup, wake), wake)
        self._post, self._packer = post, Packer()
        self._watched = self._blind = False
        self.offer: str | None = None
        """The note of one that waits for the commands that came before it."""
        self.crowd = 1
        """How many desks there are."""
        self.open(bundle)

    def open(self, bundle: Bundle) -> None:
        """Whatever was here becomes the earlier run."""
        session = self.session
        self.inbox.clear()
        session.open(bundle.lanes(self._wake))
        if self._blind and not bundle.look.blind:
            session.earlier.clear()  # or the last copy could now be unhidden
        session.choose(bundle.chosen)
        session.look_at(replace(bundle.look, inspected=None))
        session.transport.playback.speed, self._blind = bundle.speed, bundle.look.blind
        self._economise()

    def watch(self, command: int) -> None:
        self._watched, self._packer, self.latest_command = True, Packer(), command
        self.redraw()

    def leave(self) -> None:
        self._watched = False
        self.session.transport.playback.pause()

    def receive(self, command: Command) -> None:
        if len(self.inbox) < MOST_COMMANDS_WAITING:
            self.inbox.append(command)
        else:
            self._refuse(Refusal("your copy is still busy with what came before", command.id))

    def _carry_out(self, command: Command) -> None:
        check_command(command, self._blind)
        timeline = self.session.current.timeline
        if command.type in EDITS and sum(_size(edit) for _, edit in timeline.edits) > EDIT_BYTES:
            raise InputError("this copy holds as many edits as it may; Reset keeps your world")
        try:
            super()._carry_out(command)
        finally:
            self._economise()

    def _economise(self) -> None:
        session = self.session
        for lane in session.lanes:
            lane.timeline.most_bytes = SNAPSHOT_BYTES // len(session.lanes)
        while len(session.earlier) > EARLIER_RUNS_KEPT:
            session.earlier.popleft()

    def _keep(self) -> float:
        self._ration_checks()
        if self._reset_if_outgrown():
            return 0
        self._make_offer()
        return math.inf

    def _ration_checks(self) -> None:
        """Scoring the greedy policy takes other threads, so no fair share holds it back."""
        share = ALL_CHECKS_SHARE / self.crowd if self.session.transport.moving else math.inf
        for lane in self.session.lanes:
            lane.examiner.share_of_a_core = min(share, CHECKS_SHARE_OF_A_CORE)

    def _reset_if_outgrown(self) -> bool:
        session = self.session
        while session.earlier and self._is_too_large():
            session.earlier.popleft()
        if not (session.current.timeline.length and self._is_too_large()):
            return False
        session.reset()
        session.earlier.clear()
        self._refuse(Refusal(OUTGROWN))
        self.redraw()
        return True

    def _make_offer(self) -> None:
        session, transport = self.session, self.session.transport
        if self.offer is None or self.inbox:
            return
        if transport.playback.playing or not transport.moving:
            summary = summary_of(session.lanes, session.run.world.name, session.run.steps)
            self._post(Offered(self.offer, summary, pack(session)))
            self.offer = None

    def _is_too_large(self) -> bool:
        return sum(lane.timeline.bytes_kept for lane in self.session.all_lanes) > ALL_BYTES

    def _refuse(self, refusal: Refusal) -> None:
        self._post(refusal)

    def _wants_frame(self) -> bool:
        return self._watched

    def _send_frame(self) -> bool:
        lanes = [
            (replace(view, unfit=view.unfit + NETWORKS), arrays)
            for view, arrays in describe(self.session)
        ]
        self._post(self._packer.pack(self.latest_command, lanes))
        return True


def _size(edit: Edit) -> int:
    """About how many bytes it takes to remember."""
    if isinstance(edit, Replace):
        return 200 + 40 * edit.world.n_states
    return 200 + 40 * len(edit.states) if isinstance(edit, Paint) else 200
