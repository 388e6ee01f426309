"""Q-iteration: value iteration with a value for each action (Sutton and Barto, exercise 4.10)."""

import math

from ...worlds.table import Floats
from ..compiled import entry_point, kernel, span
from ..method import Planner
from .loop import no_policy, run_sweeps
from .plan import PLANNING, Job, look_ahead


@kernel
def best_q(job: Job, q: Floats, state: int) -> float:
    best = -math.inf
    for pair in range(*span(job.world.first_pair, state)):
        best = max(best, q[pair])
    return best


@kernel
def backup(job: Job, pair: int) -> float:
    return look_ahead(best_q, job, job.reads, pair)


@entry_point
def advance(job: Job) -> None:
    run_sweeps(backup, no_policy, job)


Q_ITERATION = Planner(
    name="q-iteration",
    title="Q-iteration",
    family="Planning",
    summary="Value iteration over Q: Q-learning with the true average in place of a sample.",
    formula="{entry|Q(s,a)} ← {|Σ p} × ( {reward|r} + {|γ} × {bootstrap|max Q(s′,·)} )",
    settings=PLANNING,
    advance=advance,
    seeks="optimal",
)
