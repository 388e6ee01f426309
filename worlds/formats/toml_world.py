"""Reads bellmap's own format, which docs/worlds.md describes."""

from ..world import World
from .graph_file import GRAPH_KEYS, read_graph
from .grid_file import GRID_KEYS, read_grid
from .gym_simulated import read_simulated
from .toml_keys import Keys
from .toml_map import refuse_vast_map
from .toml_source import TomlSource


def read_toml(text: str, filename: str) -> World:
    refuse_vast_map(text, filename)
    source = TomlSource(text, filename)
    keys = Keys(source, source.data)
    if "gym" in keys or "atari" in keys:
        return read_simulated(keys)
    graph = "transitions" in keys or "gambler" in keys
    if not graph and "map" not in keys:
        # Look for a misspelt key of either kind, before saying that the file is of neither.
        keys.allow((*GRID_KEYS, *GRAPH_KEYS))
        needs = 'a map such as map = "S . G", above any [cells] heading, or transitions'
        raise keys.error(f"a world needs {needs}", "map")
    if graph and "map" in keys:
        raise keys.error("a world has a map or transitions, not both", "map")
    own, other, kind = (
        (GRAPH_KEYS, GRID_KEYS, "a map") if graph else (GRID_KEYS, GRAPH_KEYS, "transitions")
    )
    for key in source.data:
        if key in other and key not in own:
            raise keys.error(f"{key} is only for a world that has {kind}", key)
    return read_graph(source) if graph else read_grid(source)
