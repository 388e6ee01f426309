"""Processes for torch, which end with the program that started them, however it ends."""

import multiprocessing
import os
import signal
import threading
from concurrent.futures import ProcessPoolExecutor


class Processes(ProcessPoolExecutor):
    def __init__(self, count: int) -> None:
        # Forking a process that has threads, or has used torch, can hang.
        super().__init__(count, multiprocessing.get_context("spawn"), _follow_parent)

    def kill(self) -> None:
        """Stop now, whatever they are doing."""
        for process in list((self._processes or {}).values()):
            process.kill()
        self.shutdown(cancel_futures=True)


def _follow_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
