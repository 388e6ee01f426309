"""Policy evaluation: back up each entry by a given policy's average (Sutton and Barto, 4.1)."""

from ...worlds.table import Floats
from ..compiled import entry_point, kernel, span
from ..method import PAINTED, POLICY, Planner
from .loop import no_policy, run_sweeps
from .plan import OVER, OVER_Q, PLANNING, Job, its_v, look_ahead


@kernel
def mean_q(job: Job, q: Floats, state: int) -> float:
    total = 0.0
    for pair in range(*span(job.world.first_pair, state)):
        total += job.plan.policy[pair] * q[pair]
    return total


@kernel
def backup(job: Job, entry: int) -> float:
    if job.settings.over == OVER_Q:
        return look_ahead(mean_q, job, job.reads, entry)
    total = 0.0
    first, stop = span(job.world.first_pair, entry)
    for pair in range(first, stop):
        if job.plan.policy[pair] > 0:
            total += job.plan.policy[pair] * look_ahead(its_v, job, job.reads, pair)
    return total


@entry_point
def advance(job: Job) -> None:
    run_sweeps(backup, no_policy, job)


POLICY_EVALUATION = Planner(
    name="policy-evaluation",
    title="Policy evaluation",
    family="Planning",
    summary="Works out the values of a given policy.",
    formula="{entry|V(s)} ← {|Σ π Σ p} × ( {reward|r} + {|γ} × {bootstrap|V(s′)} )",
    formula_over_q="{entry|Q(s,a)} ← {|Σ p} × ( {reward|r} + {|γ} × {bootstrap|Σπ Q(s′,·)} )",
    settings=(POLICY, PAINTED, OVER, *PLANNING),
    advance=advance,
    seeks="policy",
    learns_q=False,
)
