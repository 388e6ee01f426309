"""Runs that come from outside, as a file or a link."""

from ...agents.method import Method
from ..lane import Lane
from ..lessons.lesson import Lesson
from ..saving.links import Link
from ..saving.run_file import Saved, timeline_of
from ..setup import Setup
from ..timeline import Timeline
from .store import MOST_LETTERS_IN_A_NAME

Start = Setup | Saved | Link | Lesson


def method_of(start: Start) -> Method:
    start = start.beginning if isinstance(start, Lesson) else start
    return start.method if isinstance(start, Setup) else start.setup.method


def timeline_from(start: Start) -> Timeline:
    """It may have a seek ahead of it, which the session that shows it carries out."""
    start = start.beginning if isinstance(start, Lesson) else start
    if isinstance(start, Setup):
        return Timeline(start)
    return start.timeline() if isinstance(start, Link) else timeline_of(start)


class Arrival:
    """A run from outside. A link's replay is held against its checksum."""

    def __init__(self, lane: Lane, start: Start) -> None:
        self._lane, self._link = lane, start if isinstance(start, Link) else None

    def differs(self) -> bool:
        """True, once, when the replay has ended with other numbers than the link names."""
        link, timeline = self._link, self._lane.timeline
        if link is None or timeline.goal or timeline.run.steps < link.cursor:
            return False
        self._link = None
        return timeline.run.steps == link.cursor and not link.matches(timeline)


def name_of(start: Start) -> str:
    return "" if isinstance(start, Setup | Lesson) else start.name[:MOST_LETTERS_IN_A_NAME]
