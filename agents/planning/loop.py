"""The loop of sweeps that every planner shares. One step is one backup."""

import math
from collections.abc import Callable

import numpy as np

from ..compiled import kernel, template
from .plan import SWEEPS_KEPT, Job

Backup = Callable[[Job, int], float]
"""The new value of an entry."""
Improve = Callable[[Job, int], bool]
"""Makes the policy greedy in a state. True if that changed it."""

ROUNDING = 1e-15


@template
def run_sweeps(backup: Backup, improve: Improve, job: Job) -> None:
    plan, now = job.plan, job.plan.progress[0]
    while (
        now.steps < job.until_steps
        and now.episodes < job.until_sweeps
        and now.phases < job.until_phases
        and not (job.until_settled and now.settled)
    ):
        if now.cursor == 0:
            _begin_sweep(job)
        order = job.states if now.improving else job.entries
        first = np.searchsorted(order, now.cursor)
        stop = min(len(order), first + (job.until_steps - now.steps))
        for entry in order[first:stop]:
            now.entry, now.cursor, now.improved = entry, entry + 1, now.improving
            if now.improving:
                now.old = improve(job, entry)
                now.change += now.old
            else:
                now.old, new = plan.values[entry], backup(job, entry)
                plan.values[entry] = new
                if abs(new - now.old) > ROUNDING * abs(new):
                    now.change = max(now.change, abs(new - now.old))
        now.steps += stop - first
        if stop == len(order):
            _end_sweep(job)


@kernel
def no_policy(job: Job, state: int) -> bool:
    """The `improve` of a planner that has no such phase."""
    return False


@kernel
def _begin_sweep(job: Job) -> None:
    now = job.plan.progress[0]
    now.change, now.clean = 0.0, True
    for entry in range(len(job.plan.values)):
        job.plan.before[entry] = job.plan.values[entry]


@kernel
def _end_sweep(job: Job) -> None:
    now, settings = job.plan.progress[0], job.settings
    record = job.plan.sweeps[now.episodes % SWEEPS_KEPT]
    now.episodes += 1
    now.phase_sweeps += 1
    now.cursor = 0
    if now.improving:
        record[0] = record[1] = now.bound = math.nan
        now.settled = now.clean and now.evaluated and now.change == 0
    else:
        # A sweep is a contraction: it changes no value by more than γ times what the last did.
        fresh = now.clean and math.isnan(now.bound)
        now.bound = now.change if fresh else settings.gamma * now.bound
        record[0], record[1] = now.change, now.bound
        now.evaluated = now.clean and now.change <= settings.tolerance
        if settings.evaluation_sweeps == 0:
            now.settled = now.evaluated
            return
        if not now.evaluated and now.phase_sweeps < settings.evaluation_sweeps:
            return
    now.improving, now.phase_sweeps = not now.improving, 0
    now.phases += 1
