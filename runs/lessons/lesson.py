"""A lesson as it is once its file has been read and checked."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..saving.run_file import Saved
from ..setup import Setup
from .cues import Cue
from .measures import Measure
from .predictions import Prediction
from .prose import Prose

Opening = tuple[Setup | Saved, ...]
"""How each of the runs side by side begins."""


@dataclass(frozen=True)
class Scene:
    """The runs at one moment of a lesson. It follows from the file alone, never from the reader."""

    opening: Opening
    cues: tuple[Cue, ...]
    """All that is done to them from there, in this step and in those before it."""
    look: Mapping[str, Any]
    """The fields of `Look` that the lesson has set."""


@dataclass(frozen=True)
class Passage:
    """Some prose, and the scene that it speaks of."""

    prose: Prose
    figures: Mapping[str, Measure]
    """By the words between their braces."""
    scene: Scene


@dataclass(frozen=True)
class Step:
    title: str
    passage: Passage
    prediction: Prediction | None
    sequel: Passage
    """What follows once the prediction has been checked. With none, it adds nothing."""
    controls: tuple[str, ...]
    speed: float | None
    plays: bool
    chosen: int


@dataclass(frozen=True, eq=False)
class Lesson:
    filename: str
    source: str
    title: str
    steps: tuple[Step, ...]
    path: Path | None = None
    """Where it can be read again."""

    @property
    def beginning(self) -> Setup | Saved:
        return self.steps[0].passage.scene.opening[0]
