"""What a study compares: each agent, under each value of the settings that are varied."""

import math
from collections.abc import Iterable, Sequence
from itertools import product
from typing import NamedTuple

from ...agents.method import Method
from ...worlds.errors import InputError
from ...worlds.formats.writing import world_toml
from ...worlds.world import World
from ..edits import SetValue
from ..lane import Lane
from ..own.method import Own
from ..setup import Setup
from ..views.past import label_of

MOST_VARIANTS = 64


class Sweep(NamedTuple):
    name: str
    values: Sequence[str]
    """As typed."""

    @classmethod
    def listed(cls, name: str, text: str) -> Sweep:
        return cls(name, [value for value in map(str.strip, text.split(",")) if value])


class Variant(NamedTuple):
    label: str
    setup: Setup
    series: str
    """The label without the last setting varied: its line in a parameter study."""
    varied: dict[str, float | str]


def variants_of_agents(
    world: World, methods: Iterable[Method], changes: Sequence[SetValue], sweeps: Sequence[Sweep]
) -> list[Variant]:
    """A change or a sweep reaches those agents that have its setting."""
    plain = [Setup.of(world, method) for method in methods]
    for change in changes:
        _check_someone_has(change.name, plain)
        if any(sweep.name == change.name for sweep in sweeps):
            raise InputError(f"{change.name} cannot be both set and varied")
    variants = []
    for setup, choices in zip(plain, _choices(plain, sweeps), strict=True):
        own = [change for change in changes if _has(setup, change.name)]
        for varied in choices:
            words = [
                _name_of(setup.method, plain),
                *(f"{name}={_text(v)}" for name, v in varied.items()),
            ]
            series = words[:-1] if sweeps and sweeps[-1].name in varied else words
            edits = [*own, *(SetValue(*each) for each in varied.items())]
            made = Setup.of(world, setup.method, edits)
            variants.append(Variant(", ".join(words), made, ", ".join(series), varied))
    return variants


def runs_on_screen(lanes: list[Lane]) -> list[Variant]:
    """Each lane as a reset would begin it."""
    labels = [label_of(lane, lanes) for lane in lanes]
    return [
        Variant(label, lane.run.next_setup(), label, {})
        for label, lane in zip(labels, lanes, strict=True)
    ]


def swept(runs: list[Variant], sweep: Sweep) -> list[Variant]:
    variants, seen = [], dict[str, str]()
    for run, choices in zip(runs, _choices([run.setup for run in runs], [sweep]), strict=True):
        if not _has(run.setup, sweep.name):
            variants.append(run)
            continue
        setting = run.setup.declaration(sweep.name)
        name = sweep.name if "." in sweep.name else setting.symbol or setting.label
        series = ", ".join(
            word for word in run.label.split(", ") if not word.startswith(f"{name} ")
        )
        world = world_toml(run.setup.edited(SetValue(sweep.name, choices[0][sweep.name])).world)
        if series != run.label and seen.get(series) == world:  # they differed only in what is swept
            continue
        series = f"{series}, run {len(seen) + 1}" if series in seen else series
        seen[series] = world
        for varied in choices:
            value = varied[sweep.name]
            setup = run.setup.edited(SetValue(sweep.name, value))
            variants.append(Variant(f"{series}, {name} {_text(value)}", setup, series, varied))
    return variants


def _name_of(method: Method, setups: list[Setup]) -> str:
    """Two files of one name are told apart by their folders."""
    shared = any(each.method.name == method.name and each.method != method for each in setups)
    file = method.file if isinstance(method, Own) else None
    return f"{file.path.parent.name}/{method.name}" if shared and file else method.name


def _choices(setups: list[Setup], sweeps: Sequence[Sweep]) -> list[list[dict[str, float | str]]]:
    """For each setup, every combination of the values of those settings that it has."""
    names = [sweep.name for sweep in sweeps]
    for name, values in sweeps:
        _check_someone_has(name, setups)
        if name == "seed":
            raise InputError("seed cannot be varied; every variant runs over the same seeds")
        if names.count(name) > 1:
            raise InputError(f"{name} is varied twice; list all its values together")
        if not values:
            raise InputError(f"give {name} some values, with commas between them")
    by_setup = [[sweep for sweep in sweeps if _has(setup, sweep.name)] for setup in setups]
    count = sum(math.prod(len(sweep.values) for sweep in own) for own in by_setup)
    if count > MOST_VARIANTS:
        raise InputError(f"a comparison has at most {MOST_VARIANTS} variants, not {count:,}")
    return [
        [dict(each) for each in product(*(_checked(setup, sweep) for sweep in own))]
        for setup, own in zip(setups, by_setup, strict=True)
    ]


def _checked(setup: Setup, sweep: Sweep) -> list[tuple[str, float | str]]:
    return [(sweep.name, setup.declaration(sweep.name).check(value)) for value in sweep.values]


def _has(setup: Setup, name: str) -> bool:
    try:
        setup.declaration(name)
    except InputError:
        return False
    return True


def _check_someone_has(name: str, setups: list[Setup]) -> None:
    if not any(_has(setup, name) for setup in setups):
        setups[0].declaration(name)  # its refusal says why, and guesses at a misspelling


def _text(value: float | str) -> str:
    return value if isinstance(value, str) else f"{value:.12g}"
