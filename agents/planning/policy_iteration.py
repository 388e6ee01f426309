"""Policy iteration: evaluate a policy, make it greedy, and repeat (Sutton and Barto, 4.3)."""

import math
from dataclasses import replace

from ...worlds.settings import Setting
from ..compiled import entry_point, kernel, span
from .loop import run_sweeps
from .plan import OVER, OVER_Q, PLANNING, Job, its_v, look_ahead
from .policy_evaluation import POLICY_EVALUATION, backup

EVALUATION_SWEEPS = Setting(
    name="evaluation_sweeps",
    label="most sweeps a phase",
    help="An evaluation stops after this many sweeps, even if the values have not settled.",
    low=1,
    high=1e9,
    default=1_000,
    whole=True,
    folded=True,
)
TIE = 1e-12
UNDONE = 100


@kernel
def improve(job: Job, state: int) -> bool:
    policy = job.plan.policy
    first, stop = span(job.world.first_pair, state)
    best, present = -math.inf, 0.0
    for pair in range(first, stop):
        q = _q(job, pair)
        best, present = max(best, q), present + policy[pair] * q
    # Only a real gain changes the policy. Trading equal actions could go on for ever, and at γ 1
    # could swap a way to the end for a circle.
    slack = TIE * abs(best)
    if job.settings.gamma == 1:  # where what an evaluation leaves undone would look like a gain
        slack += UNDONE * job.settings.tolerance
    if best <= present + slack:
        return False
    ties, changed = 0, False
    for pair in range(first, stop):
        ties += _q(job, pair) >= best - slack
    for pair in range(first, stop):
        chance = (_q(job, pair) >= best - slack) / ties
        changed |= chance != policy[pair]
        policy[pair] = chance
    return changed


@kernel
def _q(job: Job, pair: int) -> float:
    if job.settings.over == OVER_Q:
        return job.plan.values[pair]
    return look_ahead(its_v, job, job.plan.values, pair)


@entry_point
def advance(job: Job) -> None:
    run_sweeps(backup, improve, job)


POLICY_ITERATION = replace(
    POLICY_EVALUATION,
    name="policy-iteration",
    title="Policy iteration",
    summary="Evaluates its policy, then makes it greedy, until that changes nothing.",
    settings=(OVER, EVALUATION_SWEEPS, *PLANNING),
    advance=advance,
    seeks="optimal",
    improves=True,
)
