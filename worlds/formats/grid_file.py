"""Reads the TOML grid format, which docs/worlds.md describes."""

import re
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError, shown
from ..grid import (
    BUMP_REWARD,
    CELL_REWARD,
    MOVES,
    PAID_ON,
    SLIP,
    STEP_REWARD,
    WIND,
    Brush,
    Change,
    Grid,
    find_state,
)
from ..settings import MAX_STEPS
from ..terrain import NOWHERE, THE_START, Terrain
from .toml_keys import COMMON_KEYS, Keys, read_common, typed
from .toml_map import read_rows
from .toml_source import TomlSource

OWN_SETTINGS = (SLIP, STEP_REWARD, BUMP_REWARD, MOVES, PAID_ON)
GRID_KEYS = (
    *COMMON_KEYS,
    *(s.name for s in OWN_SETTINGS),
    "map",
    "names",
    "wind",
    "cells",
    "changes",
)
CELL_KEYS = ("reward", "end", "start", "to", "label")
REWARD = replace(CELL_REWARD, name="reward")
STEP = replace(MAX_STEPS, name="step")
NUMBER = re.compile(r"[-+−]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]+)?")

Finder = Callable[[str], int]


class Cell(NamedTuple):
    """What one symbol of a map stands for."""

    wall: bool = False
    start: bool = False
    end: bool = False
    reward: float | None = None
    sends_to: int = NOWHERE
    label: str = ""


BUILT_IN = {
    ".": Cell(),
    "_": Cell(),
    "0": Cell(),
    "#": Cell(wall=True),
    "S": Cell(start=True),
    "G": Cell(end=True, reward=1, label="goal"),
}


def read_grid(source: TomlSource) -> Grid:
    keys = Keys(source, source.data)
    keys.allow(GRID_KEYS)
    common = read_common(keys)
    rows = read_rows(source, "map")
    height, width = len(rows), len(next(iter(rows.values())))
    names = _read_names(source, height, width)
    named = {name: state for state, name in enumerate(names)}

    def find(name: str) -> int:
        return named[name] if name in named else find_state(name, names, height, width)

    tables = keys.inner("cells")
    legend = {symbol: _read_cell(tables.inner(symbol), symbol, find) for symbol in tables.table}
    cells = _read_map(source, rows, BUILT_IN | legend)
    slip, moves, paid_on = map(keys.setting, (SLIP, MOVES, PAID_ON))
    wind = _read_wind(keys, width)

    def by_state(attribute: str, dtype: type) -> NDArray:
        return np.array([getattr(cell, attribute) for cell in cells], dtype)

    with source.blaming("map"):
        if not any(cell.start for cell in cells):
            raise InputError("the map has no start; put an S on it")
        terrain = Terrain(
            height,
            width,
            wall=by_state("wall", np.bool_),
            end=by_state("end", np.bool_),
            start=by_state("start", np.bool_),
            sends_to=by_state("sends_to", np.int32),
            slip=slip,
            moves=int(moves),
            wind=wind,
            on_leaving=paid_on == "leaving",
        )
    return Grid(
        **common,
        terrain=terrain,
        cell_rewards=by_state("reward", np.float64),
        labels=by_state("label", np.object_),
        names=names,
        step_reward=keys.setting(STEP_REWARD),
        bump_reward=keys.setting(BUMP_REWARD),
        changes=_read_changes(keys, find),
    )


def default_label(symbol: str) -> str:
    return "" if symbol in (".", "_", "0", "S") else symbol


def _read_names(source: TomlSource, height: int, width: int) -> tuple[str, ...]:
    if "names" not in source.data:
        return ()
    rows = list(read_rows(source, "names").values())
    names = tuple(name for row in rows for name in row)
    with source.blaming("names"):
        if (len(rows), len(rows[0])) != (height, width):
            raise InputError(f"names must have {height} rows of {width}, as the map does")
        name, count = Counter(names).most_common(1)[0]
        if count > 1:
            raise InputError(f"{count} cells are named {shown(name)}")
    return names


def _read_cell(keys: Keys, symbol: str, find: Finder) -> Cell:
    keys.allow(CELL_KEYS, above=GRID_KEYS)
    start, end, to = symbol == "S" or keys.flag("start"), keys.flag("end"), keys.text("to")
    with keys.blaming():
        if symbol == "#":
            raise InputError("# is always a wall; use another symbol")
        if end and to:
            raise InputError("a cell cannot both end the episode and send the agent elsewhere")
        if start and (end or to):
            raise InputError("the start cannot end the episode or send the agent elsewhere")
    with keys.blaming("to"):
        target = NOWHERE if not to else THE_START if to == "start" else find(to)
    label = keys.text("label") if "label" in keys else default_label(symbol)
    return Cell(start=start, end=end, reward=keys.setting(REWARD), sends_to=target, label=label)


def _read_map(
    source: TomlSource, rows: dict[int, list[str]], legend: dict[str, Cell]
) -> list[Cell]:
    for n, row in rows.items():
        with source.blaming("map", row=n):
            for symbol in row:
                if symbol not in legend:
                    legend[symbol] = _undefined(symbol, legend)
    return [legend[symbol] for row in rows.values() for symbol in row]


def _undefined(symbol: str, legend: Mapping[str, Cell]) -> Cell:
    if NUMBER.fullmatch(symbol):
        reward = REWARD.check(symbol)
        return Cell(end=True, reward=reward) if reward else Cell()
    if symbol.swapcase() in legend:
        return legend[symbol.swapcase()]
    raise InputError(f"the map uses {shown(symbol)}, which no [cells] table defines")


def _read_wind(keys: Keys, width: int) -> tuple[int, ...]:
    wind = tuple(keys.items("wind", replace(WIND, name="wind").check))
    if "wind" in keys and len(wind) != width:
        raise keys.error(f"wind has {len(wind)} numbers, but the map has {width} columns", "wind")
    return wind if any(wind) else ()


def _read_changes(keys: Keys, find: Finder) -> tuple[Change, ...]:
    brushes, changes = get_args(Brush), list[Change]()

    def find_cell(name: Any) -> int:  # noqa: ANN401
        return find(typed(name, str, 'a cell, such as "3,8",'))

    if isinstance(keys.table.get("changes"), dict):
        raise keys.error("each change needs the heading [[changes]], in two brackets", "changes")
    for index, table in enumerate(
        keys.items("changes", lambda item: typed(item, dict, "a change"))
    ):
        change = Keys(keys.source, table, "changes", index)
        change.allow(("step", *brushes), above=GRID_KEYS)
        if "step" not in change or len(table) == 1:
            raise change.error('a change needs a step, and cells to paint such as wall = ["3,8"]')
        step = change.setting(STEP)
        for brush in table:
            if brush != "step" and (states := change.items(brush, find_cell)):
                changes.append(Change(step, tuple(states), brush))
    return tuple(sorted(changes, key=lambda change: change.step))
