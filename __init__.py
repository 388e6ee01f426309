"""bellmap: a visual reinforcement-learning playground.

From Python, `load` a world, `solve` it, `train` an agent on it, `compare` agents over many seeds,
or `make_env` for Gymnasium.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = [
    "InputError",
    "LoadedWorld",
    "Solution",
    "Trained",
    "compare",
    "load",
    "make_env",
    "solve",
    "train",
]

if TYPE_CHECKING:
    from .runs.api import compare, load, make_env, solve, train
    from .runs.results import LoadedWorld, Solution, Trained
    from .worlds.errors import InputError
else:
    # Every command imports this file, and most of them should not wait for NumPy or numba.
    _HOMES = {
        **dict.fromkeys(("compare", "load", "make_env", "solve", "train"), ".runs.api"),
        **dict.fromkeys(("LoadedWorld", "Solution", "Trained"), ".runs.results"),
        "InputError": ".worlds.errors",
    }

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(_HOMES[name], __name__), name)

    def __dir__() -> list[str]:
        return [*__all__]
