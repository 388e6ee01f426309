"""The built-in worlds. Each is a file in this folder."""

from functools import cache
from pathlib import Path

from ..errors import unknown
from ..formats.toml_world import read_toml
from ..world import World

CATALOG = (
    "cat",
    "two-by-two",
    "bandit",
    "mdp-game",
    "slippery",
    "russell-norvig",
    "teleport",
    "corners",
    "gambler",
    "frozen-lake",
    "frozen-lake-8x8",
    "random-walk",
    "random-walk-19",
    "windy",
    "windy-king",
    "cliff",
    "max-bias",
    "maze",
    "blocking-maze",
    "shortcut-maze",
    "four-rooms",
    "baird",
    "short-corridor",
    "catch",
)
"""In teaching order."""


@cache
def catalog_world(name: str) -> World:
    if name not in CATALOG:
        raise unknown("world", name, CATALOG)
    path = Path(__file__).with_name(f"{name}.toml")
    return read_toml(path.read_text("utf-8"), path.name)
