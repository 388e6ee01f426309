"""Solves a world once, as `bellmap solve` does: exactly, or by running one of the planners."""

import time
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ..agents.exact.solver import Solution, evaluate, solution_of, solve
from ..agents.method import Planner
from ..agents.registry import METHODS
from ..worlds.errors import InputError, unknown
from ..worlds.simulated import Simulated
from ..worlds.world import World
from .edits import SetValue
from .setup import Setup
from .starting import compile_method, compile_solver, start_run
from .training import budget_of, train

PLANNERS = {name: method for name, method in METHODS.items() if isinstance(method, Planner)}
PRECISION = 1e-13
"""A planner's values are within this share of the largest value that there could be."""


class Solved(NamedTuple):
    world: World
    solution: Solution
    method: str
    """What gave the answer: a planner's name, or `exact`."""
    seconds: float


def solve_world(
    world: World, changes: Iterable[SetValue] = (), method: str = "exact", policy: str = "optimal"
) -> Solved:
    if method != "exact" and method not in PLANNERS:
        raise unknown("method", method, ["exact", *PLANNERS])
    if isinstance(world, Simulated):
        raise InputError(f"{world.name} has no table of outcomes to solve; train an agent on it")
    changes = list(changes)
    painted = any(change.name.split(".")[0] == "policy" for change in changes)
    if painted and policy == "uniform":
        raise InputError("the policy cannot be uniform and also set; give one of the two")
    if any(change.name == "tolerance" for change in changes):
        raise InputError("solve is always exact; to choose a tolerance, train a planner")
    predicts = painted or policy != "optimal" or method == "policy-evaluation"
    planner = PLANNERS.get(method, PLANNERS["policy-evaluation" if predicts else "value-iteration"])
    if predicts and planner.seeks != "policy":
        raise InputError(f"{method} finds the optimal policy; policy-evaluation takes a given one")
    given = [SetValue("policy", policy)] if predicts and not painted else []
    setup = Setup.of(world, planner, [*given, *changes])
    world, table = setup.world, setup.world.table

    compile_solver()
    # At γ 1, sweeps can go on for ever, or settle on values that no policy earns.
    sweeping = method != "exact" and world.gamma < 1
    if sweeping:
        compile_method(planner)
    began = time.perf_counter()
    solution = _by_sweeps(setup) if sweeping else None
    if solution is None:
        method = "exact"
        solution = (
            evaluate(table, world.gamma, setup.policy) if predicts else solve(table, world.gamma)
        )
    return Solved(world, solution, method, time.perf_counter() - began)


def _by_sweeps(setup: Setup) -> Solution | None:
    """None if the planner does not settle in good time."""
    table = setup.world.table
    run = start_run(setup.edited(SetValue("tolerance", PRECISION * np.abs(table.rewards).max())))
    train(run, budget_of(setup.method))
    if not run.settled:
        return None
    learned = run.learned()
    v = table.row_sum(run.policy(learned) * learned.q) if setup.learns_q else learned.v
    # What is left of a value on its way to 0 would break the ties there.
    nonzero = table.playable & (np.abs(v) > learned.slack)
    return solution_of(table, setup.world.gamma, np.where(nonzero, v, 0.0))
