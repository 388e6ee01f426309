"""Lays nested named tuples of arrays out in one block of memory that processes share."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, cast

import numpy as np

CACHE_LINE = 64


@dataclass(frozen=True)
class _Place:
    offset: int
    dtype: np.dtype
    shape: tuple[int, ...]


def plan_of[T: tuple](arrays: T) -> tuple[T, int]:
    """The same tuples with a place for each array, and the bytes that they take."""
    size = 0

    def place(array: np.ndarray) -> _Place:
        nonlocal size
        offset, size = size, size + math.ceil(array.nbytes / CACHE_LINE) * CACHE_LINE
        return _Place(offset, array.dtype, array.shape)

    return _mapped(arrays, place), size


def laid_over[T: tuple](plan: T, block: Any) -> T:  # noqa: ANN401
    return _mapped(plan, lambda at: np.ndarray(at.shape, at.dtype, block, at.offset))


def _mapped[T: tuple](fields: T, change: Callable[[Any], object]) -> T:
    changed = (
        _mapped(each, change) if isinstance(each, tuple) else change(each) for each in fields
    )
    return cast(Any, fields)._make(changed)
