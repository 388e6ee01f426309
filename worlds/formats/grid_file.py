"""Reads the TOML grid format, which docs/worlds.md describes."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import PurePath
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError, shown, unknown
from ..grid import CELL_REWARD, GRID_SETTINGS, Grid, find_state
from ..settings import ALPHA, EPSILON
from ..terrain import MAX_SIDE, NOWHERE, THE_START, Terrain
from .toml_source import TomlSource

T = TypeVar("T")

NUMBER_KEYS = (*GRID_SETTINGS, ALPHA, EPSILON)
TEXT_KEYS = ("name", "teaches", "source", "map", "names")
CELL_KEYS = ("reward", "end", "to", "label")
REWARD = replace(CELL_REWARD, name="reward")
NUMBER = re.compile(r"[-+−]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]+)?")
CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")
MAX_TEXT = 400
MAP_OPENING = re.compile(r"""^[ \t]*+map[ \t]*=[ \t]*("{3}|'{3})""", re.MULTILINE)
MAX_MAP_CHARACTERS = 30 * MAX_SIDE**2
"""Room for the longest number in every cell."""
SEVERAL_CHARACTERS = re.compile(r"[-−1-9][0-9]+")


@dataclass(frozen=True)
class Cell:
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


def read_grid(text: str, filename: str) -> Grid:
    _refuse_vast_map(text, filename)
    source = TomlSource(text, filename)
    _check_keys(source, source.data, [*TEXT_KEYS, "cells", *(s.name for s in NUMBER_KEYS)])
    numbers = _read_numbers(source)
    if "map" not in source.data:
        with source.blaming("map"):
            raise InputError('a world needs a map such as map = "S . G", above any [cells] heading')
    rows = _read_rows(source, "map")
    height, width = len(rows), len(next(iter(rows.values())))
    names = _read_names(source, height, width)
    legend = BUILT_IN | _read_cells(source, names, height, width)
    cells = _read_map(source, rows, legend)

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
            slip=numbers["slip"],
        )
    return Grid(
        name=_read_text(source, source.data, "name") or PurePath(filename).stem,
        teaches=_read_text(source, source.data, "teaches"),
        source=_read_text(source, source.data, "source"),
        terrain=terrain,
        cell_rewards=by_state("reward", np.float64),
        labels=by_state("label", np.object_),
        names=names,
        gamma=numbers["gamma"],
        step_reward=numbers["step_reward"],
        bump_reward=numbers["bump_reward"],
        max_steps=numbers["max_steps"],
        suggested={s.name: numbers[s.name] for s in (ALPHA, EPSILON) if s.name in source.data},
    )


def _refuse_vast_map(text: str, filename: str) -> None:
    """tomllib would take many seconds to read one, only for it to be refused."""
    opening = MAP_OPENING.search(text) if len(text) > MAX_MAP_CHARACTERS else None
    if opening and text.find(opening[1], opening.end()) - opening.end() > MAX_MAP_CHARACTERS:
        line = text.count("\n", 0, opening.end()) + 1
        limit = f"{MAX_SIDE}×{MAX_SIDE} cells"
        raise InputError(f"{filename}, line {line}: the map is larger than the limit of {limit}")


def _check_keys(source: TomlSource, keys: Iterable[str], known: list[str], *path: str) -> None:
    for key in keys:
        if key not in known:
            with source.blaming(*path, key):
                if path and (key in TEXT_KEYS or any(key == s.name for s in NUMBER_KEYS)):
                    raise InputError(f"{key} belongs above the first [cells] heading")
                raise unknown("key", key, known)


def _typed(value: object, kind: type[T], key: str) -> T:
    if not isinstance(value, kind):
        wanted = {str: "text in quotes", bool: "true or false", dict: "a table of keys"}[kind]
        raise InputError(f"{key} must be {wanted}, not {shown(value)}")
    return value


def _read_text(source: TomlSource, table: Mapping[str, Any], *path: str) -> str:
    with source.blaming(*path):
        text = _typed(table.get(path[-1], ""), str, path[-1])
        if len(text) > MAX_TEXT:
            raise InputError(f"{path[-1]} is longer than {MAX_TEXT} characters")
        return " ".join(_printable(text, path[-1]).split())


