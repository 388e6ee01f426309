"""Reads and writes the keys by which a graph's file says what function approximators see."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from ..errors import InputError, counted, shown, unknown
from ..graph import Graph
from ..graph_rows import read_name, read_number
from ..senses import UNLIT, OffPolicy, Pixels, Senses
from ..table import Floats
from .toml_keys import Keys, typed
from .toml_text import assignments, block, chance, key

SENSE_KEYS = ("coordinates", "axes", "features", "weights", "pixels", "off_policy")
AXES = ("x", "y", "z", "w")
"""The coordinates' default names. There can be no more coordinates than these."""
MAX_FEATURES = 1000
MAX_MAGNITUDE = 1e6
MAX_PICTURE_SIDE = 100
MAX_ENTRIES = 25_000_000
"""Ends may be left out and pictures are padded, so a small file could ask for a vast array."""


def read_senses(keys: Keys, graph: Graph, above: Sequence[str]) -> Senses:
    """`above` are the file's own keys, which are easily typed under a heading by mistake."""
    coordinates = _read_matrix(keys, "coordinates", len(AXES), graph, above)
    features = _read_matrix(keys, "features", MAX_FEATURES, graph, above)
    axes = _read_one_each(keys, "axes", lambda n: read_name(n, "axis"), "coordinates", coordinates)
    weights = _read_one_each(keys, "weights", _read_entry, "features", features)
    return Senses(
        coordinates=coordinates,
        axes=() if coordinates is None else tuple(axes or AXES[: coordinates.shape[1]]),
        features=features,
        weights=np.array(weights) if weights else None,
        pixels=_read_pixels(keys, graph, above) if "pixels" in keys else None,
        off_policy=_read_off_policy(keys, graph, above) if "off_policy" in keys else None,
    )


def sense_keys(senses: Senses) -> dict[str, Any]:
    """The keys that go above a file's first heading."""
    return {
        "axes": None if senses.axes == AXES[: len(senses.axes)] else senses.axes,
        "weights": None if senses.weights is None else senses.weights.tolist(),
    }


def sense_tables(senses: Senses, graph: Graph) -> Iterator[str]:
    for heading, matrix in ("coordinates", senses.coordinates), ("features", senses.features):
        if matrix is not None:
            needed = np.flatnonzero(graph.playable | matrix.any(axis=1))
            rows = {graph.names[state]: matrix[state].tolist() for state in needed}
            yield from ["", f"[{heading}]", *assignments(rows)]
    if senses.pixels:
        height, width, lit = senses.pixels
        yield from ["", "[pixels]"]
        for state in np.flatnonzero(graph.playable | (lit != UNLIT).any(axis=1)):
            picture = np.full(height * width, ".")
            picture[lit[state][lit[state] != UNLIT]] = "#"
            lines = picture.reshape(height, width).tolist()
            yield block(key(graph.names[state]), [["".join(line)] for line in lines])
    if task := senses.off_policy:
        table = {"action": task.action, "chance": chance(task.chance)}
        yield from ["", "[off_policy]", *assignments(table)]


def _read_by_state[T](
    table: Keys, read: Callable[[object], T], graph: Graph, above: Sequence[str]
) -> dict[int, T]:
    numbers = {name: state for state, name in enumerate(graph.names)}
    table.allow(numbers, above, kind="state")
    for state in np.flatnonzero(graph.playable):
        if (name := graph.names[state]) not in table:
            raise table.error(f"[{table.path[0]}] leaves out the state {shown(name)}")
    given = {}
    for name, value in table.table.items():
        with table.blaming(name):
            given[numbers[name]] = read(value)
    return given


def _read_matrix(
    keys: Keys, heading: str, limit: int, graph: Graph, above: Sequence[str]
) -> Floats | None:
    if heading not in keys:
        return None

    def read(row: object) -> list[float]:
        cells = typed(row, list, f"a state's {heading}")
        if not 0 < len(cells) <= limit:
            raise InputError(f"a state has from 1 to {limit:,} {heading}, not {len(cells):,}")
        return list(map(_read_entry, cells))

    table = keys.inner(heading)
    rows = _read_by_state(table, read, graph, above)
    first, width = next((graph.names[state], len(row)) for state, row in rows.items())
    for state, row in rows.items():
        if len(row) != width:
            name, count = graph.names[state], counted(len(row), heading.removesuffix("s"))
            raise table.error(f"{shown(name)} has {count}, but {shown(first)} has {width:,}", name)
    _refuse_vast(table, graph.n_states * width)
    matrix = np.zeros((graph.n_states, width))
    matrix[list(rows)] = list(rows.values())
    return matrix


