"""All that a lesson can read off one run, copied so that another thread can work on it."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from ...agents.exact.solver import Solution, solve
from ...worlds.table import Floats
from ..atari.live_run import LiveAtariRun
from ..examiner import Answer
from ..lane import Lane
from ..learned import Learned
from ..learner_run import LAP, LearnerRun
from ..views.past import label_of
from ..views.seats import seats_of


@dataclass(frozen=True)
class Sample:
    label: str
    learned: Learned
    answer: Answer | None
    """None for a simulation."""
    episodes: int
    score: float
    returns: Floats
    visits: np.ndarray
    weights: Floats
    staleness: float

    @classmethod
    def of(cls, lane: Lane, lanes: list[Lane]) -> Self:
        run, none = lane.run, np.zeros(0)
        score, returns, visits, weights = math.nan, none, none, none
        if isinstance(run, LiveAtariRun):
            score = run.sight.standing.score if run.sight else 0.0
        elif isinstance(run, LearnerRun):
            score = float(run.now["earlier_returns"] + run.now["episode_return"])
            returns = run.returns() / (LAP if run.world.continuing else 1)
            visits = run.history.visits.copy()
            weights = np.array(getattr(run.agent.memory, "weights", none))
        seats = seats_of(run)
        return cls(
            label=label_of(lane, lanes),
            learned=run.learned(),
            answer=lane.examiner.answer(run),
            episodes=run.episodes,
            score=score,
            returns=returns,
            visits=visits,
            weights=weights,
            staleness=float(seats.records["staleness"].mean()) if seats else 0.0,
        )

    @property
    def exact(self) -> Answer:
        assert self.answer, "a measure that needs a model is refused when its lesson is read"
        return self.answer

    @cached_property
    def optimal(self) -> Solution:
        world = self.learned.setup.world
        return solve(world.table, world.gamma)
