"""The process in which users' agents run, and a thread that does the waiting for it."""

import os
import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, CancelledError, Future, ThreadPoolExecutor, wait
from contextlib import suppress
from importlib import import_module

from ...worlds.settings import Setting
from ..deep.processes import Processes
from .faults import AgentError, Fault
from .watchdog import watched

PATIENCE = Setting("BELLMAP_PATIENCE", "", "Seconds that one call may take.", 0.01, 1e5, 3)
SECONDS_BETWEEN_CHECKS = 0.2
ENDED = "its process ended: the code crashed Python, or was stuck inside one built-in call"


class AgentWorker:
    def __init__(self) -> None:
        self._courier = ThreadPoolExecutor(1, "own-agent")
        self._process: Processes | None = None
        self._lock = threading.Lock()
        self._stops = 0

    def ask[T](self, name: str, work: Callable[..., T], *arguments: object) -> Future[T]:
        """Returns at once. If the process is lost, the fault is put down to the file so named."""
        seconds = PATIENCE.check(os.environ.get(PATIENCE.name, PATIENCE.default))
        return self._courier.submit(self._deliver, self._stops, name, seconds, work, *arguments)

    def warm_up(self) -> None:
        """Have it import what a run needs, while this process does the same."""
        self.ask("", _import, f"{__package__}.twin")

    def stop(self) -> None:
        """End the process, and all that has been asked of it. The next question starts another."""
        with self._lock:
            self._stops += 1
            self._kill()

    def _deliver[T](
        self, stops: int, name: str, seconds: float, work: Callable[..., T], *arguments: object
    ) -> T:
        with self._lock:
            if stops != self._stops:
                raise CancelledError
            if self._process and not self._process.alive:
                self._kill()
            process = self._process = self._process or Processes(1)
            answer = process.submit(watched, seconds, work, *arguments)
        with suppress(OSError, ValueError):  # it has been stopped meanwhile
            while not wait([answer], SECONDS_BETWEEN_CHECKS).done and process.alive:
                pass
        try:
            return answer.result(0)
        except AgentError as error:
            if not error.fault.stuck:
                raise
            fault = error.fault
        except BrokenExecutor, TimeoutError:
            fault = Fault(ENDED, name, stuck=True)
        with self._lock:
            self._kill()
        raise AgentError(fault)

    def _kill(self) -> None:
        process, self._process = self._process, None
        if process:
            process.kill()


def _import(module: str) -> None:
    import_module(module)


SHARED = AgentWorker()
_of_thread = threading.local()


def current_worker() -> AgentWorker:
    return getattr(_of_thread, "worker", SHARED)


def take_private_worker() -> AgentWorker:
    """Give this thread one of its own, so that many seeds can use many cores."""
    _of_thread.worker = AgentWorker()
    return _of_thread.worker