def _read_entry(cell: object) -> float:
    number = read_number(cell, "value")
    if not abs(number) <= MAX_MAGNITUDE:
        span = f"from {-MAX_MAGNITUDE:,.0f} to {MAX_MAGNITUDE:,.0f}"
        raise InputError(f"the value must be {span}, not {number:.15g}")
    return number


def _read_one_each[T](
    keys: Keys, name: str, read: Callable[[Any], T], heading: str, matrix: Floats | None
) -> list[T]:
    """A list that has an item for each column of a table."""
    if name not in keys:
        return []
    if matrix is None:
        raise keys.error(f"{name} needs a [{heading}] table", name)
    items = keys.items(name, read)
    if len(items) != matrix.shape[1]:
        columns = counted(matrix.shape[1], heading.removesuffix("s"))
        wrong = f"{name} has {counted(len(items), 'item')}, but each state has {columns}"
        raise keys.error(wrong, name)
    return items


def _read_pixels(keys: Keys, graph: Graph, above: Sequence[str]) -> Pixels:
    table = keys.inner("pixels")
    pictures = _read_by_state(table, _read_picture, graph, above)
    sizes = {graph.names[state]: (len(rows), len(rows[0])) for state, rows in pictures.items()}
    first, (height, width) = next(iter(sizes.items()))
    for name, size in sizes.items():
        if size != (height, width):
            wrong = f"is {size[0]}×{size[1]}, but that of {shown(first)} is {height}×{width}"
            raise table.error(f"the picture of {shown(name)} {wrong}", name)
    flat = {state: "".join(rows).encode() for state, rows in pictures.items()}
    most = max(1, *(picture.count(b"#") for picture in flat.values()))
    _refuse_vast(table, graph.n_states * most)
    lit = np.full((graph.n_states, most), UNLIT, np.int64)
    for state, picture in flat.items():
        places = np.flatnonzero(np.frombuffer(picture, "S1") == b"#")
        lit[state, : len(places)] = places
    return Pixels(height, width, lit)


def _read_picture(value: object) -> list[str]:
    """Rows of `.` and `#`, from a list of them or from text with one a line."""
    lines = value if isinstance(value, list) else typed(value, str, "a picture").splitlines()
    squeezed = ("".join(typed(line, str, "a picture's row").split()) for line in lines)
    rows = [row for row in squeezed if row]
    height, width = len(rows), max(map(len, rows), default=0)
    if not 0 < max(height, width) <= MAX_PICTURE_SIDE:
        limit = f"{MAX_PICTURE_SIDE}×{MAX_PICTURE_SIDE}"
        raise InputError(f"a picture has from 1×1 to {limit} pixels, not {height}×{width}")
    for number, row in enumerate(rows, 1):
        if stray := row.strip(".#"):
            raise InputError(f"a picture is made of . and #, not {shown(stray[0])}")
        if len(row) != width:
            count = counted(len(row), "pixel")
            raise InputError(f"row {number} of this picture has {count}, but another has {width}")
    return rows


def _refuse_vast(table: Keys, entries: int) -> None:
    if entries > MAX_ENTRIES:
        wrong = f"comes to {entries:,} numbers over all states; the limit is {MAX_ENTRIES:,}"
        raise table.error(f"[{table.path[0]}] {wrong}")


def _read_off_policy(keys: Keys, graph: Graph, above: Sequence[str]) -> OffPolicy:
    table = keys.inner("off_policy")
    table.allow(OffPolicy._fields, above)
    if len(table.table) < len(OffPolicy._fields):
        raise table.error("[off_policy] needs an action and a chance")
    with table.blaming("action"):
        action = read_name(table.table["action"], "action")
        if action not in graph.actions:
            raise unknown("action", action, graph.actions)
        for state in graph.without_choice_of(action)[:1]:
            needs = f"{shown(action)} and another action in every state"
            raise InputError(
                f"[off_policy] needs {needs}, but {shown(graph.names[state])} lacks one"
            )
    with table.blaming("chance"):
        other = read_number(table.table["chance"], "chance")
        # At 1 the behaviour would never take the target's action, so nothing could be learned.
        if not 0 <= other < 1:
            raise InputError(f"the chance must be at least 0 and below 1, not {other:.15g}")
    return OffPolicy(action, other)
