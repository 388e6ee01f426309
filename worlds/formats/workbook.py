"""Reads the cells of an Excel workbook."""

import io
import re
import warnings
from collections.abc import Iterator
from zipfile import ZipFile

from ..errors import InputError
from .bare_map import is_symbol
from .cells import Line
from .transition_table import MAX_COLUMNS

MERGED = re.compile(rb'mergeCell ref="([A-Z]+[0-9]+:[A-Z]+[0-9]+)"')
UNCOMPUTED = re.compile(
    rb'<c r="(\w+)"(?![^<>]*t="str")[^<>]*><f[^<>]*>[^<]*</f>(<v ?/>|<v></v>)?</c>'
)
MAX_CELLS = 6_000_000
"""About what 50 MB can hold. A few cells far apart, or one vast merge, could ask for billions."""


def read_sheets(content: bytes) -> Iterator[tuple[str, Iterator[Line]]]:
    """Each visible sheet's title and rows, beginning with the sheet that was open."""
    import openpyxl  # slow to import, and seldom needed

    with warnings.catch_warnings(action="ignore"):  # about styles and extensions
        book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
    for sheet in sorted(book.worksheets, key=lambda sheet: sheet is not book.active):
        if sheet.sheet_state == "visible":
            # Streaming keeps memory small but hides merges and formulas, so look at the XML too.
            xml = ZipFile(io.BytesIO(content)).read(sheet._worksheet_path)  # pyright: ignore
            sheet.reset_dimensions()  # pyright: ignore  # the stated size is often wrong
            yield sheet.title, _lines(sheet.iter_rows(values_only=True), xml)


def _lines(rows: Iterator[tuple], xml: bytes) -> Iterator[Line]:
    if formula := UNCOMPUTED.search(xml):
        fix = "open the workbook in a spreadsheet program and save it"
        raise InputError(f"the formula in cell {formula[1].decode()} has no value yet; {fix}")
    merges = _merges(xml)
    below: dict[int, dict[int, str]] = {}
    number = total = 0
    while (values := next(rows, None)) is not None or below:
        number += 1
        cells = dict(enumerate(map(_text, values or ()))) | below.pop(number, {})
        for left, right, bottom in merges.get(number, ()):
            # A merged wall fills its block. A merged name stands for each row, and a title once.
            value = cells.get(left, "")
            block = dict.fromkeys(range(left, right if is_symbol(value) else left + 1), value)
            total += len(block) * (bottom - number + 1)
            if total > MAX_CELLS:
                break
            if value:
                cells |= block
                for row in range(number + 1, bottom + 1):
                    below.setdefault(row, {}).update(block)
        width = max((column + 1 for column, cell in cells.items() if cell), default=0)
        total += len(cells) + 1
        if total > MAX_CELLS or width > MAX_COLUMNS:
            limit = f"{MAX_COLUMNS:,} columns and {MAX_CELLS:,} cells"
            raise InputError(f"line {number}: a sheet is limited to {limit}")
        yield Line(number, [cells.get(column, "") for column in range(width)])


def _merges(xml: bytes) -> dict[int, list[tuple[int, int, int]]]:
    """By top row: the first column and the one past the last, from 0, and the bottom row."""
    from openpyxl.worksheet.cell_range import CellRange

    merges = {}
    for reference in MERGED.findall(xml):
        left, top, right, bottom = CellRange(reference.decode()).bounds
        merges.setdefault(top, []).append((left - 1, right, bottom))
    return merges


def _text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.15g}"
    return "" if value is None else str(value).strip()
