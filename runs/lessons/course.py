"""The lessons that come with bellmap: the files of `lessons/`, in the order of their names."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

from ...worlds.errors import unknown
from .lesson import Lesson
from .lesson_file import heading_of, load_lesson
from .prose import blocks_of

FOLDER = Path(__file__).parents[2] / "lessons"


class Listing(NamedTuple):
    filename: str
    title: str
    summary: str


@cache
def course() -> list[Listing]:
    """From their headings alone, so that the server's start waits for no world."""
    return [
        Listing(path.name, *heading_of(blocks_of(path.read_text("utf-8"))))
        for path in sorted(FOLDER.glob("*.md"))
    ]


def shipped_lesson(filename: str) -> Lesson:
    if filename not in (known := [each.filename for each in course()]):
        raise unknown("lesson", filename, known)
    return load_lesson(FOLDER / filename)
