"""Value iteration: back up each state by its best action (Sutton and Barto, 4.4)."""

import math

from ..compiled import entry_point, kernel, span
from ..method import Planner
from .loop import no_policy, run_sweeps
from .plan import PLANNING, Job, its_v, look_ahead


@kernel
def backup(job: Job, state: int) -> float:
    best = -math.inf
    first, stop = span(job.world.first_pair, state)
    for pair in range(first, stop):
        best = max(best, look_ahead(its_v, job, job.reads, pair))
    return best


@entry_point
def advance(job: Job) -> None:
    run_sweeps(backup, no_policy, job)


VALUE_ITERATION = Planner(
    name="value-iteration",
    title="Value iteration",
    family="Planning",
    summary="Backs up each state by its best action, until the values settle.",
    formula="{entry|V(s)} ← {|max} {|Σ p} × ( {reward|r} + {|γ} × {bootstrap|V(s′)} )",
    settings=PLANNING,
    advance=advance,
    seeks="optimal",
    learns_q=False,
)
