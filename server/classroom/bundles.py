"""The runs on a screen, packed to cross between the server and the students' process."""

import pickle
from collections.abc import Callable
from typing import NamedTuple

from ...runs.lane import Lane
from ...runs.look import Look
from ...runs.saving.run_file import Saved, saved_of, timeline_of
from ...runs.session import Session


class Bundle(NamedTuple):
    runs: list[Saved]
    chosen: int
    look: Look
    speed: float | None

    def lanes(self, wake: Callable[[], None]) -> list[Lane]:
        return [Lane(timeline_of(saved), wake) for saved in self.runs]


def pack(session: Session) -> bytes:
    runs = [saved_of(lane.timeline) for lane in session.lanes]
    bundle = Bundle(runs, session.chosen, session.look, session.transport.playback.speed)
    return pickle.dumps(bundle)


def unpack(packed: bytes) -> Bundle:
    """Only for what `pack` made. None of it ever comes from a browser, or goes to one."""
    return pickle.loads(packed)
