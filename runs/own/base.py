"""What the run of an own agent and its twin in the worker have in common."""

from typing import Any, NamedTuple, cast

import numpy as np

from ..run import Made, Stretch
from ..setup import Setup
from ..stepwise_run import StepwiseRun
from .method import Own

CHANGES_KEPT = 2
CHANGE = np.dtype([("state", np.int64), ("action", np.int64), ("old", float), ("new", float)])
LATEST = np.dtype([("changed", np.int64), ("action", np.int64), ("alpha", float)])
"""How many entries of q the step changed, the action that `learn` was given, and α then."""


class Origin(NamedTuple):
    """What a twin is made from."""

    setup: Setup
    """The run's first."""
    checkpoint: bytes
    """From an earlier `Progress`. If it is empty, the twin starts from step 0."""
    checksum: int | None
    """Of the table that the twin should have once it has caught up, if that is known."""


class Errand(NamedTuple):
    """Catch up with a run that is at this step, and then go on until either count."""

    steps: int
    edits: list[Made]
    """Those that the twin has not been sent."""
    cuts: list[int]
    until_steps: int
    until_episodes: int
    watch: Stretch


class Progress(NamedTuple):
    steps: int
    episodes: int
    arrays: dict[str, np.ndarray] | None = None
    """None while the twin is still catching up."""
    facts: dict[str, Any] | None = None
    noticed: bool = False
    checkpoint: bytes = b""
    """The twin before its new steps, if it was time for one. Only a worker ever opens it."""
    differs: bool = False
    """Whether catching up led to another table than the run had."""


class OwnBase(StepwiseRun):
    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.method = cast(Own, setup.method)
        self.latest, self.changes = np.zeros(1, LATEST), np.zeros(CHANGES_KEPT, CHANGE)
        self.cuts: list[int] = []
        """The steps after which an edit cut the episode. `learn` is told that they truncate it."""

    def arrays(self) -> dict[str, np.ndarray]:
        return super().arrays() | {"latest": self.latest, "changes": self.changes}
