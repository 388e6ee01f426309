"""All that is mutable in a run, copied out, so that the run can be taken up again from there."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from .run import Made, Run
from .setup import Setup
from .starting import blank_run


@dataclass(frozen=True, eq=False)
class Snapshot:
    steps: int
    episodes: int
    edits: int
    """How many edits had been made."""
    setup: Setup
    arrays: dict[str, np.ndarray]
    """By the names that `Run.arrays` gives them. One may be shorter there; the rest is zero."""
    facts: dict[str, Any]
    """The little that is kept outside arrays, in a form that JSON can hold."""

    @property
    def size(self) -> int:
        return sum(array.nbytes for array in self.arrays.values())


def take_snapshot(run: Run) -> Snapshot:
    arrays = run.copied_arrays()
    return Snapshot(run.steps, run.episodes, len(run.edits), run.setup.bare(), arrays, run.facts())


def resume(
    snapshot: Snapshot, first: Setup, edits: Sequence[Made], setup: Setup | None = None
) -> Run:
    """The run as it was. `setup` stands in for the snapshot's if it is the same, table and all."""
    run = blank_run(setup or snapshot.setup.bare())
    run.first_setup, run.edits = first, list(edits[: snapshot.edits])
    run.load(snapshot.arrays, snapshot.facts)
    return run
