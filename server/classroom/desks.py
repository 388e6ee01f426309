"""The students' process: every private copy, at a low priority, each with a fair share of it."""

import gc
import socket
import sys
from contextlib import suppress
from functools import partial
from typing import Any

import psutil

from ...agents.registry import METHODS
from ...runs.deep.processes import follow_parent
from ...runs.fair_shares import FairShares, Share
from ...runs.scheduler import Scheduler
from ...runs.starting import get_ready
from ..driver import log
from .bundles import unpack
from .desk import Desk
from .letters import Letter, read_letters, sealed


def work(line: socket.socket) -> None:
    """Until the server hangs up."""
    follow_parent()
    with suppress(psutil.Error):
        psutil.Process().nice(psutil.BELOW_NORMAL_PRIORITY_CLASS if sys.platform == "win32" else 10)
    sys.setswitchinterval(0.001)
    scheduler = Scheduler()
    desks = Desks(line, scheduler)
    get_ready(METHODS["q-learning"]).add_done_callback(lambda _: gc.freeze())
    scheduler.start()
    for letter in read_letters(line):
        scheduler.call(partial(desks.obey, letter))


class Desks:
    def __init__(self, line: socket.socket, scheduler: Scheduler) -> None:
        self._line, self._scheduler = line, scheduler
        self._desks: dict[str, Desk] = {}
        self._shares: dict[str, Share] = {}
        self._fair = FairShares()
        scheduler.turns.append(self._fair.turn)

    def obey(self, letter: Letter) -> None:
        student, content = letter
        try:
            self._obey(student, *content)
        except Exception:
            log.exception("a student's copy failed")
            self._obey(student, "clear", None)
            self._post(student, None)
        self._wake(student)

    def _obey(self, student: str, order: str, detail: Any) -> None:  # noqa: ANN401
        desk = self._desks.get(student)
        match order, desk:
            case "open", None:
                self._seat(student, detail)
            case "open", Desk():
                desk.open(unpack(detail))
            case "watch", Desk():
                desk.watch(detail)
            case "leave", Desk():
                desk.leave()
            case "command", Desk():
                desk.receive(detail)
            case "offer", Desk():
                desk.offer = detail
            case "clear", Desk():
                del self._desks[student]
                self._fair.shares.remove(self._shares.pop(student))
                self._count()

    def _seat(self, student: str, packed: bytes) -> None:
        desk = Desk(unpack(packed), partial(self._post, student), partial(self._wake, student))
        share = Share(desk.turn, desk.inbox)
        self._desks[student], self._shares[student] = desk, share
        self._fair.shares.append(share)
        self._count()

    def _count(self) -> None:
        for desk in self._desks.values():
            desk.crowd = len(self._desks)

    def _wake(self, student: str) -> None:
        if share := self._shares.get(student):
            share.woken = True
            self._scheduler.wake()

    def _post(self, student: str, content: object) -> None:
        with suppress(OSError):  # the server is stopping
            self._line.sendall(sealed((student, content)))
