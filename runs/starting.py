"""Starts the kind of run that a method needs, and has its loop compiled ahead of its first use."""

import os
import subprocess
import sys
import zlib
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from pathlib import Path

import numba
import numpy as np

from ..agents.atari.additions import compile_kernels
from ..agents.compiled import cache_folder, is_compiled
from ..agents.exact.solver import solve
from ..agents.gradients.ladder import compile_ladder
from ..agents.method import Method, Neural, Parallel, Planner
from ..agents.registry import METHODS
from ..agents.rmsprop import centred_rmsprop_step
from ..agents.tabular.exploration import weigh_all_actions
from ..agents.tabular.history import new_history, record_game
from ..worlds.atari import Atari
from ..worlds.catalog import catalog_world
from .atari.atari_run import AtariRun
from .atari.live_run import LiveAtariRun
from .deep.network_run import NetworkRun
from .deep.processes import run_module
from .deep.remote_run import RemoteParallelRun, RemoteRun
from .deep.worker import WORKER, warm_up
from .learner_run import LearnerRun
from .own.method import Own
from .own.own_run import OwnRun
from .parallel.parallel_run import ParallelRun
from .planner_run import PlannerRun
from .run import Run
from .setup import Setup
from .stepwise_run import StepwiseRun

_compiler = ThreadPoolExecutor(1, "compiler")


def start_run(setup: Setup) -> Run:
    run = blank_run(setup)
    run.begin()
    return run


def blank_run(setup: Setup) -> Run:
    if isinstance(setup.method, Planner):
        return PlannerRun(setup)
    if isinstance(setup.method, Own):
        return OwnRun(setup)
    if isinstance(setup.world, Atari):
        return LiveAtariRun(setup) if WORKER.wanted else AtariRun(setup)
    if isinstance(setup.method, Parallel):
        return RemoteParallelRun(setup) if WORKER.wanted else ParallelRun(setup)
    if isinstance(setup.method, Neural):
        return RemoteRun(setup) if WORKER.wanted else NetworkRun(setup)
    return StepwiseRun(setup) if setup.simulated else LearnerRun(setup)


def compile_method(method: Method) -> None:
    """Compile its loop, or load that from the disk cache."""
    if isinstance(method, Neural):
        warm_up()
    else:
        _trial(method).advance(0)


def compile_solver() -> None:
    solve(catalog_world("two-by-two").table, 0.5)


def is_ready(method: Method) -> bool:
    """Whether a live run of this method would never wait for the compiler, or for torch."""
    if isinstance(method, Neural) and WORKER.wanted:
        return WORKER.ready
    return is_compiled(method.advance) and is_compiled(weigh_all_actions)


def get_ready(method: Method) -> Future[None]:
    """Make `is_ready` true, in the background."""
    return WORKER.start() if isinstance(method, Neural) and WORKER.wanted else _compiling(method)


@cache
def _compiling(method: Method) -> Future[None]:
    return _compiler.submit(_compile_for_the_page, method)


def fill_cache_in_background() -> None:
    """On a first start, compile every method. Another process keeps that from slowing the page."""
    if os.access(cache_folder(), os.W_OK) and not full_cache_mark().exists():
        run_module(__name__, stdout=subprocess.DEVNULL)


def full_cache_mark() -> Path:
    """numba's cache serves only one installation, one Python and one version of numba."""
    owner = ascii([__file__, sys.version_info[:2], numba.__version__])
    return cache_folder() / f"complete-{zlib.crc32(owner.encode()):08x}"


def fill_cache() -> None:
    for method in METHODS.values():
        _compile_for_the_page(method)
    compile_kernels()
    record_game(new_history(catalog_world("two-by-two").table), 0.0, 1, True)
    none = np.zeros(0, np.float32)
    centred_rmsprop_step(none, none, none, none, 0.0)
    with suppress(OSError):
        full_cache_mark().touch()


def _compile_for_the_page(method: Method) -> None:
    _trial(METHODS["dqn"] if isinstance(method, Parallel) else method).advance(0)
    compile_solver()
    if method.samples:
        compile_ladder()
    run = _trial(METHODS["q-learning"])
    run.policy(run.learned())


def _trial(method: Method) -> Run:
    setup = Setup.of(catalog_world("two-by-two"), method)
    return LearnerRun(setup) if isinstance(method, Own) else start_run(setup)


if __name__ == "__main__":
    fill_cache()
