"""The Python API. It turns Python's arguments into the calls that the command line makes."""

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from ..worlds.errors import InputError, shown, unknown
from ..worlds.formats.importing import import_world
from ..worlds.formats.reading import Reading
from ..worlds.formats.structures import read_structure
from ..worlds.graph import Graph
from ..worlds.loading import read_world
from ..worlds.settings import SEED, Setting
from ..worlds.simulated import Simulated
from ..worlds.world import World
from . import training
from .edits import SetValue
from .own.method import named_agent
from .results import LoadedWorld, Solution, Trained
from .run import Made
from .setup import Setup
from .solving import solve_world
from .starting import start_run
from .studies.metrics import METRICS
from .studies.results import Results
from .studies.running import run_study
from .studies.shelf import Shelf
from .studies.study import Measure, Study
from .studies.variants import Sweep, variants_of_agents

if TYPE_CHECKING:
    from .environment import Environment

Source = str | Path | LoadedWorld | World | Sequence[Any] | Mapping[Any, Any] | np.ndarray
Value = float | str | np.integer | np.floating | Mapping[Any, Any] | None
"""A mapping sets members of a family: `reward={"0,3": 5}` is `--set reward.0,3=5`."""


def _one_world[**P, T](function: Callable[P, T]) -> Callable[P, T]:
    """pymdptoolbox takes P and R apart, and its users will try that here."""

    @wraps(function)
    def checked(*given: P.args, **named: P.kwargs) -> T:
        if len(given) > 1 and isinstance(given[1], np.ndarray | list):
            raise InputError(f"give the arrays as one pair, as in {function.__name__}((P, R))")
        return function(*given, **named)

    return checked


@_one_world
def load(world: Source, /, **settings: Value) -> LoadedWorld:
    """A world, with any of its settings changed, as in `load("cliff", gamma=0.9)`.

    Give a catalog name, a file's path, `gym:ID`, several lines of text, a map as a list of rows,
    the arrays `(P, R)`, or Gymnasium's `P`. The other functions take all of these too.
    """
    definition, notes = _read(world)
    for change in _changes(settings):
        definition = definition.with_value(change.name, change.value)
    return LoadedWorld(definition, tuple(notes))


@_one_world
def solve(
    world: Source,
    /,
    *,
    method: str = "exact",
    policy: str | Mapping[Any, str] = "optimal",
    **settings: Value,
) -> Solution:
    """The exact values and best actions, as `bellmap solve` gives them.

    `policy` says whose values: "optimal", "uniform", or actions by state, such as `{"0,0": "E"}`.
    `method` names a planner to use in place of the exact solver.
    """
    if not isinstance(policy, str):
        settings["policy"], policy = policy, "painted"
    definition = _read(world).world
    changes = [*_own_seed(definition), *_changes(settings)]
    return Solution(solve_world(definition, changes, method, policy))


@_one_world
def train(
    world: Source,
    /,
    agent: str | Path = "q-learning",
    *,
    steps: float | None = None,
    episodes: float | None = None,
    seconds: float | None = None,
    seed: int | None = None,
    at: Mapping[int, Mapping[str, Value]] | None = None,
    script: str | None = None,
    **settings: Value,
) -> Trained:
    """Run an agent until `steps`, `episodes` or `seconds` is reached, as `bellmap train` does.

    `agent` is a name, or the path of a `.py` file with your own.
    With no limit, a learner takes 100,000 steps and a planner goes on until it settles.
    `at={500: {"epsilon": 0}}` changes a setting mid-run. Write λ as `lambda_`.
    """
    definition = _read(world).world
    seeded = _own_seed(definition) if seed is None else [SetValue("seed", seed)]
    setup = Setup.of(definition, named_agent(agent), [*_changes(settings), *seeded])
    edits = [
        Made(_amount("a step in at", step), change)
        for step, changes in _mapping("at", at or {}).items()
        for change in _changes(_mapping(f"at[{step}]", changes))
    ]
    given = {"steps": steps, "episodes": episodes, "seconds": seconds}
    limits = {name: _amount(name, limit) for name, limit in given.items() if limit is not None}
    budget = training.budget_of(setup.method, script is not None, **limits)
    run = start_run(setup)
    return Trained(run, training.train(run, budget, edits, script))


