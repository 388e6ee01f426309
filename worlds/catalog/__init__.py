"""The built-in worlds. Each is a file in this folder."""

from functools import cache
from pathlib import Path

from ..errors import unknown
from ..formats.toml_world import read_toml
from ..world import World

CATALOG = ("cat", "two-by-two", "slippery", "cliff", "russell-norvig", "frozen-lake")
"""In teaching order."""


@cache
def catalog_world(name: str) -> World:
    if name not in CATALOG:
        raise unknown("world", name, CATALOG)
    path = Path(__file__).with_name(f"{name}.toml")
    return read_toml(path.read_text("utf-8"), path.name)
