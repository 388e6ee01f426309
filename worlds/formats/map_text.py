"""Cuts the text of a map into cells: at a separator, at spaces, or one a character."""

import re
import textwrap
from collections.abc import Iterable
from itertools import islice

from ..errors import InputError, shown
from ..terrain import MAX_SIDE
from .bare_map import FLOORS, MAX_MARGIN, NOT_A_MAP, TOO_LARGE, is_prose, is_symbol, read_map
from .cells import PREAMBLE, SEPARATORS, Line, split_lines
from .reading import Reading

MOST = MAX_SIDE + MAX_MARGIN
LONGEST_CELL = 30
SEVERAL_CHARACTERS = re.compile(r"[-+−][0-9]+|[1-9][0-9]+")
RUN = re.compile(r"[#█SFHG._0-9]{2}", re.IGNORECASE)


def read_map_text(text: str, name: str) -> Reading:
    lines = text.rstrip("\n").split("\n", 2 * MOST)
    for number, line in enumerate(lines, 1):
        if len(line) > MOST * LONGEST_CELL or ("\n" in line and line.strip(",;\t \n")):
            raise InputError(f"line {number}: {TOO_LARGE}; {NOT_A_MAP}")
    text = "\n".join(lines)

    # The right separator is the one that leaves the most cells with a meaning.
    head = "\n".join(islice(filter(str.strip, lines), PREAMBLE))
    scores = {
        s: _symbols(row.cells for row in split_lines(head, s)) for s in SEPARATORS if s in head
    }
    separator = max(scores, key=scores.__getitem__, default="")
    spaced = [words for line in head.split("\n") if not is_prose(words := line.split())]
    if separator and scores[separator] >= max(_symbols(spaced), 1):
        return read_map(split_lines(text, separator), name, comma_locale=separator == ";")
    return read_typed_map(lines, name)


def read_typed_map(lines: list[str], name: str, exact: bool = False) -> Reading:
    """`exact` lines were quoted, so the blanks at their ends are meant."""
    words = [line.split() for line in lines]
    rows = [n for n, row in enumerate(words) if row and not is_prose(row)]
    if not rows or not _is_drawn([lines[n] for n in rows]):
        return read_map((Line(n, row) for n, row in enumerate(words, 1)), name)

    first, stop = (0, len(lines)) if exact else (rows[0], rows[-1] + 1)
    drawing = lines[first:stop]
    if not exact:
        drawing = textwrap.dedent("\n".join(map(str.rstrip, drawing))).split("\n")
    # Editors trim the ends of lines, so where blanks are floor a short line is no mistake.
    blank_floor = any(" " in line for line in drawing)
    width = max(map(len, drawing)) if blank_floor else 0
    padded = not exact and any(len(line) < width for line in drawing)
    for n, line in enumerate(drawing, first):
        if number := SEVERAL_CHARACTERS.search(line):
            fix = "Put spaces between the cells, and . for floor"
            raise InputError(f"line {n + 1}: is {shown(number[0])} one cell or more? {fix}")
        if len(line) < width and drawing[0].strip("#█") == "" and not line.endswith(("#", "█")):
            raise InputError(f"line {n + 1} has {len(line)} cells, but others have {width}")
        cells = line if exact else line.ljust(width)
        words[n] = ["." if cell.isspace() else cell for cell in cells[: MOST + 1]]
    world, notes = read_map((Line(n, row) for n, row in enumerate(words, 1)), name)
    notes.append(f"Each character is a cell{', and a space is floor' * blank_floor}.")
    return Reading(world, notes + ["Short lines are filled up with floor."] * padded)


def _symbols(rows: Iterable[list[str]]) -> int:
    return sum(is_symbol(cell) for row in rows for cell in row[:PREAMBLE])


def _is_drawn(lines: list[str]) -> bool:
    """Whether each character is a cell, as in `#S  G#`, and not each word, as in `S . -1`."""
    rows = [line.split() for line in lines]
    joined = sum(any(RUN.search(word) and not is_symbol(word) for word in row) for row in rows)
    if any(word.upper() in FLOORS for row in rows for word in row):
        return joined > len(rows) / 2
    # No cell is written as floor, so wide gaps must be floor.
    gaps = any("  " in line.strip() for line in lines)
    return joined > 0 or (gaps and all(len(word) == 1 for row in rows for word in row))
