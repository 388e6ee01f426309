"""What a browser tab does on the socket, without the browser."""

import json
from typing import NamedTuple

import httpx
import numpy as np

PATIENCE = 120
"""Seconds to wait for a message. The first may have to wait for the compiler."""


class Frame(NamedTuple):
    command: int
    view: dict
    arrays: dict
    lanes: list


def decode_frame(data):
    end = 4 + int.from_bytes(data[:4], "little")
    header, lanes = json.loads(data[4:end], parse_constant=_not_json), []
    for view, listing in header["lanes"]:
        lanes.append(Frame(header["command"], view, {}, lanes))
        for name, dtype, size in listing:
            start = end + -end % 8
            array = np.frombuffer(data, dtype, size, start)
            lanes[-1].arrays[name], end = array, start + array.nbytes
    return next(lane for lane in lanes if lane.view["chosen"])


def _not_json(word):
    raise ValueError(f"a browser cannot parse {word}")


class Tab:
    def __init__(self, socket, url=""):
        self.socket, self.url = socket, url
        self.hello = json.loads(socket.recv(PATIENCE))
        self.errors = []
        self._sent = 0

    def send(self, type, **fields):
        self._sent += 1
        self.socket.send(json.dumps({"type": type, "id": self._sent, **fields}))

    def acknowledge(self):
        self.socket.send('{"type": "drawn"}')

    def next_frame(self):
        """The next frame, not acknowledged. Errors that come before it are kept."""
        while isinstance(message := self.socket.recv(PATIENCE), str):
            self.errors.append(json.loads(message)["message"])
        return decode_frame(message)

    def frame(self, until=lambda frame: True):
        """The first frame that reflects every command sent, and meets this condition."""
        while True:
            frame = self.next_frame()
            self.acknowledge()
            if frame.command == self._sent and until(frame):
                return frame

    def do(self, type, **fields):
        """Send a command, and return the view that follows."""
        self.send(type, **fields)
        return self.frame().view

    def look(self, until=lambda frame: True, **fields):
        """Ask for a fresh frame."""
        self.send("look", **fields)
        return self.frame(until)

    def request(self, method, path, content=None, **query):
        """Ask over HTTP, with this tab's key unless another is given."""
        query = {"session": self.hello["session"], **query}
        options = {"trust_env": False, "timeout": PATIENCE}
        return httpx.request(method, self.url + path, params=query, content=content, **options)

    def offer(self, filename, content, **query):
        return self.request("POST", "offer", content, filename=filename, **query)


def standing(tab):
    """What a command could have changed."""
    frame = tab.look()
    keys = "run", "steps", "position", "settings", "world", "look", "can_undo"
    facts = {key: frame.view[key] for key in keys}
    return facts, frame.arrays["entries"].tolist(), frame.arrays["kinds"].tolist()
