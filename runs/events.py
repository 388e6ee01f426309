"""Plays a timeline on until something happens."""

import math
from dataclasses import dataclass
from typing import Literal

from ..agents.method import Approximator, Neural
from .learner_run import LearnerRun
from .run import Run, Stretch
from .timeline import Timeline


@dataclass(frozen=True)
class Event:
    kind: Literal["episode", "state", "policy", "optimal"]
    """An episode ends, a state is entered, or the greedy policy changes or becomes optimal."""
    state: int = 0


class Watcher:
    """Stands in for a timeline, and goes no further than the step at which an event happens."""

    def __init__(self, timeline: Timeline, event: Event, optimal_value: float) -> None:
        self.happened = False
        self._timeline, self._event, self._optimal_value = timeline, event, optimal_value

    @property
    def run(self) -> Run:
        return self._timeline.run

    @property
    def in_the_past(self) -> bool:
        return self._timeline.in_the_past

    def cover(self, stretch: Stretch) -> None:
        run, kind, episodes = self.run, self._event.kind, self.run.episodes
        try:
            if kind == "episode":
                self._timeline.cover(stretch._replace(episodes=1))
                self.happened = run.episodes > episodes
            elif kind == "state":
                self._timeline.cover(stretch._replace(watched_state=self._event.state))
                self.happened = run.noticed
            else:
                self._watch_policy(stretch)
        finally:
            run.noticed = False

    def _watch_policy(self, stretch: Stretch) -> None:
        run, before = self.run, self.run.learned()
        # A greedy policy that comes from weights or lookahead is worked out after every step.
        tabular = not isinstance(run.setup.method, Approximator | Neural)
        if isinstance(run, LearnerRun) and tabular and run.setup.learns_q and not self.in_the_past:
            self._timeline.cover(stretch._replace(watched_best=before.best))
        else:
            self._timeline.cover(stretch._replace(steps=1))
        after = run.learned()
        self.happened = before.best.tobytes() != after.best.tobytes()
        if self.happened and self._event.kind == "optimal":
            self.happened = self._is_optimal(after.greedy_value()) and not self._is_optimal(
                before.greedy_value()
            )

    def _is_optimal(self, value: float) -> bool:
        return math.isclose(value, self._optimal_value, rel_tol=1e-9, abs_tol=1e-300)
