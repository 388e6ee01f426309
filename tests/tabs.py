"""What a browser tab does on the socket, without the browser."""

import json
import zlib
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
        self.errors, self.latest, self.headers = [], {}, {}
        self._sent = 0

    def send(self, type, **fields):
        self._sent += 1
        self.socket.send(json.dumps({"type": type, "id": self._sent, **fields}))

    def acknowledge(self):
        self.socket.send('{"type": "drawn"}')

    def next_frame(self):
        """The next frame, not acknowledged. Errors that come before it are kept."""
        while (frame := self.hear()) is None:
            pass
        return frame

    def hear(self):
        """Take in one message, and return it if it is a frame."""
        if isinstance(data := self.socket.recv(PATIENCE), bytes):
            return self.decode(data)
        message = json.loads(data)
        self.latest[message["type"]] = message
        if message["type"] == "error":
            self.errors.append(message["message"])

    def decode(self, data):
        return decode_frame(data)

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
        options = {"trust_env": False, "timeout": PATIENCE, "headers": self.headers}
        return httpx.request(method, self.url + path, params=query, content=content, **options)

    def offer(self, filename, content, **query):
        return self.request("POST", "offer", content, filename=filename, **query)


class Member(Tab):
    """Of a class. It acknowledges each frame as it comes, and keeps the last."""

    last = None

    def until(self, condition):
        while not (self.last and condition(self.last)):
            self.hear()
        return self.last

    def frame(self, until=lambda frame: True):
        return self.until(lambda frame: frame.command == self._sent and until(frame))

    def told(self, type, condition):
        self.until(lambda _: type in self.latest and condition(self.latest[type]))
        return self.latest[type]

    def refused(self, type, **fields):
        self.send(type, **fields)
        self.until(lambda _: self.errors)
        return self.errors.pop()


class Teacher(Member):
    @classmethod
    def enter(cls, link, connect, session=""):
        url, cookie = link.partition("?")[0], httpx.get(link, trust_env=False).headers["set-cookie"]
        headers = {"Cookie": cookie.partition(";")[0]}
        address = f"{url.replace('http', 'ws')}socket?session={session}"
        tab = cls(connect(address, additional_headers=headers), url)
        tab.headers = headers
        tab.tell("lead")
        return tab

    def decode(self, data):
        self.acknowledge()
        self.last = decode_frame(data)
        return self.last

    def tell(self, path, **query):
        self.request("POST", f"class/{path}", **query).raise_for_status()

    def poll(self, condition=lambda poll: True):
        return self.told("register", lambda it: it["poll"] and condition(it["poll"]))["poll"]


class Student(Member):
    def decode(self, data):
        self.socket.send(json.dumps({"type": "received", "bytes": len(data)}))
        self.last = decode_frame(zlib.decompress(data))
        return self.last

    def seat(self, **wanted):
        return self.told("seat", lambda seat: wanted.items() <= seat.items())

    def poll(self, condition=lambda poll: not poll["closed"]):
        return self.told("seat", lambda seat: seat["poll"] and condition(seat["poll"]))["poll"]

    def vote(self, answer):
        self.send("vote", poll=self.poll()["number"], answer=answer)
        self.seat(answer=answer)

    def copy(self, type="copy"):
        self.seat(cannot_copy="")
        self.send(type)
        self.seat(following=False)
        self.last = None
        return self.frame().view


def standing(tab):
    """What a command could have changed."""
    frame = tab.look()
    keys = "run", "steps", "position", "settings", "world", "look", "can_undo"
    facts = {key: frame.view[key] for key in keys}
    return facts, frame.arrays["entries"].tolist(), frame.arrays["kinds"].tolist()
