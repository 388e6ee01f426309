"""Compiles every loop into the disk cache, on two cores. `make kernels` runs this file."""

from bellmap.agents.method import Parallel
from bellmap.agents.registry import METHODS
from bellmap.runs.deep.processes import Processes
from bellmap.runs.starting import compile_method, fill_cache


def compile_all():
    methods = [method for method in METHODS.values() if not isinstance(method, Parallel)]
    with Processes(2) as processes:
        list(processes.map(compile_method, methods))
    fill_cache()


if __name__ == "__main__":
    compile_all()
