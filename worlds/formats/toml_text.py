"""Spells values in TOML. The standard library only reads it."""

import json
import re
from collections.abc import Mapping
from fractions import Fraction

from ..graph_rows import CONTROL
from .toml_keys import MAX_TEXT

UNWRITABLE = re.compile(rf"{CONTROL.pattern}|[\ud800-\udfff]")
LINE_WIDTH = 100


def spelled(value: object) -> str:
    match value:
        case bool():
            return str(value).lower()
        case str():
            return json.dumps(value, ensure_ascii=False)  # JSON's escapes are all TOML's too
        case float() if value.is_integer():
            return str(int(value))
        case list() | tuple():
            return f"[{', '.join(map(spelled, value))}]"
        case dict():
            return f"{{ {', '.join(f'{key(k)} = {spelled(v)}' for k, v in value.items())} }}"
    return str(value)


def key(name: str) -> str:
    return name if re.fullmatch("[A-Za-z0-9_-]+", name) else spelled(name)


def assignments(values: Mapping[str, object]) -> list[str]:
    """A line for each value that is not None. A long list is wrapped."""
    lines = []
    for name, value in values.items():
        if value is None:
            continue
        line = f"{key(name)} = {spelled(value)}"
        if len(line) > LINE_WIDTH and isinstance(value, list | tuple):
            items = [f"{spelled(item)}," for item in value]
            each = max(1, (LINE_WIDTH - 1) // (max(map(len, items)) + 1))
            rows = (" ".join(items[n : n + each]) for n in range(0, len(items), each))
            line = "\n  ".join([f"{key(name)} = [", *rows]) + "\n]"
        lines.append(line)
    return lines


def block(name: str, rows: list[list[str]]) -> str:
    """A map, with its columns lined up."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    text = "\n".join(" ".join(map(str.rjust, row, widths, strict=False)) for row in rows)
    escaped = text.replace("\\", "\\\\").replace('"', '\\"')
    return f'{name} = """\n{escaped}\n"""'


def chance(probability: float) -> float | str:
    """A fraction such as "1/3", where that is exact and shorter than the decimal."""
    fraction = Fraction(probability).limit_denominator(1000)
    exact = float(fraction) == probability
    return str(fraction) if exact and len(repr(probability)) > 12 else probability


def words(text: str) -> str:
    """Text as the reader accepts it. A name that came from a file's name may hold anything."""
    return " ".join(UNWRITABLE.sub(" ", text).split())[:MAX_TEXT]
