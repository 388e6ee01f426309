"""Processes for torch, which end with the program that started them, however it ends."""

import multiprocessing
import os
import signal
import threading
from concurrent.futures import ProcessPoolExecutor
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from typing import Any


class Processes(ProcessPoolExecutor):
    def __init__(self, count: int) -> None:
        # Forking a process that has threads, or has used torch, can hang.
        super().__init__(count, multiprocessing.get_context("spawn"), _follow_parent)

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


def _follow_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
