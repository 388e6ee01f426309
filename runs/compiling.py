"""Compiles the inner loops ahead of their first use, or loads them from the disk cache."""

from ..agents.compiled import is_compiled
from ..agents.exact.solver import solve
from ..agents.tabular.method import Method
from ..worlds.loading import catalog_world
from .run import Run
from .setup import Setup


def is_ready(method: Method) -> bool:
    return is_compiled(method.advance)


def compile_method(method: Method) -> None:
    Run(Setup.of(catalog_world("two-by-two"), method)).advance(0)


def compile_solver() -> None:
    solve(catalog_world("two-by-two").table, 0.5)
