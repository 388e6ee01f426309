"""Starts other processes. Workers end with the program that started them, however it ends."""

import multiprocessing
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing import resource_tracker
from multiprocessing.connection import wait
from multiprocessing.context import SpawnContext, SpawnProcess
from multiprocessing.process import BaseProcess
from types import ModuleType
from typing import Any

MOST_ON_WINDOWS = 61
"""Python refuses a larger pool there."""
SWEEPING = "ignore:resource_tracker:UserWarning"
"""If this program is killed, Python removes its semaphores, and need not call that a leak."""

_hiding = threading.Lock()


class Process(SpawnProcess):
    """Spawned, since forking a process that has threads, or has used torch, can hang."""

    def start(self) -> None:
        with _without_main(), _without_interrupts():
            super().start()


class _Context(SpawnContext):
    Process = Process  # pyright: ignore[reportAssignmentType]


class Processes(ProcessPoolExecutor):
    def __init__(self, count: int) -> None:
        if sys.platform == "win32":
            count = min(count, MOST_ON_WINDOWS)
        else:
            _start_tracker()
        super().__init__(count, _Context(), follow_parent)

    @property
    def alive(self) -> bool:
        """The executor itself never notices a process that dies in the middle of an answer."""
        return not wait([process.sentinel for process in self._members()], 0)

    def kill(self) -> None:
        """Stop now, whatever they are doing."""
        answers: Any = self._result_queue
        for process in self._members():
            process.kill()
        if answers:
            answers._writer.close()  # so that whoever waits for the rest of an answer gives up
        self.shutdown(cancel_futures=True)

    def _members(self) -> list[BaseProcess]:
        return list((self._processes or {}).values())


def run_module(name: str, *words: str, **options: Any) -> subprocess.Popen[Any]:  # noqa: ANN401
    """With this process's imports, and never those of the working folder, such as a `random.py`."""
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(map(str, sys.path))}
    command = [sys.executable, "-P", "-m", name, *words]
    return subprocess.Popen(command, stderr=subprocess.DEVNULL, env=environment, **options)


@contextmanager
def _without_main() -> Iterator[None]:
    """A process that is spawned meanwhile does not run the user's script again."""
    with _hiding:
        main, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
        try:
            yield
        finally:
            sys.modules["__main__"] = main


@contextmanager
def _without_interrupts() -> Iterator[None]:
    """A process that is spawned meanwhile is deaf to Ctrl-C even while it does its imports."""
    if sys.platform == "win32":
        yield
        return
    _start_tracker()  # the first spawn would start it, which lifts the mask
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start_tracker() -> None:
    """It takes its warning filters from this list."""
    sys.warnoptions.append(SWEEPING)
    try:
        resource_tracker.ensure_running()
    finally:
        sys.warnoptions.remove(SWEEPING)


def follow_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
