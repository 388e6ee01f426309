"""Reads the TOML graph format, which docs/worlds.md describes."""

from collections import Counter
from dataclasses import replace
from typing import Any, get_args

from ..errors import InputError, shown
from ..graph import Graph, Picture, TransitionError
from ..graph_rows import Row, graph_of, read_name, read_number, read_row
from ..senses import Senses
from ..settings import MAX_REWARD, Setting
from .catch import CATCH_STARTS, catch_rows, catch_senses
from .gambler import GOAL, HEADS, gambler_rows
from .senses_file import SENSE_KEYS, read_senses
from .toml_keys import COMMON_KEYS, Keys, read_common, typed
from .toml_source import TomlSource

NOISE = Setting("noise", "noise", "The size of each reward's noise.", 0, MAX_REWARD, 0.0)
RANDOM_REWARDS = replace(NOISE, name="random_rewards", help="How far the seed moves each reward.")
SEED = Setting("seed", "seed", "Fixes the random rewards.", 0, 2**53, 0, whole=True)
PICTURE = Setting("picture", "picture", "How the page draws it.", choices=get_args(Picture))
GRAPH_KEYS = (
    *COMMON_KEYS,
    *SENSE_KEYS,
    *("transitions", "gambler", "start", "states", "actions", "whole_noise", "blind"),
    *(setting.name for setting in (NOISE, RANDOM_REWARDS, SEED, PICTURE)),
)


def read_graph(source: TomlSource) -> Graph:
    keys = Keys(source, source.data)
    keys.allow(GRAPH_KEYS)
    common, rows, start = read_common(keys), _read_rows(keys), _read_start(keys)
    if "gambler" in keys:
        start = start or _evenly(list(dict.fromkeys(row.state for row in rows)))
    elif _is_catch(keys):
        start = start or _evenly(CATCH_STARTS)
    states, actions = _read_order(keys, "states"), _read_order(keys, "actions")
    whole = keys.flag("whole_noise")
    try:
        graph = graph_of(
            "", rows, start, state_order=states, action_order=actions, whole_noise=whole
        )
    except TransitionError as error:
        raise keys.error(error, "transitions", error.row) from None
    except InputError as error:
        raise keys.error(error, "start" if rows else "transitions") from None
    return replace(
        graph,
        **common,
        random_rewards=keys.setting(RANDOM_REWARDS),
        seed=keys.setting(SEED),
        blind=keys.flag("blind"),
        picture=keys.setting(PICTURE),
        declared=_read_senses(keys, graph),
    )


def _is_catch(keys: Keys) -> bool:
    return keys.table.get("transitions") == "catch"


def _read_senses(keys: Keys, graph: Graph) -> Senses:
    if not _is_catch(keys):
        return read_senses(keys, graph, GRAPH_KEYS)
    for key in "states", "coordinates", "axes", "pixels":
        if key in keys:
            raise keys.error(f"catch makes its own {key}; remove this key", key)
    own, given = catch_senses(graph.names), read_senses(keys, graph, GRAPH_KEYS)
    return replace(given, coordinates=own.coordinates, axes=own.axes, pixels=own.pixels)


def _read_rows(keys: Keys) -> list[Row]:
    noise = keys.setting(NOISE)
    if "gambler" in keys:
        rows = _read_gambler(keys)
    elif _is_catch(keys):
        rows = list(catch_rows())
    else:
        return keys.items(
            "transitions", lambda cells: read_row(typed(cells, list, "a transition"), noise)
        )
    return [row._replace(noise=noise) for row in rows] if noise else rows


def _read_gambler(keys: Keys) -> list[Row]:
    if "transitions" in keys:
        raise keys.error("[gambler] makes its own transitions; remove one of the two", "gambler")
    gambler = keys.inner("gambler")
    gambler.allow((HEADS.name, GOAL.name), above=GRAPH_KEYS)
    return gambler_rows(gambler.setting(HEADS), gambler.setting(GOAL))


def _read_start(keys: Keys) -> dict[str, float] | None:
    start: Any = keys.table.get("start")
    with keys.blaming("start"):
        if start in ([], {}):
            raise InputError("start names no state")
        if isinstance(start, dict):
            return {read_name(s, "start"): read_number(p, "probability") for s, p in start.items()}
        names = start if isinstance(start, list) else [start]
        return None if start is None else _evenly([read_name(name, "start") for name in names])


def _evenly(names: list[str]) -> dict[str, float]:
    return {name: count / len(names) for name, count in Counter(names).items()}


def _read_order(keys: Keys, key: str) -> list[str]:
    names = keys.items(key, lambda name: read_name(name, key.removesuffix("s")))
    for name, count in Counter(names).most_common(1):
        if count > 1:
            raise keys.error(f"{key} lists {shown(name)} {count} times", key)
    if key == "states" and "END" in names:
        raise keys.error("END ends the episode, so it is not a state", key)
    return names
