"""The exact answers that runs are held against. Seeds that share a world share its answers."""

from collections.abc import Callable
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from ...agents.exact.solver import TIE, Solution, evaluate, reachable_states, solve
from ...agents.policies import best_actions
from ...worlds.table import Flags
from ...worlds.world import World
from ..examiner import target_epsilon
from ..learner_run import LearnerRun
from ..run import Run

Checkpoint = Callable[[], None]
"""Called every few milliseconds. It raises to abandon the work."""

_by_world = WeakKeyDictionary[World, dict[object, Any]]()


class Answers:
    """For one run that has not taken a step yet, and for the changes that its world will make."""

    def __init__(self, run: Run, first_world: World, checkpoint: Checkpoint) -> None:
        self._run, self._checkpoint = run, checkpoint
        self._known = _by_world.setdefault(first_world, {})

    def choices(self) -> tuple[Flags, Flags]:
        """By pair: whether it is a best action, and whether its state has any that is not."""
        table, gamma = self._run.world.table, self._run.world.gamma

        def work() -> tuple[Flags, Flags]:
            if table.ends.all():  # a bandit needs no solver, which would cost more than its run
                best = best_actions(table, table.lookahead(np.zeros(table.n_states), gamma), TIE)
            else:
                best = solve(table, gamma, 0.0, self._checkpoint).best
            return best, table.spread(table.row_sum(~best) > 0)

        return self._once("choices", work)

    def target(self) -> tuple[Solution, Flags]:
        """What the method should converge to, and the states that can be reached."""
        setup = self._run.setup
        table, gamma, epsilon = setup.world.table, setup.world.gamma, target_epsilon(setup)
        policy = setup.method.seeks == "policy" and (setup.values["policy"], *setup.painted.items())

        def work() -> tuple[Solution, Flags]:
            if policy:
                return evaluate(table, gamma, setup.policy), reachable_states(table)
            return solve(table, gamma, epsilon, self._checkpoint), reachable_states(table)

        return self._once((epsilon, policy), work)

    def _once[T](self, question: object, work: Callable[[], T]) -> T:
        key = question, len(self._run.changes_made) if isinstance(self._run, LearnerRun) else 0
        if key not in self._known:
            self._known[key] = work()
        return self._known[key]
