"""As much of a run's curves as the class may see."""

from typing import cast

import numpy as np

from ...worlds.table import Floats
from ..curves import return_curve, sweep_curve
from ..lane import Lane
from ..learner_run import LAP, LearnerRun
from ..planner_run import PlannerRun


def shown_progress(lane: Lane) -> Floats:
    """The three rows of a learner's return curve, or of a planner's sweep curve."""
    run = lane.run
    if isinstance(run, LearnerRun):
        returns = np.stack(return_curve(run))
        return returns * [[LAP], [1 / LAP], [1]] if run.world.continuing else returns
    sweeps = np.stack(sweep_curve(cast(PlannerRun, run)))
    return sweeps[:, :-1] if lane.before_results and not run.now["cursor"] else sweeps


def shown_checks(lane: Lane, blind: bool) -> Floats:
    """A row for each field of `Check`."""
    step = lane.before_results.step if lane.before_results else lane.run.steps
    checks = [] if blind else [c for c in lane.timeline.curves.checks.points if c.step <= step]
    return np.array(checks, np.float64).reshape(-1, 4).T
