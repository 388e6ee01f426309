"""A run's every move, read from the loop's small ring before the ring is written over."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...agents.tabular.history import MOVE, MOVES_KEPT, RETURNS_KEPT
from ...worlds.grid import Grid
from ...worlds.table import Flags, OutcomeTable
from ..learner_run import LAP, LearnerRun
from ..run import ENDLESS
from .answers import Checkpoint
from .study import Measure

LONGEST_LEG = RETURNS_KEPT // 2
"""Its episodes' returns must still be in their ring at its end."""
MOVE_BYTES = np.dtype((np.void, MOVE.itemsize))
"""NumPy copies these whole, and records field by field."""


class Leg(NamedTuple):
    """Some moves in a row, all in one version of the world, and how the run stood before them."""

    moves: np.ndarray
    table: OutcomeTable
    limit: int
    steps: int
    episodes: int
    episode_steps: int

    def last_moves(self) -> Flags:
        """Which of the moves finished an episode, by an end or by the step limit."""
        table, moves = self.table, self.moves
        # The ring holds no end flag, so look each move's outcome up among those of its pair.
        outcome = table.first_outcome[moves["pair"]].astype(np.int64)
        while True:
            other = (table.moved[outcome] != moves["moved"]) | (
                table.entered[outcome] != moves["entered"]
            )
            if not other.any():
                break
            outcome += other
        ended, counts = table.ends[outcome], np.arange(1, len(moves) + 1)
        latest_end = np.maximum.accumulate(np.where(ended, counts, -self.episode_steps))
        return (counts - latest_end) % self.limit == 0

    def episode_of_each(self) -> NDArray[np.int64]:
        """Counted from the episode that was under way."""
        last = self.last_moves()
        return last.cumsum() - last


def take_leg(run: LearnerRun, measure: Measure, stops: list[int], checkpoint: Checkpoint) -> Leg:
    world, steps, episodes = run.world, run.steps, run.episodes
    under_way = int(run.now["episode_steps"])
    until = min([steps + LONGEST_LEG, *(stop for stop in stops if stop > steps)])
    last_episode = measure.length if measure.unit == "episodes" else ENDLESS
    ring, moves = np.asarray(run.history.moves).view(MOVE_BYTES), np.empty(until - steps, MOVE)
    copies, done = moves.view(MOVE_BYTES), 0
    while done < len(moves) and (episodes_left := last_episode - run.episodes) > 0:
        checkpoint()
        first = (steps + done) % MOVES_KEPT
        run.advance(min(MOVES_KEPT - first, len(moves) - done), episodes_left)
        before, done = done, run.steps - steps
        copies[before:done] = ring[first : first + done - before]
    moves = moves[:done]
    return Leg(moves, world.table, world.values["max_steps"] or LAP, steps, episodes, under_way)


def stops_of(run: LearnerRun, measure: Measure) -> Iterator[int]:
    """The steps that no leg may go past."""
    if measure.unit == "steps":
        yield measure.length
    if isinstance(run.world, Grid):
        yield from (change.step for change in run.world.changes)
