"""Processes for torch, which end with the program that started them, however it ends."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing import resource_tracker
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from types import ModuleType
from typing import Any

_hiding = threading.Lock()


class Processes(ProcessPoolExecutor):
    def __init__(self, count: int) -> None:
        # Forking a process that has threads, or has used torch, can hang.
        super().__init__(count, multiprocessing.get_context("spawn"), follow_parent)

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


@contextmanager
def without_main() -> Iterator[None]:
    """A process that is spawned meanwhile does not run the user's script again."""
    with _hiding:
        main, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
        try:
            yield
        finally:
            sys.modules["__main__"] = main


@contextmanager
def without_interrupts() -> Iterator[None]:
    """A process that is spawned meanwhile is deaf to Ctrl-C even while it does its imports."""
    if sys.platform == "win32":
        yield
        return
    resource_tracker.ensure_running()  # the first spawn would start it, which lifts the mask
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def follow_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
