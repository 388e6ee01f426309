"""Keeps the history of a run whose episodes are played many at once, by steps and by the clock."""

import time
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...agents.tabular.history import RETURNS_KEPT, record_game
from ...worlds.errors import InputError
from ..learner_run import LearnerRun
from .training import Harvest, Training, Until

FINISH = np.dtype([("step", np.int64), ("seconds", np.float64)])
DIVERGED = "the network's values diverged, so it has stopped learning; Reset, and try a lower α"


class Clock(NamedTuple):
    seconds: NDArray[np.float64]
    """One number: how long it has trained."""
    finishes: NDArray[np.void]
    """A ring beside that of the returns: when each episode was over."""


def new_clock() -> Clock:
    return Clock(np.zeros(1), np.zeros(RETURNS_KEPT, FINISH))


def play_on(
    run: LearnerRun, clock: Clock, training: Training, steps: int, episodes: int, seconds: float
) -> None:
    """Environments step together, so a few more may be played than the run counts as done."""
    harvest, first, began = Harvest([], []), training.played, time.perf_counter()
    try:
        training.play(run.setup, Until(steps, episodes - run.episodes, seconds), harvest)
    except OverflowError:
        raise InputError(DIVERGED) from None
    finally:
        took, played = time.perf_counter() - began, training.played
        for step, episode in harvest.finished:
            when = clock.seconds[0] + took * (step - first) / max(played - first, 1)
            clock.finishes[run.episodes % RETURNS_KEPT] = step, when
            record_game(run.history, *episode)
        np.add.at(run.history.visits, np.array(harvest.visited, np.int64), 1)
        clock.seconds[0] += took * (played > first)
        run.now["steps"] = run.steps_forgotten = max(run.steps, min(played, steps))
