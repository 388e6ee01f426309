"""Splits the text of a TOML file's `map` or `names` into rows of symbols."""

import re
from collections import Counter
from collections.abc import Iterable

from ..errors import InputError, shown
from ..terrain import MAX_SIDE
from .toml_keys import printable, typed
from .toml_source import TomlSource

MAP_OPENING = re.compile(r"""^[ \t]*+map[ \t]*=[ \t]*("{3}|'{3})""", re.MULTILINE)
MAX_MAP_CHARACTERS = 30 * MAX_SIDE**2
"""Room for the longest number in every cell."""
SEVERAL_CHARACTERS = re.compile(r"[-−1-9][0-9]+")


def refuse_vast_map(text: str, filename: str) -> None:
    """tomllib would take many seconds to read one, only for it to be refused."""
    opening = MAP_OPENING.search(text) if len(text) > MAX_MAP_CHARACTERS else None
    if opening and text.find(opening[1], opening.end()) - opening.end() > MAX_MAP_CHARACTERS:
        line = text.count("\n", 0, opening.end()) + 1
        limit = f"{MAX_SIDE}×{MAX_SIDE} cells"
        raise InputError(f"{filename}, line {line}: the map is larger than the limit of {limit}")


def read_rows(source: TomlSource, key: str) -> dict[int, list[str]]:
    """The symbols of each row that is not blank, by its line within the text."""
    with source.blaming(key):
        text = printable(typed(source.data[key], str, key), key)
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
