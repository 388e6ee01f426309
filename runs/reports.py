"""Results by the names of states and actions, as the command line prints them."""

from typing import Any

import numpy as np

from ..worlds.world import World
from .learner_run import LearnerRun
from .run import Run
from .solving import Solved


def solution_report(solved: Solved) -> dict[str, Any]:
    world, solution = solved.world, solved.solution
    best = _by_action(world, solution.best)
    return {
        "v": _by_state(world, solution.v),
        "q": _by_action(world, solution.q),
        "best": {state: [a for a in row if row[a]] for state, row in best.items()},
        "start_value": plain_numbers(np.array(solution.start_value)),
        "method": solved.method,
        "seconds": solved.seconds,
    }


def run_report(run: Run, seconds: float) -> dict[str, Any]:
    world, learned = run.world, run.learned()
    learner = isinstance(run, LearnerRun)
    report = {
        "steps": run.steps,
        "episodes": run.episodes,
        "seconds": seconds,
        "returns": run.returns().tolist() if learner else [],
    }
    if not run.setup.has_table:
        return report
    report |= {
        **({} if learner else {"settled": run.settled}),
        **({"q": _by_action(world, learned.q)} if run.setup.learns_q or not learner else {}),
        "v": _by_state(world, learned.v),
        "policy": _by_action(world, run.policy(learned)),
    }
    if not run.setup.simulated:
        report["greedy_value"] = plain_numbers(np.array(learned.greedy_value()))
        if run.setup.method.samples:
            report["policy_value"] = plain_numbers(np.array(learned.policy_value()))
    return report


def _by_state(world: World, values: np.ndarray) -> dict[str, Any]:
    plain = plain_numbers(values)
    return {world.state_name(state): plain[state] for state in world.states()}


def _by_action(world: World, values: np.ndarray) -> dict[str, dict[str, Any]]:
    """An end has no actions, so its row is empty."""
    table, plain = world.table, plain_numbers(values)
    first, playable = table.first_pair.tolist(), table.playable.tolist()
    actions = [world.action_names[action] for action in table.action.tolist()]
    return {
        world.state_name(state): {
            actions[pair]: plain[pair]
            for pair in (range(first[state], first[state + 1]) if playable[state] else ())
        }
        for state in world.states()
    }


def plain_numbers(values: np.ndarray) -> Any:  # noqa: ANN401
    """Python numbers that strict JSON can hold: "inf" or "-inf", and None where undefined."""
    plain = np.array(values + 0, dtype=object)  # adding zero turns −0.0 into 0.0
    plain[np.isnan(values)] = None
    plain[np.isposinf(values)] = "inf"
    plain[np.isneginf(values)] = "-inf"
    return plain.tolist()
