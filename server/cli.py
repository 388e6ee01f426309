"""The `bellmap` command. Each part imports what it needs, so that none waits for the others'."""

import atexit
import gc
import json
import os
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..runs.edits import SetValue
from ..runs.own.source import is_agent_file
from ..runs.saving.signs import is_run
from ..worlds.errors import InputError
from ..worlds.formats.reading import Reading
from . import printing
from .arguments import parse_arguments

if TYPE_CHECKING:
    from ..runs.curves import Curves
    from ..runs.run import Run
    from ..runs.saving.links import Link
    from ..runs.saving.run_file import Saved
    from ..runs.setup import Setup


def main(words: list[str] | None = None) -> None:
    if words is None:  # or Python would spend its exit on searching the libraries for garbage
        atexit.register(gc.freeze)
    try:
        arguments = parse_arguments(sys.argv[1:] if words is None else words)
        with _own_worker(arguments):
            COMMANDS[arguments.command](arguments)
        sys.stdout.flush()
    except InputError as error:
        print("bellmap:", *str(error).splitlines(), file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:  # as with `| head`; Python would complain again on flushing at exit
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


@contextmanager
def _own_worker(arguments: Namespace) -> Iterator[None]:
    """An own agent's process starts beside this one's imports, and ends with the command."""
    runs_one = is_agent_file(getattr(arguments, "agent", "")) and arguments.command != "compare"
    if not (runs_one or arguments.command == "check"):
        yield
        return

    from ..runs.own.worker import SHARED

    try:
        if runs_one:
            SHARED.warm_up()
        yield
    finally:
        SHARED.stop()


def serve(arguments: Namespace) -> None:
    from ..runs.lessons.lesson_file import is_lesson, load_lesson
    from ..runs.setup import Setup
    from ..runs.starting import blank_run
    from .classroom.venue import Venue
    from .serving import serve

    if not arguments.in_class and (arguments.host or arguments.public_url):
        raise InputError("--host and --public-url are for a class; add --class")
    venue = Venue.of(arguments.host, arguments.public_url) if arguments.in_class else None
    if is_lesson(arguments.world):
        if arguments.set or arguments.agent:
            raise InputError("a lesson has its own agents and settings; change them in its file")
        lesson = load_lesson(Path(arguments.world))
        return serve(lesson, arguments.port, not arguments.no_browser, venue)
    stored = is_run(arguments.world)
    if stored and arguments.set:
        raise InputError("a run has its own agent and settings; change them in the page")
    start, notes = (_load(arguments.world, arguments.agent), []) if stored else _setup(arguments)
    # Refuse now what no tab could open.
    blank_run(start if isinstance(start, Setup) else start.setup)
    printing.print_notes(notes)
    serve(start, arguments.port, not arguments.no_browser, venue)


def worlds(arguments: Namespace) -> None:
    from ..worlds.catalog import CATALOG, catalog_world

    listing = [
        {
            "name": name,
            "title": world.name,
            "teaches": world.teaches,
            "source": world.source,
            "states": len(world.states()),
            "actions": len(world.action_names),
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
    world, notes = _read(arguments)

    from ..runs.reports import solution_report
    from ..runs.solving import solve_world

    with printing.progress_bar("Solving"):
        solved = solve_world(world, arguments.set, arguments.method, arguments.policy)
    printing.print_notes(notes)
    report = solution_report(solved, _most_states(arguments))
    _report(arguments, report, partial(printing.print_solution, solved.world))


def train(arguments: Namespace) -> None:
    if arguments.seed is not None:
        arguments.set.append(SetValue("seed", arguments.seed))
    run, curves, notes = _run_to_train(arguments)

    from ..runs.run import Made
    from ..runs.training import budget_of, train

    edits = [Made(step, change) for step, change in arguments.at]
    limits = {name: getattr(arguments, name) for name in ("steps", "episodes", "seconds")}
    budget = budget_of(run.setup.method, arguments.script is not None, **limits).after(run)
    save = _saver(arguments)
    printing.print_notes(notes)
    with printing.progress_bar("Learning") as progress:
        seconds = train(run, budget, edits, arguments.script, progress, curves)
    printing.print_notes(
        f"The run stopped before step {step:,}, so {change.name} was not changed."
        for step, change in arguments.at
        if step > run.steps
    )
    try:
        save(run, curves)
    finally:  # a full disk should not cost the results too
        _report_run(arguments, run, seconds)


def replay(arguments: Namespace) -> None:
    _report_run(arguments, *_replayed(arguments.run, arguments.to, arguments.agent))


def evaluate(arguments: Namespace) -> None:
    from ..runs.evaluating import evaluate_run

    run, _ = _replayed(arguments.run, None)
    with printing.progress_bar("Evaluating") as progress:
        returns = evaluate_run(run, arguments.episodes, arguments.seed, progress)
    report = {"returns": returns.tolist(), "mean": float(returns.mean())}
    _report(arguments, report, printing.print_evaluation)


def check(arguments: Namespace) -> None:
    from ..runs.checking.check import check_agent

    with printing.progress_bar("Checking"):
        problems = check_agent(arguments.file, arguments.like)
    report = {"ok": not problems, "problems": problems}
    _report(arguments, report, partial(printing.print_check, arguments.file.name, arguments.like))
    if problems:
        sys.exit(1)


def _load(stored: str, agent: str | None) -> Saved | Link:
    """A run of a user's own agent can go on only if that agent's file is given too."""
    from ..runs.own.method import give
    from ..runs.saving.disk import load_run

    given = give(Path(agent)) if agent and is_agent_file(agent) else None
    run = load_run(stored)
    if agent and not (given and given.name == run.setup.method.name):
        raise InputError(f"a run has its own agent, and this one's is {run.setup.method.name}")
    return run


def _run_to_train(arguments: Namespace) -> tuple[Run, Curves, list[str]]:
    """A new one or, at its end and with the settings given, a stored one."""
    from ..runs.curves import Curves
    from ..runs.starting import start_run

    if not is_run(arguments.world):
        setup, notes = _setup(arguments)
        return start_run(setup), Curves(), notes
    from ..runs.saving.replaying import timeline_at_end

    timeline = timeline_at_end(_load(arguments.world, arguments.agent))
    for change in arguments.set:
        timeline.apply(change)
    return timeline.run, timeline.curves, []


def _replayed(stored: str, to: int | None, agent: str | None = None) -> tuple[Run, float]:
    from ..runs.saving.replaying import replay

    with printing.progress_bar("Replaying") as progress:
        run, seconds, warning = replay(_load(stored, agent), to, progress)
    if warning:
        print("bellmap:", warning, file=sys.stderr)
    return run, seconds


def _saver(arguments: Namespace) -> Callable[[Run, Curves], None]:
    """What `--save` does after training. A path that will not do is refused now."""
    path, overwrite = arguments.save, arguments.force
    if path is None:
        return lambda run, curves: None

    from ..runs.saving.disk import check_destination, save_run
    from ..runs.saving.run_file import saved_at_end

    check_destination(path, overwrite)
    return lambda run, curves: save_run(saved_at_end(run, curves, path.stem), path, overwrite)


def compare(arguments: Namespace) -> None:
    reading = _read(arguments)

    from .comparing import compare_agents

    _report(arguments, compare_agents(reading, arguments), printing.print_study)


def _read(arguments: Namespace) -> Reading:
    """Its notes wait until the rest of the command is accepted, so that a refusal is one line."""
    from ..worlds.loading import read_world

    with printing.progress_bar("Reading"):
        return read_world(arguments.world)


def _setup(arguments: Namespace) -> tuple[Setup, list[str]]:
    world, notes = _read(arguments)

    from ..runs.own.method import named_agent
    from ..runs.setup import Setup, fitting

    method = named_agent(arguments.agent or "q-learning")
    if not arguments.agent and fitting(method, world) is not method:
        method = fitting(method, world)
        notes = [*notes, f"A table cannot hold this world, so the agent is {method.name}."]
    return Setup.of(world, method, arguments.set), notes


def _most_states(arguments: Namespace) -> int | None:
    return None if arguments.json else printing.MOST_ROWS


def _report_run(arguments: Namespace, run: Run, seconds: float) -> None:
    from ..runs.reports import run_report

    report = run_report(run, seconds, _most_states(arguments))
    _report(arguments, report, partial(printing.print_run, run.world))


def _report(arguments: Namespace, report: object, readably: Callable[[Any], None]) -> None:
    if arguments.json:
        print(json.dumps(report, allow_nan=False))
    else:
        readably(report)


COMMANDS = {
    command.__name__: command
    for command in (serve, worlds, agents, solve, train, replay, compare, evaluate, check)
}
