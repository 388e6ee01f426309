"""What is written before a frame goes out: each edit, and which runs each tab has."""

import json
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from pydantic import TypeAdapter, ValidationError

from ..look import Look
from ..run import Made
from ..saving.recipe import edit_from_json, edit_to_json
from ..session import Session
from .database import Database

TABS_KEPT = 32
SECONDS_A_TAB_COUNTS_AS_OPEN = 600

TABLES = (
    "edits (run INTEGER, position INTEGER, edit TEXT NOT NULL, PRIMARY KEY (run, position))",
    "tabs (key TEXT PRIMARY KEY, layout TEXT NOT NULL, seen REAL NOT NULL)",
)


@dataclass(frozen=True)
class Bookmark:
    """It holds the whole lesson, whose file may have changed or gone by the time it is opened."""

    filename: str
    source: str
    index: int


@dataclass(frozen=True)
class Layout:
    """A session, with its runs by number."""

    lanes: list[int]
    earlier: list[list[int]]
    chosen: int
    step: int | None
    """The step on show, unless that is the last."""
    look: Look
    branches: dict[int, int]
    """For each run that is a branch, the step at which it parted."""
    lesson: Bookmark | None = None

    @classmethod
    def of(cls, session: Session) -> Self:
        timeline, live = session.current.timeline, session.lesson
        return cls(
            [lane.number for lane in session.lanes],
            [[lane.number for lane in lanes] for lanes in session.earlier],
            session.chosen,
            (timeline.goal or timeline.run).steps if timeline.in_the_past else None,
            # These follow the pointer, and would cost a write at each move.
            replace(session.look, inspected=None, table_row=0, span=None, cell=0),
            {n.number: n.branched_at for n in session.all_lanes if n.branched_at is not None},
            live and Bookmark(live.lesson.filename, live.lesson.source, live.index),
        )

    @property
    def numbers(self) -> set[int]:
        return set(self.lanes).union(*self.earlier)


_LAYOUT = TypeAdapter(Layout)


class Journal:
    """It has a file of its own, so that an edit never waits for a large run to be written."""

    def __init__(self, folder: Path) -> None:
        self.database = Database(folder / "journal.sqlite3", TABLES)

    def add(self, number: int, first: int, edits: Sequence[Made]) -> None:
        rows = [(number, n, json.dumps(edit_to_json(made))) for n, made in enumerate(edits, first)]
        with self.database.transaction() as connection:
            connection.executemany("INSERT OR REPLACE INTO edits VALUES (?, ?, ?)", rows)

    def edits(self, number: int) -> dict[int, Made]:
        """By their positions among the run's edits."""
        rows = self.database.ask("SELECT position, edit FROM edits WHERE run = ?", number)
        return {position: edit_from_json(json.loads(text)) for position, text in rows}

    def counts(self) -> dict[int, int]:
        """For each run that has edits here, how many it has in all."""
        return dict(self.database.ask("SELECT run, max(position) + 1 FROM edits GROUP BY run"))

    def trim(self, number: int, stored: int = 2**62) -> None:
        """Drop the edits that the stored run now has."""
        # Otherwise SQLite would wait for the disk during some edit's commit.
        self.database.ask("PRAGMA wal_checkpoint(PASSIVE)")
        self.database.ask("DELETE FROM edits WHERE run = ? AND position < ?", number, stored)

    def put_layout(self, key: str, layout: Layout) -> None:
        text = _LAYOUT.dump_json(layout).decode()
        self.database.ask("INSERT OR REPLACE INTO tabs VALUES (?, ?, ?)", key, text, time.time())

    def layout(self, key: str) -> Layout | None:
        return next(iter(self._layouts("SELECT layout FROM tabs WHERE key = ?", key)), None)

    def numbers_in_tabs(self) -> set[int]:
        return set[int]().union(*(n.numbers for n in self._layouts("SELECT layout FROM tabs")))

    def forget_old_tabs(self, now: float) -> None:
        self.database.ask(
            "DELETE FROM tabs WHERE seen < ?"
            " AND key NOT IN (SELECT key FROM tabs ORDER BY seen DESC LIMIT ?)",
            now - SECONDS_A_TAB_COUNTS_AS_OPEN,
            TABS_KEPT,
        )

    def _layouts(self, query: str, *parameters: object) -> list[Layout]:
        layouts = []
        for [text] in self.database.ask(query, *parameters):
            try:
                layouts.append(_LAYOUT.validate_json(text))
            except ValidationError:
                continue  # its runs are still in the list
        return layouts
