"""Keeps one tab's session stored."""

import time

from ..session import Session
from .database import StoreError
from .journal import SECONDS_A_TAB_COUNTS_AS_OPEN, Layout
from .keeper import Keeper

SECONDS_BETWEEN_SIGNS_OF_LIFE = SECONDS_A_TAB_COUNTS_AS_OPEN / 4


class Autosave:
    def __init__(self, keeper: Keeper, key: str, session: Session) -> None:
        self._keeper, self._key, self._session = keeper, key, session
        self._layout: Layout | None = None
        self._layout_due = 0.0
        self._on_screen = list(session.lanes)

    @property
    def failure(self) -> str:
        """Why the runs on screen are not being saved, if they are not."""
        return max(self._keeper.record(lane).failure for lane in self._session.lanes)

    def secure(self) -> bool:
        """Store what the next frame will confirm. False until a new run has been saved once."""
        keeper, secured = self._keeper, True
        for lane in self._on_screen:
            if lane not in self._session.lanes:
                keeper.journal(lane)
                keeper.save(lane, at_once=True)
        self._on_screen = list(self._session.lanes)
        for lane in self._on_screen:
            record = keeper.record(lane)
            if record.stored:
                keeper.journal(lane)
            elif not record.failure:
                keeper.save(lane)
                secured = False
        if secured and not self.failure:
            self._put_layout()
        return secured

    def turn(self) -> float:
        """Save whatever is due. Returns the seconds until more is."""
        if time.monotonic() >= self._layout_due:
            self._layout, self._layout_due = None, time.monotonic() + SECONDS_BETWEEN_SIGNS_OF_LIFE
            self.secure()
        waits = [self._keeper.save(lane) for lane in self._session.all_lanes]
        return min(self._layout_due - time.monotonic(), *waits)

    def flush(self) -> None:
        """Ask for everything to be saved now."""
        for lane in self._session.all_lanes:
            self._keeper.save(lane, at_once=True)
        if not self.failure:
            self._put_layout()

    def _put_layout(self) -> None:
        layout = Layout.of(self._session)
        if layout != self._layout:
            try:
                self._keeper.store.journal.put_layout(self._key, layout)
                self._layout = layout
            except StoreError as error:
                self._keeper.record(self._session.current).failure = str(error)
