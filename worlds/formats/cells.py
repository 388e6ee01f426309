"""Rows of cells, from delimited text, and the numbers that people type into them."""

import csv
import io
import re
from collections.abc import Iterator
from typing import NamedTuple

from ..errors import InputError, shown

SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas"}
PREAMBLE = 60
"""The rows in which to look for a header or a separator."""
MARKDOWN_RULE = re.compile(r"[-:|+ ]*+")
THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2}([,.'’ ])[0-9]{3}(\1[0-9]{3})*(?!\1)([.,][0-9]+)?")


class Line(NamedTuple):
    number: int
    cells: list[str]


def split_lines(text: str, separator: str) -> Iterator[Line]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    try:
        for cells in reader:
            if separator == "|" and cells:
                if "-" in (joined := "".join(cells)) and MARKDOWN_RULE.fullmatch(joined):
                    continue
                if len(cells) > 2 and not cells[0] and not cells[-1].strip():
                    cells = cells[1:-1]  # a Markdown table's outer bars
            yield Line(reader.line_num, [cell.strip() for cell in cells])
    except csv.Error as error:
        why = "a cell is too long, or a quote is left open" if "limit" in str(error) else error
        raise InputError(f"line {reader.line_num}: {why}") from None


def plain_number(cell: str, comma_locale: bool = False) -> str:
    """A typed number as Python spells it. In a comma locale, 1.000 may be a thousand."""
    text = " ".join(cell.split()).replace("−", "-").replace("–", "-").strip("$€£ ")
    if grouped := THOUSANDS.fullmatch(text):
        mark = grouped[1]
        if grouped[2] or grouped[3] or mark not in ",.":
            text = text.replace(mark, "")
        elif mark == "," or comma_locale:
            whole, part = text.split(mark)
            fix = f"Write {whole}{part} or {whole}.{part}0"
            raise InputError(
                f"does {shown(mark)} in {shown(cell)} mark thousands or decimals? {fix}"
            )
    return text.replace(",", ".")
