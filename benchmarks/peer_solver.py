"""Runs in bettermdptools' own environment: reads a lake as JSON, and writes its values and time."""

import json
import sys
import time
import warnings

import gymnasium
import numpy as np
from bettermdptools.algorithms.planner import Planner

MOST_SWEEPS = 5000


def main() -> None:
    task = json.load(sys.stdin)
    planner = Planner(gymnasium.make("FrozenLake-v1", desc=task["rows"]).unwrapped.P)
    warnings.simplefilter("error")  # it only warns when it runs out of sweeps
    seconds = []
    for _ in range(task["rounds"]):
        began = time.perf_counter()
        # Its default, float32, cannot hold a change of 1e-8 in a value near 1.
        v, *_ = planner.value_iteration_vectorized(
            task["gamma"], MOST_SWEEPS, task["tolerance"], np.float64
        )
        seconds.append(time.perf_counter() - began)
    json.dump({"v": v.tolist(), "seconds": seconds}, sys.stdout)


if __name__ == "__main__":
    main()
