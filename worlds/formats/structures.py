"""Tells what kind of world a parsed JSON or Python value is."""

from ..errors import InputError, listed, shown
from ..terrain import MAX_SIDE
from .arrays import find_keys, read_arrays
from .bare_map import TOO_LARGE, read_map
from .cells import Line
from .gym_table import read_gym_dump
from .map_text import read_map_text, read_typed_map
from .reading import Reading
from .transition_table import has_header, read_table


def read_structure(data: object, name: str) -> Reading:
    match data:
        case str():
            return read_map_text(data, name)
        case dict() if {"P", "R"} <= find_keys(data).keys():
            return read_arrays(data, name)
        case dict() if len(data) == 1 and not str(key := next(iter(data))).isdecimal():
            if _depth(data[key]) == 3 and "P" in find_keys(data):
                return read_arrays(data, name)  # which asks for R
            if isinstance(data[key], dict) and _depth(data) <= 4:
                return read_gym_dump(data, name)  # of one named state
            return read_structure(data[key], name)
        case dict() if find_keys(data).keys() & {"P", "R"} and _depth(data) < 4:
            return read_arrays(data, name)
        case dict() if len(nested := [key for key in data if _depth(data[key])]) == 1 and any(
            not isinstance(value, dict | list | tuple) for value in data.values()
        ):  # one list among single values, such as a name or a size
            world, notes = read_structure(data[nested[0]], name)
            others = [shown(key) for key in data if key not in nested]
            return Reading(world, [*notes, f"Ignored: {listed(others)}."])
        case dict() if data:
            return read_gym_dump(data, name)
        case [_, *_] if _depth(data) >= 4:
            return read_gym_dump(list(data), name)
        case [_, *_] if _depth(data) == 3:
            return read_arrays({"P": data}, name)  # which asks for R
        case [_, *_]:
            return _read_rows(list(data), name)
    raise InputError(
        f"found no world, only {shown(data)}" if data else "found no world: it is empty"
    )


def _depth(data: object) -> int:
    """How deeply the first entries nest."""
    depth = 0
    while isinstance(data, dict | list | tuple) and data and depth < 10:
        data, depth = next(iter(data.values() if isinstance(data, dict) else data)), depth + 1
    return depth


def _read_rows(rows: list, name: str) -> Reading:
    try:
        if all(isinstance(row, dict) for row in rows):
            header = list(rows[0])
            rows = [header, *([row.get(key, "") for key in header] for row in rows)]
        if has_header(_line(n, row) for n, row in enumerate(rows, 1) if not isinstance(row, str)):
            return read_table((_line(n, row) for n, row in enumerate(rows, 1)), name)
        if len(rows) > MAX_SIDE or any(len(r) > 30 * MAX_SIDE for r in rows if isinstance(r, str)):
            raise InputError(TOO_LARGE)
        if all(isinstance(row, str) for row in rows):
            return read_typed_map(rows, name, exact=True)
        # A list has no margins, so its blanks are floor wherever they are.
        lines = (_line(n, row) for n, row in enumerate(rows, 1))
        return read_map((Line(n, [cell or "." for cell in cells]) for n, cells in lines), name)
    except InputError as error:
        # The parsed value keeps no line numbers; rows are counted instead.
        message = str(error)
        raise InputError(f"row{message[4:]}" if message.startswith("line ") else message) from None


def _line(number: int, row: object) -> Line:
    if not isinstance(row, list | tuple):
        raise InputError(f"line {number} must be a list of cells, not {shown(row)}")
    if len(row) > MAX_SIDE:
        raise InputError(f"line {number}: {TOO_LARGE}")
    return Line(number, [str(cell).strip() for cell in row])
