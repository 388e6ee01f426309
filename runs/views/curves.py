"""As much of a run's curves as the class may see."""

from typing import cast

import numpy as np

from ...agents.tabular.history import latest
from ...worlds.table import Floats
from ..curves import return_curve, sweep_curve
from ..lane import Lane
from ..learner_run import LAP, LearnerRun
from ..parallel.timing import Clock
from ..planner_run import PlannerRun

MOST_SCORES = 300


def shown_progress(lane: Lane, lengths: bool = False) -> Floats:
    """The three rows of a learner's returns, or its episodes' lengths, or a planner's sweeps."""
    run = lane.run
    if isinstance(run, LearnerRun):
        curve = np.stack(return_curve(run, "steps" if lengths else "total"))
        if not run.world.continuing:
            return curve
        steps = run.now["episode_steps"]
        if steps and not run.episodes:  # the first lap, so far
            return np.array([[steps], [run.now["episode_return"] / steps], [0]], np.float64)
        return curve * [[LAP], [1 / LAP], [1]]
    sweeps = np.stack(sweep_curve(cast(PlannerRun, run)))
    return sweeps[:, :-1] if lane.before_results and not run.now["cursor"] else sweeps


def timed_scores(run: LearnerRun, clock: Clock) -> Floats:
    """Rows of step, seconds and mean score, for a run that plays many episodes at once."""
    finishes, scores = latest(clock.finishes, run.episodes, run.episodes), run.returns()
    firsts = np.arange(0, len(scores), max(1, -(-len(scores) // MOST_SCORES)))
    if not len(firsts):
        return np.zeros((3, 0))
    sums = [np.add.reduceat(row, firsts) for row in (finishes["step"], finishes["seconds"], scores)]
    means = np.array(sums, np.float64) / np.diff(firsts, append=len(scores))
    return means / [[1], [1], [LAP if run.world.continuing else 1]]


def shown_checks(lane: Lane, blind: bool) -> Floats:
    """A row for each field of `Check`."""
    step = lane.before_results.step if lane.before_results else lane.run.steps
    checks = [] if blind else [c for c in lane.timeline.curves.checks.points if c.step <= step]
    return np.array(checks, np.float64).reshape(-1, 4).T
