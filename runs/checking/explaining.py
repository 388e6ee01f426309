"""Puts a wrong update into a student's terms, and guesses at the slip behind it."""

from collections.abc import Iterator

from ...worlds.table import Floats
from .rules import Due, expected, greedy, moved
from .trial import Step, row_of, tolerance, written

NEXT_VALUE = {
    "q-learning": "the best value in q[next_state]",
    "sarsa": "q[next_state][next_action], for the action that is really taken next",
    "expected-sarsa": "the mean of q[next_state] under the ε-greedy policy",
}
USUAL_VALUES = 1.0, 0.1, 0.5, 0.9, 0.95, 0.99, 0.2, 0.05, 0.01, 0.8, 0.3
LEAK = (
    "The step was still held at the next episode's first action. Finish its update as soon as the "
    "episode is terminated or truncated."
)
SUBJECTS = {"alpha": "α", "gamma": "γ", "epsilon": "ε"}


def explain_entry(due: Step | None, now: Step, stray: list[tuple[int, int]], too: bool) -> str:
    wrong = _entry(stray[0]) + f" and {len(stray) - 1} more" * (len(stray) > 1)
    if due is None:
        return f"In act({now.state}) you changed {wrong}, though no update was due."
    step = f"After action {due.action} in state {due.state}, which led to state {due.next_state},"
    if too:
        hint = "Only that entry should change. Are the rows one list, as in [[0] * m] * n?"
        shared = all(action == due.action for _, action in stray)
        hint = hint if shared else "Only that entry should change."
        return f"{step} you changed {wrong} as well as {_entry(due.entry)}. {hint}"
    hint = ""
    if due.chosen != due.action and stray == [(due.state, due.chosen)]:
        hint = " A person was driving: use the action that learn is given, not what act returned."
    return f"{step} you changed {wrong}; it should be {_entry(due.entry)}.{hint}"


def explain_value(due: Due, q: Floats, got: float, steps: list[Step]) -> str:
    step, right = due.step, due.results(q)[0]
    (alpha, gamma, epsilon), old, name = step.knobs, q[step.entry], _entry(step.entry)
    where = "At a true end" if step.terminated else "At a step limit" * step.truncated
    where = where or "On an ordinary step"
    target = step.reward + gamma * due.bootstraps(q)[0]

    def guess(slips: Iterator[tuple[float, str]]) -> str:
        return next((why for value, why in slips if abs(value - got) <= tolerance(q)), "")

    of_targets = ((moved(old, alpha, used), why) for used, why in _target_slips(due, q, steps))
    hint = guess(of_targets) if alpha else ""
    other_hint = "" if hint else guess(_step_slips(due, old, target, steps))
    if got == int(right) and not any((each.after % 1).any() for each in steps):
        other_hint, hint = "It was rounded: q must hold floats, not whole numbers.", ""
    elif step.last and steps[-1] is not step:
        other_hint, hint = LEAK, ""
    if alpha and not other_hint:
        used = old + (got - old) / alpha
        difference = f"you used target {written(round(used, 4))}; it should be {written(target)}"
    else:
        difference = f"you made {name} {written(got)}; it should be {written(right)}"
    if meddled := steps[-1].meddled:
        hint = f"Your code changes self.{meddled[0]}; leave that to the run."

    givens = [f"reward {written(step.reward)}", f"alpha {alpha:g}", f"gamma {gamma:g}"]
    givens += [f"epsilon {epsilon:g}"] * (due.like != "q-learning")
    givens += [f"the next state's {row_of(q, step.next_state)}"]
    if due.like == "sarsa" and due.following and not step.last:
        givens += [f"next action {due.following.action}"]
    outcome = f"{name} should go from {written(old)} to {written(right)}, not {written(got)}"
    sentences = (
        f"{where} {difference}.",
        hint or other_hint,
        f"With {', '.join(givens)}: {outcome}.",
    )
    return " ".join(filter(None, sentences))


