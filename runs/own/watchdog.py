"""In the worker: does a piece of work, and gives up on a call of the agent's that never returns."""

import faulthandler
import os
import sys
import threading
import traceback
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import replace
from functools import cache

from .faults import AgentError
from .guest import Guest, nowhere

LOOKS = 10
"""A call is stuck once it has been seen this often. A clock would count a laptop's sleep too."""
IMPORT_ALLOWANCE = 20
"""Importing a library may take so many times as long as a call."""
LOCK_ALLOWANCE, SECONDS_OF_GRACE = 3, 1.0
"""The same for code that keeps this thread from looking, as a busy machine can too."""


def watched[T](seconds: float, work: Callable[..., T], *arguments: object) -> T:
    _print_to_stderr()
    result = Future[T]()

    def do() -> None:
        try:
            result.set_result(work(*arguments))
        except BaseException as error:
            result.set_exception(error)

    thread = threading.Thread(target=do, daemon=True)
    seen, looks = None, 0.0
    try:
        _exit_unless_called_again(LOCK_ALLOWANCE * seconds)
        thread.start()
        while thread.join(seconds / LOOKS) or thread.is_alive():
            guest, top = Guest.current, sys._current_frames().get(thread.ident or 0)
            call, frames = guest and guest.call, [*traceback.walk_stack(top)] if top else []
            sources = {str(path) for path in guest.file.sources} if guest else set()
            allowance = 1 if call else IMPORT_ALLOWANCE
            for name in (frame.f_code.co_filename for frame, _ in frames):
                if name in sources:
                    break
                allowance = IMPORT_ALLOWANCE if "importlib" in name else allowance
            seen, looks = call, looks + 1 / allowance if call is seen else 0
            if guest and call and looks >= LOOKS:
                what = f"still running after {seconds:g} s, so it was stopped; is a loop endless?"
                raise AgentError(replace(guest.fault(what, frames), stuck=True))
            _exit_unless_called_again(max(allowance, LOCK_ALLOWANCE) * seconds)
    finally:
        faulthandler.cancel_dump_traceback_later()
    return result.result()


def _exit_unless_called_again(seconds: float) -> None:
    """Code such as `sum(count())` never lets another thread run. This timer needs no thread."""
    faulthandler.dump_traceback_later(seconds + SECONDS_OF_GRACE, exit=True, file=nowhere())


@cache
def _print_to_stderr() -> None:
    """Standard output is the command's, which may be printing JSON."""
    sys.stdout = sys.stderr
    os.dup2(2, 1)
