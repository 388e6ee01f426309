"""Reads bellmap's own format, which docs/worlds.md describes."""

from ..world import World
from .grid_file import read_grid


def read_toml(text: str, filename: str) -> World:
    return read_grid(text, filename)
