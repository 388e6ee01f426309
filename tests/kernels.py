"""Compiles every loop into the disk cache, on two cores. `make kernels` runs this file."""

from bellmap.agents.method import Parallel
from bellmap.agents.registry import METHODS
from bellmap.runs.deep.processes import Processes
from bellmap.runs.starting import compile_method, fill_cache


def compile_named(name):
    compile_method(METHODS[name])


def compile_all():
    names = [name for name, method in METHODS.items() if not isinstance(method, Parallel)]
    with Processes(2) as processes:
        list(processes.map(compile_named, names))
    fill_cache()


if __name__ == "__main__":
    compile_all()
