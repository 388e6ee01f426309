"""Reads a table with one transition a row, whose columns are found by their headers."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache, partial
from itertools import islice
from operator import call
from typing import Any

from ..errors import InputError, listed, shown
from ..graph import TransitionError
from ..graph_rows import Row, graph_of, read_name, read_number
from .cells import PREAMBLE, Line, plain_number
from .reading import Reading, describe_graph

HEADERS = {
    "state": "state s from fromstate currentstate source",
    "action": "action a",
    "next_state": "nextstate next s' state' sprime snext statenext s2 to tostate newstate target",
    "probability": "probability prob p pr chance transitionprobability",
    "reward": "reward r payoff",
}
ENDING = re.compile("(is)?(done|terminal|terminated|ends?)")
"""The header of a column that says which transitions end the episode."""
YES, NO = ("1", "true", "yes", "y", "x"), ("0", "false", "no", "n", "")
COLUMN_OF = {word: column for column, words in HEADERS.items() for word in words.split()}
DECORATION = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|[^\w']|_")
UNSPLIT = re.compile(r"([,;\t][^\s,;][^,;\t]*+){4}")
"""A row typed with another separator, which must not pass for a remark."""
MAX_COLUMNS = 1000


def has_header(lines: Iterable[Line]) -> bool:
    return any(_is_header(line) for line in islice(lines, PREAMBLE))


def read_table(lines: Iterable[Line], name: str, comma_locale: bool = False) -> Reading:
    """The lines must pass `has_header`."""
    lines = iter(lines)
    header = next(line for line in lines if _is_header(line))
    places = _places(header)
    skipped: list[Line] = []
    rows = dict(_rows(lines, header, places, comma_locale, skipped))
    try:
        graph = graph_of(name, list(rows.values()))
    except TransitionError as error:
        raise InputError(f"line {list(rows)[error.row]}: {error}") from None
    start = graph.names[graph.start.argmax()]
    notes = [
        describe_graph("a transition table", graph),
        f"Assumed gamma {graph.gamma}, and a start in the first state, {start}.",
    ]
    if ends := [state for state, acts in zip(graph.names, graph.playable, strict=True) if not acts]:
        _refuse_near_misses(ends, rows)
        notes.append(f"A state with no actions ends the episode: {listed(ends)}.")
    if header.number > 1:
        notes.append(f"The header is on line {header.number}; what stands above it is skipped.")
    used = [*places, _ending(header)]
    if others := [shown(cell) for n, cell in enumerate(header.cells) if cell and n not in used]:
        notes.append(f"Ignored columns: {listed(others)}.")
    if skipped:
        notes.append(f"Lines skipped as remarks: {listed([str(line.number) for line in skipped])}.")
    return Reading(graph, notes)


def _refuse_near_misses(ends: list[str], rows: dict[int, Row]) -> None:
    """`Worn` for `worn`, or `1.0` for `1`, would be a new state with no actions: an end."""

    def gist(name: str) -> str:
        return re.sub(r"(?<=[0-9])[.,]0+$", "", name.casefold())

    acting = {gist(state): state for state in {row.state for row in rows.values()}}
    for end in ends:
        if meant := acting.get(gist(end)):
            line = next(line for line, row in rows.items() if row.next_state == end)
            raise InputError(f"line {line}: {shown(end)} has no actions; is it {shown(meant)}?")


def _columns(line: Line) -> list[str | None]:
    """What each cell would head, whatever its case, spacing or remark in brackets."""
    cells = (re.sub("[′’]", "'", cell[:100].lower()) for cell in line.cells[:MAX_COLUMNS])
    words = (DECORATION.sub("", cell) for cell in cells)
    return [COLUMN_OF.get(word) or COLUMN_OF.get(word.removesuffix("s")) for word in words]


def _is_header(line: Line) -> bool:
    return len(set(_columns(line)) - {None}) >= 3


def _places(header: Line) -> list[int]:
    columns = _columns(header)
    for column in HEADERS:
        if (count := columns.count(column)) != 1:
            found = listed([shown(cell) for cell in header.cells if cell])
            problem = f"{count} columns for" if count else "no column"
            raise InputError(f"line {header.number}: the header has {problem} {column}: {found}")
    return [columns.index(column) for column in HEADERS]


def _ending(header: Line) -> int | None:
    words = (DECORATION.sub("", cell[:100].lower()) for cell in header.cells[:MAX_COLUMNS])
    return next((n for n, word in enumerate(words) if ENDING.fullmatch(word)), None)


def _rows(
    lines: Iterator[Line], header: Line, places: list[int], comma_locale: bool, skipped: list[Line]
) -> Iterator[tuple[int, Row]]:
    # A long table repeats few cells, so each is parsed once and its value shared.
    readers = [cache(partial(_read_cell, column, comma_locale)) for column in HEADERS]
    width, ending = len(header.cells), _ending(header)
    headed = max(n for n, cell in enumerate(header.cells) if cell) + 1
    for line in lines:
        cells = line.cells + [""] * (width - len(line.cells))
        if any(cells[headed:]):
            fix = "quote any name or number that holds the separator"
            raise InputError(f"line {line.number} has more cells than the header; {fix}")
        if cells[0].startswith("#") and not header.cells[0].startswith("#"):
            skipped.append(line)
            continue
        chosen = [cells[place] for place in places]
        if ending is not None and cells != header.cells and cells[ending].lower() not in NO:
            if cells[ending].lower() not in YES:
                wrong = f"must be true or false, not {shown(cells[ending])}"
                raise InputError(f"line {line.number}: {header.cells[ending]} {wrong}")
            chosen[2] = "END"
        try:
            yield line.number, Row(*map(call, readers, chosen, strict=False))  # pyright: ignore
        except InputError as error:
            if not any(cells) or cells == header.cells:
                continue
            if sum(map(bool, cells)) > 1 or UNSPLIT.search("".join(cells)[:500]):
                raise InputError(f"line {line.number}: {error}") from None
            skipped.append(line)


def _read_cell(column: str, comma_locale: bool, cell: str) -> Any:  # noqa: ANN401
    cell = unicodedata.normalize("NFC", cell)
    if column == "probability":  # it has no thousands, so its comma is never in doubt
        return read_number(cell.replace(",", "."), column)
    if column == "reward":
        return read_number(plain_number(cell, comma_locale), column)
    return read_name(cell, column)
