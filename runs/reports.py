"""Results by the names of states and actions, as the command line prints them."""

from typing import Any

import numpy as np

from ..agents.exact.solver import Solution
from ..worlds.grid import Grid
from .run import Run


def solution_report(world: Grid, solution: Solution, seconds: float) -> dict[str, Any]:
    best = _by_action(world, solution.best)
    return {
        "v": _by_state(world, solution.v),
        "q": _by_action(world, solution.q),
        "best": {state: [a for a in row if row[a]] for state, row in best.items()},
        "start_value": _plain(np.array(solution.start_value)),
        "seconds": seconds,
    }


def run_report(run: Run, seconds: float) -> dict[str, Any]:
    world, learned = run.world, run.learned()
    return {
        "steps": run.steps,
        "episodes": run.episodes,
        "seconds": seconds,
        "returns": run.returns().tolist(),
        **({"q": _by_action(world, learned.q)} if run.setup.method.learns_q else {}),
        "v": _by_state(world, learned.v),
        "policy": _by_action(world, learned.policy()),
        "greedy_value": _plain(np.array(learned.greedy_value())),
    }


def _by_state(world: Grid, values: np.ndarray) -> dict[str, Any]:
    plain = _plain(values)
    return {world.state_name(state): plain[state] for state in world.states()}


def _by_action(world: Grid, values: np.ndarray) -> dict[str, dict[str, Any]]:
    """An end has no actions, so its row is empty."""
    table, plain = world.table, _plain(values)
    first, playable = table.first_pair.tolist(), table.playable.tolist()
    actions = [world.action_names[action] for action in table.action.tolist()]
    return {
        world.state_name(state): {
            actions[pair]: plain[pair]
            for pair in (range(first[state], first[state + 1]) if playable[state] else ())
        }
        for state in world.states()
    }


def _plain(values: np.ndarray) -> Any:  # noqa: ANN401
    """Python numbers that strict JSON can hold: an unbounded one is "inf" or "-inf"."""
    plain = np.array(values + 0, dtype=object)  # adding zero turns −0.0 into 0.0
    plain[np.isposinf(values)] = "inf"
    plain[np.isneginf(values)] = "-inf"
    return plain.tolist()
