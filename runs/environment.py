"""Any finite world as a Gymnasium environment, sampled by the code that bellmap's learners use."""

from contextlib import suppress
from typing import Any, SupportsIndex

import gymnasium
import numpy as np
from gymnasium.envs.registration import EnvSpec
from gymnasium.error import ResetNeeded
from gymnasium.spaces import Discrete
from numpy.typing import NDArray

from ..agents.compiled import interpreted
from ..agents.tabular.sampling import sample_noise, sample_outcome, sample_start
from ..worlds.errors import InputError, shown
from ..worlds.grid import Grid
from ..worlds.world import World
from .results import LoadedWorld

Info = dict[str, Any]


class Environment(gymnasium.Env[Any, Any]):
    """Observations and actions are numbers, which index the arrays of `solve` and `train`.

    An action that is illegal in the present state is replaced by that state's last legal one.
    """

    def __init__(self, world: World, seed: int | None = None) -> None:
        self._first_world = world if seed is None else world.seeded(seed)
        self.observation_space = Discrete(world.n_states)
        self.action_space = Discrete(len(world.action_names))
        self.spec = EnvSpec(
            "bellmap/World-v0",
            f"{__name__}:{type(self).__name__}",
            max_episode_steps=world.values["max_steps"],
            kwargs={"world": world.bare(), "seed": seed},
        )
        self._state, self._episode_steps, self._under_way = 0, 0, False
        self._start_over()
        super().reset(seed=seed)

    @property
    def world(self) -> LoadedWorld:
        """The world as it is now, after the changes that it has made to itself."""
        return LoadedWorld(self._world)

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[int, Info]:
        """Begin an episode. A seed begins a whole new run, whose scheduled changes are to come."""
        super().reset(seed=seed)
        if seed is not None:
            self._start_over()
        self._state = int(interpreted(sample_start)(self._world.table, self.np_random))
        self._episode_steps, self._under_way = 0, True
        return self._state, {"action_mask": self.action_masks()}

    def step(self, action: SupportsIndex) -> tuple[int, float, bool, bool, Info]:
        if not self._under_way:
            raise ResetNeeded("no episode is under way; call reset() first")
        table, rng = self._world.table, self.np_random
        outcome = interpreted(sample_outcome)(table, self._pair(action), rng)
        paid = int(table.reward_index[outcome])
        reward = float(table.rewards[paid] + interpreted(sample_noise)(table, paid, rng))
        self._state, ended = int(table.next_state[outcome]), bool(table.ends[outcome])
        self._steps += 1
        self._episode_steps += 1
        self._make_changes()

        limit = self._world.values["max_steps"]
        out_of_steps = limit is not None and self._episode_steps >= limit
        cut = not ended and (out_of_steps or not self._world.open[self._state])
        self._under_way = not (ended or cut)
        return self._state, reward, ended, cut, {"action_mask": self.action_masks()}

    def action_masks(self) -> NDArray[np.int8]:
        """1 for each action that is legal now. Libraries of masked agents look for this name."""
        table, mask = self._world.table, np.zeros(len(self._world.action_names), np.int8)
        pairs = table.pairs(self._state)
        mask[table.action[pairs.start : pairs.stop]] = table.playable[self._state]
        return mask

    def _pair(self, action: SupportsIndex) -> int:
        table, count = self._world.table, len(self._world.action_names)
        if np.ndim(number := np.asarray(action)) or number.item() not in range(count):
            raise InputError(f"an action is a number from 0 to {count - 1}, not {shown(action)}")
        pairs = table.pairs(self._state)
        legal = table.action[pairs.start : pairs.stop].tolist()
        return pairs[legal.index(number.item()) if number.item() in legal else -1]

    def _start_over(self) -> None:
        self._world, self._steps = self._first_world, 0
        self._changes_due = list(self._world.changes) if isinstance(self._world, Grid) else []
        self._make_changes()

    def _make_changes(self) -> None:
        while self._changes_due and self._changes_due[0].step <= self._steps:
            _, states, brush = self._changes_due.pop(0)
            assert isinstance(self._world, Grid)
            with suppress(InputError):  # a run skips a change that would cover the only start
                self._world = self._world.painted(states, brush)
