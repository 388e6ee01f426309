"""What an agent had learned at one moment, and what follows from it."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..agents.exact.solver import TIE, Solution, start_value
from ..agents.method import Learner
from ..agents.policies import best_actions, epsilon_greedy_policy
from ..worlds.table import Flags, Floats
from .setup import Setup


@dataclass(frozen=True, eq=False)
class Learned:
    setup: Setup
    step: int
    values: Floats
    """A copy of the agent's table, so another thread may read it."""
    held_policy: Floats | None = None
    """A copy of the policy that policy iteration keeps beside its table."""
    slack: float = 0.0
    """How far from their limit a settled planner's values may be. Closer actions are tied."""
    read: Floats | None = None
    """In the middle of a synchronous sweep of V, the values that its backups are reading."""
    chances: Floats | None = None
    """A copy of the policy that a policy-gradient method has learned."""
    episodes: int = 0

    @cached_property
    def q(self) -> Floats:
        """The agent's Q or, where it has only V, what one step of lookahead makes of that."""
        world = self.setup.world
        if self.setup.learns_q:
            return self.values
        return world.table.lookahead(self.values if self.read is None else self.read, world.gamma)

    @cached_property
    def v(self) -> Floats:
        """The agent's V or, where it has Q, each state's best Q."""
        table = self.setup.world.table
        v = table.row_max(self.values) if self.setup.learns_q else self.values
        return np.where(table.playable, v, 0.0)

    @cached_property
    def best(self) -> Flags:
        if self.chances is not None:
            return best_actions(self.setup.world.table, self.chances)
        # A learner acts on its table to the last bit. Sums over a model differ by their rounding.
        acts = self.setup.learns_q and isinstance(self.setup.method, Learner)
        table = self.setup.world.table
        best = best_actions(table, self.q, 0.0 if acts else TIE)
        if self.slack:
            best |= self.q + self.slack >= table.spread(table.row_max(self.q))
        return best

    def greedy_value(self) -> float:
        """The exact value, from the start, of always taking a best action or a held policy's."""
        world = self.setup.world
        held = self.held_policy
        policy = epsilon_greedy_policy(world.table, self.best) if held is None else held
        return start_value(world.table, world.gamma, policy)

    def policy_value(self) -> float:
        """The same, but for a learned policy of chances, that policy's."""
        world = self.setup.world
        if self.chances is None:
            return self.greedy_value()
        return start_value(world.table, world.gamma, self.chances)

    def exact_v(self, exact: Solution) -> Floats:
        """What `v` should converge to."""
        return self.setup.world.table.row_max(exact.q) if self.setup.learns_q else exact.v

    def distance(self, exact: Solution, reachable: Flags) -> float:
        """The root mean square error, over reachable entries whose exact value is finite."""
        truth = exact.v
        if self.setup.learns_q:
            truth, reachable = exact.q, self.setup.world.table.spread(reachable)
        errors = (self.values - truth)[reachable & np.isfinite(truth)]
        return math.sqrt((errors**2).sum() / len(errors)) if len(errors) else np.nan
