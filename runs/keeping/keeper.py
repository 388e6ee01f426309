"""Decides when each run is saved. Encoding and writing happen on a thread of its own."""

import logging
import math
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple, Self
from weakref import WeakKeyDictionary

from ...worlds.errors import InputError
from ..lane import Lane
from ..saving.run_file import Saved, saved_of
from ..timeline import Timeline
from .database import StoreError
from .store import Store

SECONDS_BETWEEN_SAVES = 2.0
SAVING_SHARE_OF_A_CORE = 0.05
SECONDS_BETWEEN_TIDYINGS = 60.0

log = logging.getLogger("bellmap")


class Extent(NamedTuple):
    """A timeline only ever grows, so these say whether it has changed."""

    steps: int
    edits: int

    @classmethod
    def of(cls, timeline: Timeline) -> Self:
        return cls(timeline.length, len(timeline.edits))

    @classmethod
    def on_show(cls, timeline: Timeline) -> Self:
        return cls(timeline.run.steps, len(timeline.run.edits))


NOTHING = Extent(0, 0)


@dataclass
class Record:
    """How far one lane is stored."""

    inherited: Extent | None = None
    """For a copy of another run: until it outgrows this, it adds nothing to the list."""
    name: str = ""
    reached: Extent = NOTHING
    """The furthest that it has been played or replayed."""
    stored: Extent | None = None
    journalled: int = 0
    due: float = 0.0
    saving: Future[None] | None = None
    failure: str = ""

    @property
    def busy(self) -> bool:
        return self.saving is not None and not self.saving.done()


class Keeper:
    """All but `later` is for the scheduler's thread."""

    def __init__(self, store: Store, wake: Callable[[], None]) -> None:
        self.store, self.wake = store, wake
        self._records = WeakKeyDictionary[Lane, Record]()
        self._writer = ThreadPoolExecutor(1, "keeper")
        self._tidying_due = 0.0

    def later[T](self, work: Callable[[], T]) -> Future[T]:
        """Do some work on the store, after the saves that have been asked for."""
        return self._writer.submit(work)

    def record(self, lane: Lane) -> Record:
        return self._records.setdefault(lane, Record())

    def inherit(self, lane: Lane, name: str = "", stored: bool = False) -> None:
        """Note a copy of a run that is kept elsewhere. `stored` if the store has the copy too."""
        record = self.record(lane)
        record.inherited, record.name = Extent.of(lane.timeline), name
        if stored:
            record.stored = Extent.on_show(lane.timeline)
            record.journalled = len(lane.timeline.edits)

    def rename(self, number: int, name: str) -> None:
        for lane, record in self._records.items():
            if lane.number == number:
                record.name = name

    def journal(self, lane: Lane) -> None:
        record, edits = self.record(lane), lane.timeline.edits
        first = record.journalled
        if first < len(edits) and not record.failure:
            try:
                self.store.journal.add(lane.number, first, edits[first:])
                record.journalled = len(edits)
            except StoreError as error:
                record.failure, record.due = str(error), 0.0

    def save(self, lane: Lane, at_once: bool = False) -> float:
        """Save a lane that has changed, if that is due. Returns the seconds until it is."""
        record, timeline = self.record(lane), lane.timeline
        record.reached = max(record.reached, Extent(*timeline.reached))
        if record.stored and record.stored >= record.reached and not record.failure:
            return math.inf
        if not at_once and record.busy:
            return math.inf  # the writer wakes us
        if not at_once and (wait := record.due - time.monotonic()) > 0:
            return wait
        began = time.monotonic()
        saved = saved_of(timeline, record.name)
        listed = None if record.inherited == Extent.of(timeline) else lane.has_work
        cost = time.monotonic() - began
        record.saving = self.later(lambda: self._write(lane.number, saved, listed, record, cost))
        record.saving.add_done_callback(lambda _: self.wake())
        return math.inf

    def stop(self) -> None:
        """Wait for the last saves. Any thread may, once the scheduler has stopped."""
        self.later(self.store.close)
        self._writer.shutdown()

    def _write(
        self, number: int, saved: Saved, listed: bool | None, record: Record, cost: float
    ) -> None:
        began = time.monotonic()
        try:
            self.store.put(number, saved, listed)
        except Exception as error:
            if not isinstance(error, InputError):
                log.exception("a run could not be saved")
            record.failure = str(error)
        else:
            record.journalled = max(record.journalled, len(saved.edits))
            record.stored, record.failure = Extent(saved.head.steps, saved.head.edits), ""
        now = time.monotonic()
        record.due = now + max(SECONDS_BETWEEN_SAVES, (cost + now - began) / SAVING_SHARE_OF_A_CORE)
        if now >= self._tidying_due:
            self._tidying_due = now + SECONDS_BETWEEN_TIDYINGS
            with suppress(StoreError):  # the next save will report it
                self.store.tidy(time.time())
