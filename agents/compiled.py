"""The decorators that compile bellmap's inner loops with numba."""

import hashlib
import os
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Any, cast

import numba
from platformdirs import user_cache_path

from ..worlds.table import Indices

_numba: Any = numba
"""Its private flags and its configuration have no types."""

NO_KERNELS = "deep", "parallel"

Records = Any
"""A NumPy record array. Compiled code reads and writes a record's fields as attributes."""

# Reference counting on the arrays would make a step ten times slower. `_nrt=False` turns it off,
# at the price that compiled code can never allocate.
_compile = partial(_numba.njit, _nrt=False, error_model="numpy", no_cfunc_wrapper=True)


def kernel[F: Callable[..., Any]](function: F) -> F:
    """A piece of an inner loop, which only other compiled code calls."""
    return cast(F, _compile(forceinline=True, no_cpython_wrapper=True)(function))


def template[F: Callable[..., Any]](function: F) -> F:
    """A loop that takes kernels as arguments, and is pasted into each of its callers."""
    return cast(F, _compile(inline="always")(function))


def entry_point[F: Callable[..., Any]](function: F) -> F:
    """Compiled code that Python calls. It is kept on disk, and lets other threads run."""
    folder = cache_folder()
    config = _numba.config
    others, config.CACHE_DIR = config.CACHE_DIR, str(folder)
    try:
        return cast(F, _compile(cache=os.access(folder, os.W_OK), nogil=True)(function))
    finally:
        config.CACHE_DIR = others


def is_compiled(function: Callable[..., Any]) -> bool:
    """Whether calling this entry point would start at once."""
    return bool(cast(Any, function).overloads)


def undispatched[F: Callable[..., Any]](function: F) -> F:
    """A compiled entry point that skips working out its arguments' types, which never change."""
    dispatcher: Any = function
    return dispatcher.get_overload(dispatcher.signatures[0]) if is_compiled(function) else function


def interpreted[F: Callable[..., Any]](function: F) -> F:
    """A kernel as the plain Python that it was written in."""
    return cast(Any, function).py_func


@cache
def cache_folder() -> Path:
    # numba misses a change to a kernel in another file, so the folder is named after all of them.
    agents = Path(__file__).parent
    sources = [path for path in sorted(agents.rglob("*.py")) if path.parent.name not in NO_KERNELS]
    sources += [agents / "deep" / "agent.py", agents.parent / "worlds" / "table.py"]
    digest = hashlib.sha256(b"".join(source.read_bytes() for source in sources)).hexdigest()
    folder = user_cache_path("bellmap", appauthor=False) / "kernels" / digest[:16]
    with suppress(OSError):  # with nowhere to write, each start compiles afresh
        folder.mkdir(parents=True, exist_ok=True)
    return folder


@kernel
def span(firsts: Indices, owner: int) -> tuple[int, int]:
    """Where a state's pairs, or a pair's outcomes, begin and stop."""
    # Adding a signed zero makes them signed; unsigned ones turn into floats in mixed arithmetic.
    return firsts[owner] + 0, firsts[owner + 1] + 0
