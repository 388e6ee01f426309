"""Keeps a page's runs of own agents current: with their worker, and with their files."""

import math
import time
from pathlib import Path

from ...worlds.errors import InputError
from ..session import Session
from .faults import AgentError, Fault
from .method import GIVEN, Own, give
from .own_run import OwnRun

SECONDS_BETWEEN_LOOKS = 0.15
SECONDS_BETWEEN_LISTENINGS = 0.005
SECONDS_UNTIL_SLOW = 0.7


class Files:
    """Reads each given file again once it has been saved."""

    def __init__(self) -> None:
        self.faults: dict[str, Fault] = {}
        """By name: why the file as saved is not being run."""
        self._seen: dict[str, object] = {}
        self._read: dict[str, object] = {}
        self._due = 0.0

    def look(self) -> None:
        if time.monotonic() < self._due:
            return
        self._due = time.monotonic() + SECONDS_BETWEEN_LOOKS
        for name, method in list(GIVEN.items()):
            assert method.file
            stamp = [_stamp(path) for path in method.file.sources]
            # Only once it has stood still: an editor may empty or remove a file as it saves.
            if stamp == self._seen.get(name) and stamp != self._read.get(name):
                self._read[name] = stamp
                self._read_again(name, method.file.path)
            self._seen[name] = stamp

    def _read_again(self, name: str, path: Path) -> None:
        self.faults.pop(name, None)
        try:
            give(path)
        except AgentError as error:
            self.faults[name] = error.fault
            self._read.pop(name)  # the mistake may be in a module that is not yet being watched
        except InputError:
            self.faults[name] = Fault("the file cannot be read any more", name)


FILES = Files()


class Follower:
    """For one session. Only the scheduler's thread calls it."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._versions: dict[str, Own] | None = None
        self._shown: object = []

    def turn(self) -> tuple[bool, float]:
        """Whether the page has something new to show, and the seconds until more is due."""
        session, transport = self._session, self._session.transport
        if not any(isinstance(lane.run, OwnRun) for lane in session.lanes):
            self._versions = None
            return False, math.inf
        FILES.look()
        self._take_up_new_versions()
        shown, wait = [], SECONDS_BETWEEN_LOOKS
        for index, lane in enumerate(session.lanes):
            if isinstance(run := lane.run, OwnRun):
                if (run.fault or run.stranded) and run.steps != session.run.steps:
                    transport.pause()  # it cannot come to the others' step, so they come to its
                    session.choose(index)
                    transport.pause()
                    wait = 0.0
                if run.stranded:
                    transport.playback.pause()
                elif not transport.moving:  # or else its next step brings the news
                    with lane.withholding(session.look.hide_results and run.steps > 0):
                        run.listen()
                    if run.behind and not run.fault:
                        wait = min(wait, SECONDS_BETWEEN_LISTENINGS)
                faults = run.fault, FILES.faults.get(run.method.name)
                shown.append((lane.number, run.behind, run.replayed, is_slow(run), faults))
        news, self._shown = shown != self._shown, shown
        return news, wait

    def _take_up_new_versions(self) -> None:
        session, before, self._versions = self._session, self._versions, GIVEN.copy()
        chosen, playing, switched = session.chosen, session.transport.playback.playing, set[str]()
        if before is None:  # a new tab begins with the file as it was when the server started
            before = {} if session.current.has_work else _agents_of(session)
        for name, old in before.items():
            methods = [lane.run.setup.method for lane in session.lanes]
            stale = [n for n, method in enumerate(methods) if method == old]
            stale = stale or [n for n, method in enumerate(methods) if method.name == name][:1]
            for index in stale if GIVEN.get(name, old) != old else ():
                session.choose(index)
                session.switch_method(GIVEN[name])
                switched.add(name)
        if switched:
            session.choose(chosen)
            if playing:
                session.transport.playback.play()


def is_slow(run: OwnRun) -> bool:
    return run.seconds_waited > SECONDS_UNTIL_SLOW


def _agents_of(session: Session) -> dict[str, Own]:
    runs = (lane.run for lane in session.lanes)
    return {run.method.name: run.method for run in runs if isinstance(run, OwnRun)}


def _stamp(path: Path) -> tuple[int, int] | None:
    try:
        facts = path.stat()
    except OSError:
        return None
    return facts.st_mtime_ns, facts.st_size
