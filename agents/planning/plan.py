"""What a planner works with, and the full-width backup from which all of them are made."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ...worlds.settings import MAX_REWARD, Setting
from ...worlds.table import Floats, Indices, OutcomeTable
from ..compiled import Records, kernel, span, template
from ..method import INITIAL_VALUE

SWEEP = Setting(
    name="sweep",
    label="sweep",
    help="Whether a backup reads the last sweep's values, or the newest there are.",
    choices=("synchronous", "in-place"),
    default="synchronous",
)
OVER = Setting(
    name="over",
    label="table",
    help="Whether it keeps V, a value for each state, or Q, one for each action.",
    choices=("v", "q"),
    default="v",
    live=False,
)
TOLERANCE = Setting(
    name="tolerance",
    label="tolerance θ",
    help="The values have settled once no sweep changes any of them by more than this.",
    high=MAX_REWARD,
    default=1e-9,
    folded=True,
)
PLANNING = (SWEEP, TOLERANCE, INITIAL_VALUE)
IN_PLACE, OVER_Q = SWEEP.choices.index("in-place"), OVER.choices.index("q")
SWEEPS_KEPT = 4096

PROGRESS = np.dtype(
    # An `episode` is a sweep. `cursor` is the entry from which the sweep goes on.
    [(name, np.int64) for name in ("steps", "episodes", "phases", "phase_sweeps", "cursor")]
    + [("entry", np.int64), ("old", np.float64), ("improved", np.bool_)]  # the latest backup
    + [("change", np.float64), ("bound", np.float64)]
    # A sweep is `clean` if no edit fell within it; only such a one can show that values settled.
    + [(name, np.bool_) for name in ("clean", "improving", "evaluated", "settled")],
    align=True,
)


class Plan(NamedTuple):
    values: Floats
    """V by state, or Q by pair."""
    before: Floats
    """The values as they were when this sweep began."""
    policy: Floats
    progress: Records
    """One record."""
    sweeps: Floats
    """A ring of the latest sweeps: the largest change, and the bound on it."""


def new_plan(values: Floats, policy: Floats) -> Plan:
    progress = np.zeros(1, PROGRESS).view(np.recarray)
    progress["bound"] = np.nan
    return Plan(values, values.copy(), policy, progress, np.zeros((SWEEPS_KEPT, 2)))


class Settings(NamedTuple):
    gamma: float = 0.0
    sweep: int = 0
    over: int = 0
    tolerance: float = 0.0
    evaluation_sweeps: int = 0


class Job(NamedTuple):
    """One call of the loop. It returns on reaching any of the counts."""

    world: OutcomeTable
    plan: Plan
    settings: Settings
    reads: Floats
    """`plan.values` for a sweep in place, and otherwise `plan.before`."""
    entries: Indices
    """Those that a sweep backs up, in order."""
    states: Indices
    until_steps: int
    until_sweeps: int
    until_phases: int
    until_settled: bool


Worth = Callable[[Job, Floats, int], float]
"""What a state is worth, by some table."""


@template
def look_ahead(worth: Worth, job: Job, values: Floats, pair: int) -> float:
    """Σ p × (r + γ × worth(s′)), over all that an action can lead to."""
    world, total = job.world, 0.0
    first, stop = span(world.first_outcome, pair)
    for outcome in range(first, stop):
        ahead = 0.0 if world.ends[outcome] else worth(job, values, world.next_state[outcome])
        reward = world.rewards[world.reward_index[outcome]]
        total += world.probability[outcome] * (reward + job.settings.gamma * ahead)
    return total


@kernel
def its_v(job: Job, v: Floats, state: int) -> float:
    return v[state]
