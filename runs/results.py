"""What the Python API hands back: NumPy arrays, indexed by the numbers of states and actions."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..agents.policies import epsilon_greedy_policy
from ..worlds.errors import counted
from ..worlds.grid import Grid
from ..worlds.settings import SEED
from ..worlds.table import Flags, Floats
from ..worlds.world import World
from .evaluating import evaluate_run
from .learner_run import LearnerRun
from .run import Run
from .solving import Solved


@dataclass(frozen=True, eq=False, repr=False)
class LoadedWorld:
    definition: World
    notes: tuple[str, ...] = ()
    """How a map or a table was read, and which rules were assumed."""

    @cached_property
    def states(self) -> tuple[str, ...]:
        """The name of each state. A grid's go row by row, walls included."""
        return tuple(map(self.definition.state_name, range(self.definition.n_states)))

    @property
    def actions(self) -> tuple[str, ...]:
        return self.definition.action_names

    @property
    def shape(self) -> tuple[int, ...]:
        """A grid's rows and columns, or else the number of states: `v.reshape(shape)` fits both."""
        world = self.definition
        if isinstance(world, Grid):
            return world.terrain.height, world.terrain.width
        return (world.n_states,)

    @property
    def settings(self) -> dict[str, Any]:
        return dict(self.definition.values)

    def __repr__(self) -> str:
        world = self.definition
        size = counted(world.n_states, "state")
        if isinstance(world, Grid):
            size = f"{world.terrain.height}×{world.terrain.width} cells"
        actions = counted(len(self.actions), "action")
        return f"<world {world.name!r}: {size}, {actions}, γ {world.gamma:g}>"


class _Tables:
    """Values and a policy. An end or a wall has the value 0, and no legal action."""

    def __init__(self, world: World, v: Floats, q: Floats, policy: Floats, best: Flags) -> None:
        self.world = LoadedWorld(world)
        """With the settings and the changes that these numbers belong to."""
        self.v: Floats = v + 0.0  # a copy, in which −0.0 is 0.0
        """By state."""
        self.q: Floats = _by_action(world, q + 0.0, np.nan)
        """States × actions; NaN where an action is illegal."""
        self.policy: Floats = _by_action(world, policy, 0.0)
        """States × actions: the chance of each."""
        self.best: Flags = _by_action(world, best, False)
        """States × actions: True for every action that is best by `q`."""

    @property
    def states(self) -> tuple[str, ...]:
        return self.world.states

    @property
    def actions(self) -> tuple[str, ...]:
        return self.world.actions

    @property
    def shape(self) -> tuple[int, ...]:
        return self.world.shape


class Solution(_Tables):
    """A world's exact values. `policy` splits evenly among the `best` actions."""

    def __init__(self, solved: Solved) -> None:
        world, exact = solved.world, solved.solution
        greedy = epsilon_greedy_policy(world.table, exact.best)
        super().__init__(world, exact.v, exact.q, greedy, exact.best)
        self.start_value = exact.start_value
        self.method = solved.method
        self.seconds = solved.seconds

    def __repr__(self) -> str:
        return f"<solution of {self.world.definition.name!r}: start value {self.start_value:.6g}>"


class Trained(_Tables):
    """What an agent learned. `policy` is the one that it follows, exploration included.

    A network on a simulation has no tables, so its `v`, `q` and `policy` are NaN.
    """

    def __init__(self, run: Run, seconds: float) -> None:
        learned = run.learned()
        super().__init__(run.world, learned.v, learned.q, run.policy(learned), learned.best)
        if not run.setup.has_table:
            self.v[:], self.q[:], self.policy[:], self.best[:] = np.nan, np.nan, np.nan, False
        self.agent = run.setup.method.name
        self.settings = dict(run.setup.values)
        self.returns: Floats = np.array(run.returns() if isinstance(run, LearnerRun) else [])
        """Undiscounted, of the last 10,000 episodes. A planner has none."""
        self.steps, self.episodes, self.seconds = run.steps, run.episodes, seconds
        self.settled = run.settled
        """Whether a planner has converged."""
        self.greedy_value = np.nan if run.setup.simulated else learned.greedy_value()
        """The exact value, from the start, of always taking a `best` action."""
        self._run = run

    def evaluate(self, episodes: int = 100, seed: int = 0) -> Floats:
        """The returns of fresh episodes with no learning, as `bellmap evaluate` gives them."""
        return evaluate_run(self._run, episodes, SEED.check(seed))

    def __repr__(self) -> str:
        done = f"{counted(self.steps, 'step')}, {counted(self.episodes, 'episode')}"
        return f"<{self.agent} on {self.world.definition.name!r}: {done}>"


def _by_action(world: World, by_pair: NDArray, illegal: float) -> NDArray:
    table = world.table
    result = np.full((table.n_states, len(world.action_names)), illegal, by_pair.dtype)
    result[table.spread(np.arange(table.n_states)), table.action] = by_pair
    result[~table.playable] = illegal
    return result
