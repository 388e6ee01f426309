"""Brings back a stored run, or a whole tab. This is slow, and not for the scheduler's thread."""

from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from ...worlds.errors import InputError
from ..lane import Lane
from ..lessons.lesson_file import read_lesson
from ..lessons.live import open_lesson
from ..session import Session
from .database import StoreError
from .store import Store


class Reopened(NamedTuple):
    lane: Lane
    name: str
    stored: bool
    """Whether the store has it under its new number. One that is full or read-only has not."""


class ReopenedTab(NamedTuple):
    session: Session
    runs: list[Reopened]


def reopen_run(store: Store, number: int, wake: Callable[[], None]) -> Reopened:
    recovered, stored = store.recover(number), False
    lane = Lane(recovered.timeline, wake)
    with suppress(StoreError):
        stored = store.hand_over(recovered, lane.number)
    return Reopened(lane, recovered.name, stored)


def reopen_tab(store: Store, key: str, wake: Callable[[], None]) -> ReopenedTab | None:
    """The session that had this key, without any run that can no longer be read."""
    layout, reopened = None, dict[int, Reopened]()
    with suppress(StoreError):
        layout = store.journal.layout(key)
    if layout is None:
        return None
    for number in layout.numbers:
        with suppress(InputError):
            reopened[number] = reopen_run(store, number, wake)
            reopened[number].lane.branched_at = layout.branches.get(number)
    lanes, *earlier = (
        [reopened[number].lane for number in numbers if number in reopened]
        for numbers in (layout.lanes, *layout.earlier)
    )
    if not lanes:
        return None
    session = Session(lanes[0].timeline, wake)
    session.lanes, session.earlier = lanes, deque(filter(None, earlier))
    session.chosen = min(layout.chosen, len(lanes) - 1)
    session.look_at(layout.look)
    for lane in session.all_lanes[len(lanes) :]:
        lane.shelve()
    if layout.step is not None:
        timeline = session.current.timeline
        timeline.seek(min(layout.step, timeline.length))
    if mark := layout.lesson:
        with suppress(InputError):
            open_lesson(session, read_lesson(mark.source.encode(), mark.filename), mark.index)
    return ReopenedTab(session, list(reopened.values()))