def _printable(text: str, key: str) -> str:
    if found := CONTROL.search(text):
        raise InputError(f"{key} holds the control character {shown(found[0])}")
    return text


def _read_numbers(source: TomlSource) -> dict[str, Any]:
    numbers = {setting.name: setting.default for setting in NUMBER_KEYS}
    for setting in NUMBER_KEYS:
        if setting.name in source.data:
            with source.blaming(setting.name):
                numbers[setting.name] = setting.check(source.data[setting.name])
    return numbers


def _read_rows(source: TomlSource, key: str) -> dict[int, list[str]]:
    """The symbols of each row that is not blank, by its line within the text."""
    with source.blaming(key):
        text = _printable(_typed(source.data[key], str, key), key)
        lines = {n: line.strip() for n, line in enumerate(text.splitlines()) if line.strip()}
        if not lines:
            raise InputError(f"{key} is empty")
        if len(lines) > MAX_SIDE:
            raise InputError(f"{key} has {len(lines):,} rows; the limit is {MAX_SIDE}")
    rows = {n: line.split(maxsplit=MAX_SIDE) for n, line in lines.items()}
    if all(len(row) == 1 for row in rows.values()) and not _is_column(key, lines.values()):
        for n, line in lines.items():
            with source.blaming(key, row=n):
                rows[n] = _one_cell_a_character(line)
    width = Counter(map(len, rows.values())).most_common(1)[0][0]
    for n, row in rows.items():
        with source.blaming(key, row=n):
            if len(row) > MAX_SIDE:
                raise InputError(f"this row has more than {MAX_SIDE} cells, which is the limit")
            if len(row) != width:
                raise InputError(f"this row has {len(row)} cells, but others have {width}")
    return rows


def _one_cell_a_character(line: str) -> list[str]:
    if number := SEVERAL_CHARACTERS.search(line):
        raise InputError(f"is {shown(number[0])} one cell or more? Put spaces between the cells")
    return list(line[: MAX_SIDE + 1])


def _is_column(key: str, lines: Iterable[str]) -> bool:
    """Whether rows without spaces are one cell each, like `S` over `-10`, not one a character."""
    return key == "names" or any(len(line) == 1 for line in lines)


def _read_names(source: TomlSource, height: int, width: int) -> tuple[str, ...]:
    if "names" not in source.data:
        return ()
    rows = list(_read_rows(source, "names").values())
    names = tuple(name for row in rows for name in row)
    with source.blaming("names"):
        if (len(rows), len(rows[0])) != (height, width):
            raise InputError(f"names must have {height} rows of {width}, as the map does")
        name, count = Counter(names).most_common(1)[0]
        if count > 1:
            raise InputError(f"{count} cells are named {shown(name)}")
    return names


def _read_cells(
    source: TomlSource, names: tuple[str, ...], height: int, width: int
) -> dict[str, Cell]:
    with source.blaming("cells"):
        tables = _typed(source.data.get("cells", {}), dict, "cells")
    legend = {}
    for symbol, table in tables.items():
        with source.blaming("cells", symbol):
            _typed(table, dict, f"cells.{symbol}")
            if symbol == "#":
                raise InputError("# is always a wall; use another symbol")
            if table.get("end") and "to" in table:
                raise InputError("a cell cannot both end the episode and send the agent elsewhere")
            if symbol == "S" and (table.get("end") or "to" in table):
                raise InputError("the start cannot end the episode or send the agent elsewhere")
        _check_keys(source, table, list(CELL_KEYS), "cells", symbol)
        label = _read_text(source, table, "cells", symbol, "label")
        cell = Cell(start=symbol == "S", label=label or ("" if symbol in "._0S" else symbol))
        with source.blaming("cells", symbol, "end"):
            cell = replace(cell, end=_typed(table.get("end", False), bool, "end"))
        if "reward" in table:
            with source.blaming("cells", symbol, "reward"):
                cell = replace(cell, reward=REWARD.check(table["reward"]))
        if to := _read_text(source, table, "cells", symbol, "to"):
            with source.blaming("cells", symbol, "to"):
                state = THE_START if to == "start" else find_state(to, names, height, width)
                cell = replace(cell, sends_to=state)
        legend[symbol] = cell
    return legend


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
