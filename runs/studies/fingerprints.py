"""Hashes of all that decides a job's result, the same in every process and on every machine."""

import hashlib
import pickle
from collections.abc import Iterable, Iterator, Mapping, Set
from dataclasses import fields, is_dataclass
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from ...worlds.atari import Atari
from ...worlds.simulated import Simulated
from ...worlds.world import World
from ..own.method import Own
from ..setup import Setup
from .study import Measure

LIBRARIES = "ale-py", "gymnasium", "numba", "numpy", "scipy", "torch"


def fingerprint(*values: object) -> str:
    digest = hashlib.sha256()
    for piece in _pieces(values):
        digest.update(b"%d:%b" % (len(piece), piece))
    return digest.hexdigest()


def variant_fingerprint(setup: Setup, measure: Measure) -> str:
    """Without its first seed: a job names its own seeds."""
    world, method, settings = setup.world.seeded(0), setup.method, {**setup.own, "seed": 0}
    code = SOURCE, [*map(version, LIBRARIES)], _simulator_code(world)
    name = method.stored_name if isinstance(method, Own) else method.name
    agent = name, method.form, sorted(settings.items()), setup.painted
    return fingerprint(code, world, agent, measure)


def _pieces(value: object) -> Iterator[bytes]:
    """A pickle would not do: it holds what an object has cached, and sets in any order."""
    if isinstance(value, np.ndarray) and not value.dtype.hasobject:
        yield from (f"{value.dtype}{value.shape}".encode(), value.tobytes())
    elif is_dataclass(value):
        yield type(value).__name__.encode()
        yield from _pieces([getattr(value, field.name) for field in fields(value)])
    elif isinstance(value, Mapping):
        yield from _pieces(list(value.items()))
    elif isinstance(value, Set):
        yield from _pieces(sorted(map(fingerprint, value)))
    elif isinstance(value, list | tuple):
        yield b"[%d" % len(value)
        for member in value:
            yield from _pieces(member)
    elif isinstance(value, str | int | float | None):
        yield ascii(value).encode()
    else:
        yield pickle.dumps(value)


def _source(places: Iterable[Path]) -> str:
    """Of the Python in these files and folders, whichever line endings git gave it."""
    files = (file for each in places for file in (each, *sorted(each.rglob("[!.]*.py"))))
    return fingerprint([f.read_bytes().replace(b"\r\n", b"\n") for f in files if f.is_file()])


def _simulator_code(world: World) -> object:
    """Anyone may register an environment, and then change it."""
    if not isinstance(world, Simulated) or isinstance(world, Atari):
        return None
    import gymnasium

    registered = gymnasium.registry.get(world.id.rpartition(":")[2])
    maker = registered and registered.entry_point
    module = maker if isinstance(maker, str) else getattr(maker, "__module__", world.id)
    package = module.partition(":")[0].partition(".")[0]
    found = find_spec(package) if package != "__main__" else None
    places = (found.submodule_search_locations or [found.origin]) if found else []
    return module, registered and repr(registered.kwargs), _source(Path(p) for p in places if p)


SOURCE = _source(Path(__file__).parents[2] / folder for folder in ("agents", "runs", "worlds"))
"""Taken at import, so that it stands for the code that runs even if the files change later."""
