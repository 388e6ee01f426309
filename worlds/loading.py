"""Finds a world by its catalog name, its Gymnasium id or its file."""

from pathlib import Path

from .atari import atari_world
from .catalog import CATALOG, catalog_world
from .errors import InputError
from .formats.gym_table import gym_world
from .formats.importing import MAX_FILE_BYTES, Reading, import_world
from .world import World

SIMULATIONS = ("gym:CartPole-v1", "gym:MountainCar-v0")


def read_world(name: str | Path) -> Reading:
    """The world, with notes on how it was read unless it is in bellmap's own format."""
    if isinstance(name, str) and name.startswith("gym:"):
        return gym_world(name.removeprefix("gym:"))
    if isinstance(name, str) and name.startswith("atari:"):
        return Reading(atari_world(name.removeprefix("atari:")), [])
    path = Path(name)
    if path.suffix.lower() == ".bellmap":
        raise InputError(f"{path.name} is a run, not a world; open it with serve or replay")
    try:
        if name in CATALOG or not (path.suffix or path.parent.name or path.exists()):
            return Reading(catalog_world(str(name)), [])
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    return import_world(content, path.name)


def listed_world(name: str) -> World:
    """One of those that the page offers: never a path."""
    return (
        load_world(name)
        if name in SIMULATIONS or name.startswith("atari:")
        else catalog_world(name)
    )


def load_world(name: str | Path) -> World:
    return read_world(name).world
