"""Arrays as named columns, each stored only where it differs from a constant or another column."""

import math
from collections.abc import Iterator, Mapping
from typing import Literal

import numpy as np

from ...worlds.errors import shown
from .recipe import Json
from .strict import Count, Strict, require

Arrays = dict[str, np.ndarray]

ALIKE = {
    "before": "values",
    "history.visits": "counts",
    "memory.outcomes.next_state": "memory.outcomes.entered",
    "memory.outcomes.reward_index": "memory.outcomes.entered",
}
"""Columns that often repeat an earlier one. A reader needs no such list."""


class Column(Strict):
    name: str
    type: Literal["u1", "u2", "u4", "i1", "i2", "i4", "i8", "f4", "f8"]
    shape: list[Count]
    like: str | None


def columns_of(arrays: Mapping[str, np.ndarray]) -> Iterator[tuple[str, np.ndarray]]:
    """Views, in which each field of a record is a column of its own."""
    for name, array in arrays.items():
        if array.dtype.names:
            yield from ((f"{name}.{field}", array[field]) for field in array.dtype.names)
        else:
            yield name, array


def pack_columns(arrays: Arrays) -> tuple[list[Json], bytes]:
    listing, parts, done = [], [], Arrays()
    for name, column in columns_of(arrays):
        done[name] = flat = column.astype(f"<{_narrowest(column)}").ravel()
        base, like = _commonest(flat), None
        differs = _bits(flat) != _bits(base)
        if (other := done.get(ALIKE.get(name, ""))) is not None and other.shape == flat.shape:
            unlike = _bits(flat) != _bits(other.astype(flat.dtype))
            if unlike.sum() < differs.sum():
                base, like, differs = flat[:0], ALIKE[name], unlike
        kind = flat.dtype.str[1:]
        listing.append({"name": name, "type": kind, "shape": list(column.shape), "like": like})
        parts += [base.tobytes(), np.packbits(differs).tobytes(), flat[differs].tobytes()]
    return listing, b"".join(parts)


def unpack_columns(listing: list[Column], content: memoryview, into: Arrays) -> None:
    """Fill a blank run's arrays, whose shapes bound whatever a file may claim."""
    targets, done, offset = dict(columns_of(into)), Arrays(), 0

    def take(dtype: np.dtype, count: int) -> np.ndarray:
        nonlocal offset
        start, offset = offset, offset + count * dtype.itemsize
        require(offset <= len(content), "its arrays are shorter than it says")
        return np.frombuffer(content[start:offset], dtype)

    for column in listing:
        name, shape, dtype = column.name, tuple(column.shape), np.dtype(f"<{column.type}")
        require(name in targets and name not in done, f"it has a stray array, {shown(name)}")
        target = targets[name]
        fits = len(shape) == target.ndim and shape[1:] == target.shape[1:]
        require(fits and shape[0] <= len(target), f"{name} does not fit the world")
        require((dtype.kind == "f") == (target.dtype.kind == "f"), f"{name} has the wrong type")
        count = math.prod(shape)
        if column.like is None:
            flat = np.repeat(take(dtype, 1), count)
        else:
            other = done.get(column.like, np.zeros(count + 1))
            same = len(other) == count and (other.dtype.kind == "f") == (dtype.kind == "f")
            require(same, f"{name} repeats an array that is not there")
            flat = other.astype(dtype)
        differs = np.unpackbits(take(np.dtype("u1"), -(-count // 8)), count=count).view(np.bool_)
        flat[differs] = take(dtype, int(differs.sum()))
        done[name], target[: shape[0]] = flat, flat.reshape(shape)
        kept = dtype.kind == "f" or (target[: shape[0]].ravel() == flat).all()
        require(kept, f"{name} is out of range")
    require(offset == len(content), "its arrays are longer than it says")


def _narrowest(column: np.ndarray) -> str:
    if column.dtype.kind == "f":
        return f"f{column.itemsize}"
    low, high = int(column.min(initial=0)), int(column.max(initial=0))
    kinds = "u1", "i1", "u2", "i2", "u4", "i4", "i8"
    return next(k for k in kinds if np.iinfo(k).min <= low and high <= np.iinfo(k).max)


def _commonest(flat: np.ndarray) -> np.ndarray:
    """As an array of one. A sample is enough, since a miss costs only bytes."""
    if not len(flat):
        return np.zeros(1, flat.dtype)
    values, counts = np.unique(_bits(flat)[:: len(flat) // 1000 | 1], return_counts=True)
    return values[[counts.argmax()]].view(flat.dtype)


def _bits(flat: np.ndarray) -> np.ndarray:
    """For comparisons that tell −0 from 0, and find NaN equal to itself."""
    return flat.view(f"<u{flat.itemsize}")