def compare(
    world: Source,
    /,
    agents: str | Path | Iterable[str | Path],
    *,
    seeds: int,
    episodes: float | None = None,
    steps: float | None = None,
    vary: Mapping[str, Iterable[float | str]] | None = None,
    metric: str = "return",
    ray: str | None = None,
    fresh: bool = False,
    **settings: Value,
) -> dict[str, Any]:
    """Average agents over many seeds. Returns what `bellmap compare --json` prints.

    `vary={"alpha": [0.1, 0.5]}` runs each agent with each value. `ray` is a Ray cluster's address.
    Jobs that an earlier call finished are reused, unless `fresh`.
    """
    if (episodes is None) == (steps is None):
        raise InputError("give either episodes or steps")
    if metric not in METRICS:
        raise unknown("metric", str(metric), METRICS)
    methods = [*map(named_agent, [agents] if isinstance(agents, str | Path) else agents)]
    if not methods:
        raise InputError("give at least one agent")
    unit, length = ("episodes", episodes) if steps is None else ("steps", steps)
    measure = Measure(METRICS[metric], unit, _amount(unit, length))
    variants = variants_of_agents(_read(world).world, methods, [*_changes(settings)], _sweeps(vary))
    results = Results(Study(variants, measure, _amount("seeds", seeds)))
    shelf = Shelf(results.study, fresh)
    run_study(results, ray=ray, shelf=shelf)
    for note in shelf.notes():
        print(note, file=sys.stderr)
    return results.report()


@_one_world
def make_env(world: Source, /, *, seed: int | None = None, **settings: Value) -> Environment:
    """The world as a `gymnasium.Env`.

    `seed` draws a bandit's arms as it does for `solve` and `train`, and seeds the first episode.
    """
    from .environment import Environment  # nothing else needs Gymnasium

    checked = None if seed is None else SEED.check(seed)
    definition = load(world, **settings).definition
    if isinstance(definition, Simulated):
        raise InputError(f"{definition.name} is Gymnasium's own; call gymnasium.make")
    return Environment(definition, checked)


def _read(source: Source) -> Reading:
    match source:
        case LoadedWorld():
            return Reading(source.definition, list(source.notes))
        case World():
            return Reading(source, [])
        case str() if "\n" in source:
            return import_world(source.encode(), "text")
        case str() | Path():
            return read_world(source)
        case ((np.ndarray(ndim=3) | [np.ndarray(ndim=2), *_]) as p, r):
            return read_structure({"P": p, "R": r}, "arrays")
        case np.ndarray():  # FrozenLake keeps its map as bytes
            rows = source.astype(str) if source.dtype.kind == "S" else source
            return read_structure(rows.tolist(), "array")
        case Mapping():
            return read_structure(dict(source), "table")
    if hasattr(source, "unwrapped"):
        raise InputError('give a Gymnasium world as "gym:ID", or as its table: env.unwrapped.P')
    return read_structure(source, "list")


def _changes(settings: Mapping[str, Value]) -> Iterator[SetValue]:
    for name, value in settings.items():
        if isinstance(value, Mapping):
            for member, its in value.items():
                key = ",".join(map(str, member)) if isinstance(member, tuple) else member
                yield from _changes({f"{name}.{key}": its})
        else:
            plain = value.item() if isinstance(value, np.integer | np.floating) else value
            yield SetValue("lambda" if name == "lambda_" else name, plain)


def _sweeps(vary: Mapping[str, Iterable[float | str]] | None) -> list[Sweep]:
    lists = {} if vary is None else vary
    if not isinstance(lists, Mapping) or not all(
        isinstance(values, Iterable) and not isinstance(values, str) for values in lists.values()
    ):
        example = 'as in vary={"alpha": [0.1, 0.5]}'
        raise InputError(f"vary must be a dict of lists, {example}, not {shown(vary)}")
    return [
        Sweep("lambda" if name == "lambda_" else name, list(map(str, values)))
        for name, values in lists.items()
    ]


def _own_seed(world: World) -> list[SetValue]:
    """So that `solve(trained.world)` meets the bandit that was trained on, not that of seed 0."""
    return [SetValue("seed", world.seed)] if isinstance(world, Graph) and world.seed else []


def _amount(name: str, value: object) -> Any:  # noqa: ANN401
    return Setting(name, name, "", 0, 1e15, whole=name != "seconds").check(value)


def _mapping(name: str, value: object) -> Mapping[Any, Any]:
    if not isinstance(value, Mapping):
        example = 'as in at={500: {"epsilon": 0}}'
        raise InputError(f"{name} must be a dict, {example}, not {shown(value)}")
    return value
