"""Results by the names of states and actions, as the command line prints them."""

from typing import Any

import numpy as np

from ..worlds.world import World
from .learner_run import LearnerRun
from .run import Run
from .solving import Solved


def solution_report(solved: Solved, most_states: int | None = None) -> dict[str, Any]:
    names, solution = _Names(solved.world, most_states), solved.solution
    best = names.by_action(solution.best)
    return {
        "v": names.by_state(solution.v),
        "q": names.by_action(solution.q),
        "best": {state: [a for a in row if row[a]] for state, row in best.items()},
        "start_value": plain_numbers(np.array(solution.start_value)),
        "method": solved.method,
        "seconds": solved.seconds,
    }


def run_report(run: Run, seconds: float, most_states: int | None = None) -> dict[str, Any]:
    learner = isinstance(run, LearnerRun)
    report = {
        "steps": run.steps,
        "episodes": run.episodes,
        "seconds": seconds,
        "returns": run.returns().tolist() if learner else [],
    }
    if not run.setup.has_table:
        return report
    names, learned = _Names(run.world, most_states), run.learned()
    report |= {
        **({} if learner else {"settled": run.settled}),
        **({"q": names.by_action(learned.q)} if run.setup.learns_q or not learner else {}),
        "v": names.by_state(learned.v),
        "policy": names.by_action(run.policy(learned)),
    }
    if not run.setup.simulated:
        report["greedy_value"] = plain_numbers(np.array(learned.greedy_value()))
        if run.setup.method.samples:
            report["policy_value"] = plain_numbers(np.array(learned.policy_value()))
    return report


class _Names:
    """Of a world's first states, and of their actions."""

    def __init__(self, world: World, most_states: int | None) -> None:
        table, self._states = world.table, np.array(world.states()[:most_states])
        self._names = list(map(world.state_name, self._states.tolist()))
        firsts, stops = table.first_pair[self._states], table.first_pair[self._states + 1]
        # An end has no actions, so its row is empty.
        stops = np.where(table.playable[self._states], stops, firsts)
        self._rows = list(map(slice, firsts.tolist(), stops.tolist(), strict=True))
        actions = table.action[: stops.max()].tolist()
        self._actions = list(map(world.action_names.__getitem__, actions))

    def by_state(self, values: np.ndarray) -> dict[str, Any]:
        return dict(zip(self._names, plain_numbers(values[self._states]), strict=True))

    def by_action(self, values: np.ndarray) -> dict[str, dict[str, Any]]:
        actions, plain = self._actions, plain_numbers(values[: len(self._actions)])
        rows = (dict(zip(actions[row], plain[row], strict=True)) for row in self._rows)
        return dict(zip(self._names, rows, strict=True))


def plain_numbers(values: np.ndarray) -> Any:  # noqa: ANN401
    """Python numbers that strict JSON can hold: "inf" or "-inf", and None where undefined."""
    plain = np.array(values + 0, dtype=object)  # adding zero turns −0.0 into 0.0
    plain[np.isnan(values)] = None
    plain[np.isposinf(values)] = "inf"
    plain[np.isneginf(values)] = "-inf"
    return plain.tolist()