def _target_slips(due: Due, q: Floats, steps: list[Step]) -> Iterator[tuple[float, str]]:
    """Wrong targets, the likeliest first, each with what to do about it."""
    step, like = due.step, due.like
    reward, row, (_, gamma, epsilon) = step.reward, q[step.next_state], step.knobs
    value, should = due.bootstraps(q)[0], f"The next state is worth {NEXT_VALUE[like]}."
    if step.terminated:
        nothing = "Nothing follows a true end: when terminated, the target is the reward alone."
        for each in (row.max(), expected(row, epsilon), *row):
            yield from ((reward + gamma * each, nothing), (reward + each, nothing))
        return
    if step.truncated:
        yield (
            reward,
            "A step limit is not an end: when only truncated, the next state still counts.",
        )
    if row.max() < 0:
        yield reward, "Your max starts from 0, it seems, but every value here is negative."
    yield reward, f"The target leaves out the next state. {should}"
    yield reward + value, "The next state's value is not multiplied by self.gamma."
    yield gamma * (reward + value), "Only the next state's value is discounted, not the reward."
    yield reward - gamma * value, "The next state's value is subtracted, and should be added."
    yield reward + gamma * row.max(), f"You took the max, as Q-learning does. {should}"
    if like == "expected-sarsa":
        best = greedy(row)
        if best.sum() > 1:
            each = epsilon * row.mean() + (1 - epsilon) * row[best].sum()
            yield reward + gamma * each, "The chances add up to over 1: tied actions share 1 − ε."
        for each, why in _other_values(steps, "epsilon"):
            yield reward + gamma * expected(row, each), why
        shares = "Each action has the chance ε / n_actions, and the best share another 1 − ε."
        others = row.sum() - row.max()
        for part in others / len(row), others / (len(row) - 1):
            yield reward + gamma * ((1 - epsilon) * row.max() + epsilon * part), shares
    here = q[step.state].max()
    if here == row.argmax():  # as when both are 0
        yield reward + gamma * here, f"You read q[state], or took argmax in place of max. {should}"
    yield reward + gamma * here, f"You read q[state], not q[next_state]. {should}"
    for action, each in enumerate(row):
        if like == "sarsa" and not step.truncated:
            why = (
                f"You learned from next action {action}, and then took another. Remember it for "
                "act, or wait for the action that is taken."
            )
        else:
            why = f"You used the value of action {action}. {should}"
        yield reward + gamma * each, why
    for each, why in _other_values(steps, "gamma"):
        yield reward + each * value, why
    yield reward + gamma * row.argmax(), "You used argmax, the best action, in place of its value."
    yield reward + gamma * row.mean(), f"You took the plain mean. {should}"


def _step_slips(
    due: Due, old: float, target: float, steps: list[Step]
) -> Iterator[tuple[float, str]]:
    """Wrong ways of moving toward the right target."""
    alpha, rule = due.step.knobs.alpha, "The rule is q += alpha * (target - q)."
    yield old, "It was never updated."
    yield old - alpha * (target - old), f"It moved away from its target: a sign is wrong. {rule}"
    yield old + alpha * target, f"The old value is not subtracted from the target. {rule}"
    yield alpha * (target - old), f"The old value is replaced, not added to. {rule}"
    for each, why in _other_values(steps, "alpha"):
        yield moved(old, each, target), why


def _other_values(steps: list[Step], name: str) -> Iterator[tuple[float, str]]:
    earlier = dict.fromkeys(getattr(step.knobs, name) for step in steps)
    advice = f"Read self.{name} each time: the run sets it after __init__, and changes it mid-run."
    for value in earlier:
        yield value, f"You used an earlier {SUBJECTS[name]}, {value:g}. {advice}"
    for value in USUAL_VALUES:
        yield value, f"You used {SUBJECTS[name]} = {value:g}. {advice}"


def _entry(entry: tuple[int, int]) -> str:
    return "q[{}][{}]".format(*entry)
