"""Accounts for every change to q in a trial, or finds the first that cannot be accounted for."""

import numpy as np

from ...worlds.table import Floats
from .explaining import explain_entry, explain_value
from .rules import Due, greedy
from .trial import Step, row_of, tolerance


def check_updates(steps: list[Step], like: str) -> str:
    dues = [Due(*pair, like) for pair in zip(steps, [*steps[1:], None], strict=True)]
    # How many updates it has made. One that changes nothing leaves that open.
    made, may_wait = {0}, like == "sarsa"
    for n, step in enumerate(steps):
        calls = (
            (step.before, step.between, n, 0),
            (step.between, step.after, n + 1, n + 1 - may_wait),
        )
        for before, after, most, fewest in calls:
            counts = {
                count
                for first in made
                for count in range(max(first, fewest), most + 1)
                if _can_lead(dues[first:count], before, after)
            }
            if not counts:
                return _explain(dues[max(made) : most], before, after, steps[: n + 1])
            made = counts
        if problem := _check_choice(steps, n):
            return problem
    return ""


def _can_lead(dues: list[Due], before: Floats, after: Floats) -> bool:
    if not dues:
        return bool((np.abs(after - before) <= tolerance(before)).all())
    entry, results = dues[0].step.entry, dues[0].results(before)
    return any(_can_lead(dues[1:], _with(before, entry, result), after) for result in results)


def _with(q: Floats, entry: tuple[int, int], value: float) -> Floats:
    q = q.copy()
    q[entry] = value
    return q


def _explain(dues: list[Due], before: Floats, after: Floats, steps: list[Step]) -> str:
    close = tolerance(before)
    changed = [(s, a) for s, a in np.argwhere(np.abs(after - before) > close).tolist()]
    if stray := [entry for entry in changed if entry not in [due.step.entry for due in dues]]:
        blamed = dues[0].step if dues else None
        return explain_entry(blamed, steps[-1], stray, len(changed) > len(stray))
    for due in dues[:-1]:
        entry, results = due.step.entry, due.results(before)
        right = [result for result in results if abs(result - after[entry]) <= close]
        if not right and entry != dues[-1].step.entry:
            return explain_value(due, before, after[entry], steps)
        before = _with(before, entry, (right or results)[0])
    return explain_value(dues[-1], before, after[dues[-1].step.entry], steps)


def _check_choice(steps: list[Step], n: int) -> str:
    """An action that was chosen for another state must not be taken in a new episode."""
    step, previous = steps[n], steps[n - 1]
    if not (n and previous.last) or previous.next_state == step.state:
        return ""
    if step.knobs.epsilon or previous.knobs.epsilon:
        return ""
    if any(greedy(q[step.state])[step.chosen] for q in (step.before, step.between)):
        return ""
    return (
        f"At the start of an episode, with epsilon 0 and {row_of(step.before, step.state)}, act "
        f"returned {step.chosen}, which is not a best action. Does it read self.epsilon? If so, "
        "and you choose ahead in learn, forget that choice once an episode is over."
    )
