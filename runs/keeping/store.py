"""The stored runs. A row is only ever written by the lane that made it.

Reopening a run copies its row under a new number, and takes the old one off the list. Should the
old one's lane still be alive, in another tab or server, and go on, it is listed again.
"""

import time
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count, takewhile
from pathlib import Path
from typing import NamedTuple

from ...worlds.errors import InputError
from ..atari.atari_run import AtariRun
from ..edits import Move
from ..saving.links import Link
from ..saving.recipe import edit_to_json, setup_to_json
from ..saving.run_file import Saved, read_run, saved_of, timeline_of, write_run
from ..timeline import Timeline
from .database import Database
from .journal import Journal

UNNAMED_RUNS_KEPT = 100
UNNAMED_BYTES_KEPT = 500_000_000
SECONDS_OF_GRACE = 60
"""A row this new may be about to appear in some tab's layout."""
MOST_LETTERS_IN_A_NAME = 100
GONE = "that run is no longer stored"

TABLES = (
    """runs (
        number INTEGER PRIMARY KEY,
        name TEXT NOT NULL,
        world TEXT NOT NULL,
        agent TEXT NOT NULL,
        steps INTEGER NOT NULL,
        edits INTEGER NOT NULL,
        changed REAL NOT NULL,
        written REAL NOT NULL,
        unlisted_at INTEGER, -- off the list, unless the journal has more edits than this
        content BLOB NOT NULL
    )""",
)


@dataclass(frozen=True)
class Entry:
    number: int
    name: str
    world: str
    agent: str
    steps: int
    changed: float
    size: int


class Recovered(NamedTuple):
    timeline: Timeline
    """At its stored state, with a seek set that replays the journal's edits."""
    name: str
    number: int
    written: float


