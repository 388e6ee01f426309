"""The few kinds of figure that the Inside panel can draw."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from ...look import Look
from ...run import Run

MOST_CELLS = 2_500


@dataclass(frozen=True)
class Series:
    name: str
    values: list[float | None]
    labels: list[str] = field(default_factory=list)
    """For an episode: the state and the action of each step."""

    @classmethod
    def of(cls, name: str, values: np.ndarray) -> Series:
        """NaN is left blank."""
        plain = np.asarray(values, np.float64).ravel()
        return cls(name, [float(f"{x:.4g}") if x == x else None for x in plain.tolist()])


@dataclass(frozen=True)
class Figure:
    kind: Literal["bars", "maps", "line", "meter", "episodes"]
    """Bars have a row for each label, and a bar in it for each series. Maps are one heat map for
    each series, on one scale. A line is its second series against its first. A meter is filled to
    the share in its first series, with ticks at the shares in its second. Episodes are a row of
    steps for each series, each pushed up or down by its value."""
    title: str
    note: str = ""
    series: list[Series] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    columns: int = 0
    """Of a map, whose values go row by row."""
    marked: list[int] = field(default_factory=list)
    """The rows of bars, or the cells of each map, that are in use."""
    logarithmic: bool = False
    """Of bars: the first series has them on a log scale, and the others have only numbers."""


def state_in_focus(run: Run, look: Look) -> int:
    """The one that is pointed at, or else the agent's."""
    pointed = look.inspected is not None and look.inspected < run.world.n_states
    return int(look.inspected or 0) if pointed else int(run.now["state"])
