"""One thread that gives every live run its turns, and is the only one to touch them."""

import math
import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future

Turn = Callable[[], float]
"""Does a few milliseconds of work, and returns the seconds until it wants another turn."""


class Scheduler:
    def __init__(self) -> None:
        self.turns: list[Turn] = []
        """Change this only from a `call`."""
        self.last_turns: list[Turn] = []
        """These see what the others have just done."""
        self._calls: deque[Callable[[], None]] = deque()
        self._awake = threading.Event()
        self._running = True
        self._thread = threading.Thread(target=self._work, name="scheduler", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._running = False
        self.wake()
        self._thread.join()

    def wake(self) -> None:
        """Give everyone a turn soon. Any thread may ask."""
        self._awake.set()

    def call[T](self, function: Callable[[], T]) -> Future[T]:
        """Run a function on the scheduler's thread, between turns."""
        future: Future[T] = Future()
        future.set_running_or_notify_cancel()

        def run() -> None:
            try:
                future.set_result(function())
            except Exception as error:
                future.set_exception(error)

        self._calls.append(run)
        self.wake()
        return future

    def _work(self) -> None:
        while self._running:
            while self._calls:
                self._calls.popleft()()
            wait = min((turn() for turn in self.turns + self.last_turns), default=math.inf)
            if wait > 0:
                self._awake.wait(None if wait == math.inf else wait)
                self._awake.clear()