class Store:
    def __init__(self, folder: Path) -> None:
        self.database = Database(folder / "runs.sqlite3", TABLES)
        self.journal = Journal(folder)

    def put(self, number: int, saved: Saved, listed: bool | None) -> None:
        """A stored run keeps its name, and with None its place on or off the list."""
        rows = self.database.ask("SELECT name FROM runs WHERE number = ?", number)
        saved = replace(saved, name=rows[0][0]) if rows else saved
        setup, edits, now = saved.head.setup, len(saved.edits), time.time()
        self.database.ask(
            "INSERT INTO runs VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET"
            " world = excluded.world, agent = excluded.agent,"
            " steps = excluded.steps, edits = excluded.edits,"
            " changed = excluded.changed, written = excluded.written, content = excluded.content,"
            " unlisted_at = CASE WHEN ? THEN unlisted_at ELSE excluded.unlisted_at END",
            *(number, saved.name, setup.world.name, _agent_of(saved), saved.length, edits),
            *(now, now, None if listed else edits, write_run(saved), listed is None),
        )
        self.journal.trim(number, edits)

    def entries(self) -> list[Entry]:
        """The list, newest first."""
        journalled = self.journal.counts()
        rows = self.database.ask(
            "SELECT unlisted_at, number, name, world, agent, steps, changed, length(content)"
            " FROM runs ORDER BY changed DESC"
        )
        return [Entry(*row) for at, *row in rows if at is None or journalled.get(row[0], 0) > at]

    def lists(self, link: Link) -> bool:
        """Whether the run that this link leads to is on the list already, under any name it has."""
        alike = (
            "SELECT content FROM runs WHERE unlisted_at IS NULL"
            " AND (steps, edits) = (?, ?) AND ? IN ('', name)"
        )
        with suppress(InputError):
            for [content] in self.database.ask(alike, link.length, len(link.edits), link.name):
                if _recipe_of(read_run(content, "the stored run")) == _recipe_of(link):
                    return True
        return False

    def recover(self, number: int) -> Recovered:
        # The journal first: a live lane moves edits from there to its row, never the other way.
        journalled = self.journal.edits(number)
        rows = self.database.ask("SELECT name, written, content FROM runs WHERE number = ?", number)
        if not rows:
            raise InputError(GONE)
        name, written, content = rows[0]
        timeline = timeline_of(read_run(content, "the stored run"))
        for position in takewhile(journalled.__contains__, count(len(timeline.edits))):
            made = journalled[position]
            if isinstance(timeline.run, AtariRun):  # its steps since the last save are lost
                made = made._replace(step=timeline.length)
            timeline.edits.append(made)
            timeline.length = max(timeline.length, made.step + isinstance(made.edit, Move))
        timeline.goal = None
        if timeline.in_the_past:
            timeline.seek(timeline.length)
        return Recovered(timeline, name, number, written)

    def hand_over(self, recovered: Recovered, number: int) -> bool:
        """Give a run a new number. False if it has gone on, or gone, since it was recovered."""
        old, edits = recovered.number, len(recovered.timeline.edits)
        with self.database.transaction() as connection:
            copied = connection.execute(
                "INSERT INTO runs SELECT ?, name, world, agent, steps, edits, changed, ?,"
                " CASE WHEN unlisted_at >= ? THEN unlisted_at END, content"
                " FROM runs WHERE number = ? AND written = ? RETURNING edits",
                (number, time.time(), edits, old, recovered.written),
            ).fetchall()
            for [stored] in copied:
                self.journal.add(number, stored, recovered.timeline.edits[stored:])
                connection.execute("UPDATE runs SET unlisted_at = ? WHERE number = ?", (edits, old))
        return bool(copied)

    def rename(self, number: int, name: str) -> str:
        name = " ".join(name.split())
        if len(name) > MOST_LETTERS_IN_A_NAME:
            raise InputError(f"a name has at most {MOST_LETTERS_IN_A_NAME} letters")
        naming = "UPDATE runs SET name = ? WHERE number = ? RETURNING 1"
        if not self.database.ask(naming, name, number):
            raise InputError(GONE)
        return name

    def delete(self, number: int) -> None:
        """Take a run off the list. Its row goes once no tab has it."""
        self.database.ask(
            "UPDATE runs SET name = '', unlisted_at = max(edits, ?) WHERE number = ?",
            self.journal.counts().get(number, 0),
            number,
        )

    def tidy(self, now: float) -> None:
        """Drop what is off the list, and the oldest unnamed runs, but nothing that a tab has."""
        self.journal.forget_old_tabs(now)
        kept, unnamed, size = self.journal.numbers_in_tabs(), 0, 0
        for entry in self.entries():
            if not entry.name:
                unnamed, size = unnamed + 1, size + entry.size
            if entry.name or (unnamed <= UNNAMED_RUNS_KEPT and size <= UNNAMED_BYTES_KEPT):
                kept.add(entry.number)
        rows = self.database.ask(
            "SELECT number, written, name FROM runs WHERE written < ?", now - SECONDS_OF_GRACE
        )
        # Another server may save or name a run meanwhile, which then stays.
        dropping = "DELETE FROM runs WHERE (number, written, name) = (?, ?, ?) RETURNING 1"
        for row in rows:
            if row[0] not in kept and self.database.ask(dropping, *row):
                self.journal.trim(row[0])

    def close(self) -> None:
        self.database.close()
        self.journal.database.close()


def file_of(recovered: Recovered) -> bytes:
    """A stored run's `.bellmap` file, with whatever the journal adds."""
    return write_run(saved_of(recovered.timeline, recovered.name))


def _recipe_of(run: Saved | Link) -> object:
    return setup_to_json(run.setup), list(map(edit_to_json, run.edits))


def _agent_of(saved: Saved) -> str:
    """With its latest edit, which is what tells a branch from the run that it left."""
    title, marks = saved.head.setup.method.title, saved.curves.marks.points
    if not marks:
        return title
    return f"{title}, {[*marks[-1].labels.values()][-1]} at step {marks[-1].step:,}"
