"""A Ray cluster as a place for jobs. It is reached through a process of its own, the relay."""

import os
import pickle
import re
import socket
import subprocess
import threading
import time
from concurrent.futures import Future
from contextlib import suppress
from importlib.util import find_spec
from itertools import count

from ...worlds.errors import InputError, shown
from ..deep.processes import run_module
from . import relay
from .fingerprints import SOURCE
from .jobs import Finished
from .study import Block

ADDRESS = re.compile(r"(?:ray://)?(?P<host>\w[\w.-]*|\[[\da-fA-F:.]+\]):(?P<port>\d{1,5})")
SECONDS_TO_KNOCK = 4
SECONDS_UNTIL_DOUBT = 2
SECONDS_OF_SILENCE = 20
"""After which a cluster counts as gone."""


class Cluster:
    """It has no room until it is connected."""

    def __init__(self, address: str) -> None:
        if not find_spec("ray"):
            raise InputError("Ray is not installed; run: pip install 'bellmap[ray]'")
        self._address = _answering(address)
        self.room, self.widest = 0, 1
        self._jobs, self._numbers = dict[int, Future[Finished]](), count()
        self._problem, self._heard = "", False
        self._silence, self._checked_at = 0.0, time.monotonic()
        self._relay = run_module(
            relay.__name__,
            self._address,
            SOURCE,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,  # Ctrl-C is this process's to handle
        )
        threading.Thread(target=self._listen, daemon=True).start()

    def submit(self, block: Block, cores: int) -> Future[Finished]:
        number, future = next(self._numbers), Future[Finished]()
        self._jobs[number] = future
        assert self._relay.stdin
        with suppress(OSError):  # the relay is gone, as `check` will say
            pickle.dump((number, pickle.dumps(block), cores), self._relay.stdin)
            self._relay.stdin.flush()
        return future

    def check(self) -> None:
        now = time.monotonic()
        # Time for which this process was suspended is not the cluster's silence.
        self._silence += min(now - self._checked_at, 1) * self._heard
        self._checked_at = now
        # A port that refuses settles it at once, where Ray would go on trying for a minute.
        doubtful = self.room and self._silence > SECONDS_UNTIL_DOUBT
        if doubtful and isinstance(_knock(self._address, 1), ConnectionRefusedError):
            self._problem = self._problem or self._gone()
        if self._problem or self._silence > SECONDS_OF_SILENCE:
            raise InputError(f"the Ray cluster at {self._address} {self._problem or self._gone()}")

    def close(self) -> None:
        assert self._relay.stdin
        try:
            with suppress(OSError):
                self._relay.stdin.close()
            with suppress(subprocess.TimeoutExpired):
                self._relay.wait(relay.SECONDS_TO_LEAVE + 1)
        finally:
            self._relay.kill()
            self._relay.wait()

    def _listen(self) -> None:
        assert self._relay.stdout
        with self._relay.stdout as news, suppress(EOFError, pickle.UnpicklingError):
            while True:
                kind, content, number = pickle.load(news)
                self._heard, self._silence = True, 0.0
                if kind == "done":
                    self._jobs.pop(number).set_result(pickle.loads(content))
                elif kind == "refused":
                    self._jobs.pop(number).set_exception(InputError(content))
                elif kind == "cpus" and sum(content):
                    self.widest, self.room = max(content), sum(content)
                elif kind != "connecting":
                    self._problem = self._problem or (content if kind == "lost" else "has no CPUs")
        self._problem = self._problem or self._gone()

    def _gone(self) -> str:
        if self.room:
            return "stopped answering; run the comparison again to resume it"
        if self._address.startswith("ray://"):
            return "does not answer; is that Ray Client's port, usually 10001?"
        return "does not answer; from a machine that is not one of its nodes, give ray://HOST:10001"


def _answering(address: str) -> str:
    """Ray takes some other words, such as `local`, as a request to start a cluster."""
    if address == "auto" and (address := os.environ.get("RAY_ADDRESS") or "auto") == "auto":
        return address
    parts = ADDRESS.fullmatch(address) if isinstance(address, str) else None
    if not parts or int(parts["port"]) > 65_535:
        forms = "HOST:PORT, ray://HOST:PORT or auto"
        raise InputError(f"a Ray cluster's address is {forms}, not {shown(address)}")
    if error := _knock(address, SECONDS_TO_KNOCK):
        why = getattr(error, "strerror", None) or error
        raise InputError(
            f"no Ray cluster answers at {address} ({why}); `ray start --head` starts one"
        )
    return address


def _knock(address: str, seconds: float) -> Exception | None:
    """Why nothing listens there, if nothing does."""
    try:
        if parts := ADDRESS.fullmatch(address):
            place = parts["host"].strip("[]"), int(parts["port"])
            socket.create_connection(place, seconds).close()
    except (OSError, UnicodeError) as error:
        return error
