"""A session driven as the server drives it, but in this thread and with nothing left to timing."""

import json
import threading

from builders import new_run
from tabs import decode_frame

from bellmap.runs.session import Session
from bellmap.runs.views.frame import describe
from bellmap.server.commands import carry_out
from bellmap.server.protocol import encode_frame, parse_command


class Screen:
    def __init__(self, world, agent="q-learning", **settings):
        self._news = threading.Event()
        self.session = Session(new_run(world, agent, **settings).setup, self._news.set)

    @property
    def run(self):
        return self.session.run

    def do(self, type, **fields):
        """Carry out a socket's command, to the end of any episode or phase that it asks for."""
        carry_out(parse_command(json.dumps({"type": type, **fields})), self.session)
        transport = self.session.transport
        while transport.seeking is not None or (type in ("episode", "phase") and transport.moving):
            transport.turn()

    def solve(self):
        """Wait for the exact answer, and for one point on the curves."""
        lane = self.session.current
        while not (lane.examiner.answer(self.run) and lane.timeline.curves.checks.points):
            self._news.clear()
            if not lane.examiner.collect():
                self._news.wait(min(lane.examine(), 1))

    def frame(self, **look):
        """What a browser would be sent, after this change of look."""
        self.do("look", **look)
        return decode_frame(encode_frame(0, describe(self.session)))
