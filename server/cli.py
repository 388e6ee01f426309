"""The `bellmap` command. Each part imports what it needs, so that none waits for the others'."""

import json
import os
import sys
import time
from argparse import Namespace
from collections.abc import Callable
from dataclasses import asdict
from functools import reduce
from typing import TYPE_CHECKING, Any

from ..runs.edits import SetValue
from ..worlds.errors import InputError
from ..worlds.loading import CATALOG, catalog_world, load_world
from . import printing
from .arguments import parse_arguments

if TYPE_CHECKING:
    from ..runs.setup import Setup

DEFAULT_STEPS = 100_000


def main(words: list[str] | None = None) -> None:
    try:
        arguments = parse_arguments(sys.argv[1:] if words is None else words)
        COMMANDS[arguments.command](arguments)
        sys.stdout.flush()
    except InputError as error:
        print("bellmap:", *str(error).splitlines(), file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:  # as with `| head`; Python would complain again on flushing at exit
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def serve(arguments: Namespace) -> None:
    from .serving import serve

    serve(_setup(arguments), arguments.port, open_browser=not arguments.no_browser)


def worlds(arguments: Namespace) -> None:
    listing = [
        {
            "name": name,
            "title": world.name,
            "teaches": world.teaches,
            "source": world.source,
            "height": world.terrain.height,
            "width": world.terrain.width,
            "settings": world.values | dict(world.suggested),
        }
        for name, world in zip(CATALOG, map(catalog_world, CATALOG), strict=True)
    ]
    _report(arguments, listing, printing.print_worlds)


def agents(arguments: Namespace) -> None:
    from ..agents.registry import METHODS

    listing = [
        {
            "name": method.name,
            "title": method.title,
            "summary": method.summary,
            "settings": [asdict(setting) for setting in method.settings],
        }
        for method in METHODS.values()
    ]
    _report(arguments, listing, printing.print_agents)


def solve(arguments: Namespace) -> None:
    world = load_world(arguments.world)

    from ..agents.exact.solver import solve
    from ..runs.compiling import compile_solver
    from ..runs.reports import solution_report
    from ..runs.setup import world_with_value

    world = reduce(world_with_value, arguments.set, world)
    with printing.progress_bar("Solving"):
        compile_solver()
        table, began = world.table, time.perf_counter()
        solution = solve(table, world.gamma, epsilon=float(arguments.policy == "uniform"))
        seconds = time.perf_counter() - began
    report = solution_report(world, solution, seconds)
    _report(arguments, report, lambda report: printing.print_solution(world, report))


def train(arguments: Namespace) -> None:
    if arguments.seed is not None:
        arguments.set.append(SetValue("seed", arguments.seed))
    setup = _setup(arguments)

    from ..runs.reports import run_report
    from ..runs.run import Made, Run
    from ..runs.setup import with_live_value
    from ..runs.training import Budget, train

    edits = [Made(step, change) for step, change in arguments.at]
    for _, change in arguments.at:
        with_live_value(setup, change)  # refuse a bad one now, not an hour in
    limits = {name: n for name in Budget._fields if (n := getattr(arguments, name)) is not None}
    budget = Budget(**limits) if limits or arguments.script is not None else Budget(DEFAULT_STEPS)
    if late := [made.step for made in edits if made.step > budget.steps]:
        raise InputError(f"--at {late[0]} comes after the last step, {budget.steps}")
    run = Run(setup)
    with printing.progress_bar("Learning") as progress:
        seconds = train(run, budget, edits, arguments.script, progress)
    _report(
        arguments, run_report(run, seconds), lambda report: printing.print_run(run.world, report)
    )


def _setup(arguments: Namespace) -> "Setup":
    world = load_world(arguments.world)

    from ..agents.registry import find_method
    from ..runs.setup import Setup

    return Setup.of(world, find_method(arguments.agent), arguments.set)


def _report(arguments: Namespace, report: object, readably: Callable[[Any], None]) -> None:
    if arguments.json:
        print(json.dumps(report, allow_nan=False))
    else:
        readably(report)


COMMANDS = {command.__name__: command for command in (serve, worlds, agents, solve, train)}
