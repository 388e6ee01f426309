"""A run of a neural agent. Its state is arrays like any other's, so it rewinds and saves alike."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from types import ModuleType
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from ... import agents
from ...agents.deep.agent import Agent, Reading
from ...agents.deep.inputs import inputs_of
from ...agents.deep.parts import PolicyParts, ValueParts
from ...agents.deep.replay import Experience
from ...agents.gradients.ladder import Batch
from ...agents.method import Method, Neural
from ...agents.parallel.parts import Team
from ...agents.policies import epsilon_greedy_policy
from ...agents.tabular.tables import NONE
from ...worlds.errors import InputError
from ...worlds.simulated import Simulated
from ...worlds.table import Floats
from ...worlds.world import World
from ..learned import Learned
from ..learner_run import UNWATCHED
from ..run import Stretch, arrays_in
from ..setup import Setup
from ..stepwise_run import StepwiseRun

BUFFER_ROWS = tuple(f"network.replay.{n}" for n in ("slots", "observations", "next_observations"))
DIVERGED = (
    "the network's values diverged, so it has stopped learning; Reset, and try a lower α, "
    "or switch the target network and replay on"
)


def torch_module(name: str) -> ModuleType:
    """One of the modules under `agents/` that import torch."""
    try:
        return import_module(f"{agents.__name__}.{name}")
    except ImportError as error:
        raise InputError(f"neural agents need torch, which cannot be imported: {error}") from None


def agent_class(method: Method) -> Any:  # noqa: ANN401
    module, name = cast(Neural, method).agent.split(":")
    return getattr(torch_module(module), name)


class NetworkRun(StepwiseRun):
    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        world, method = setup.world, cast(Neural, setup.method)
        self.inputs = inputs_of(world, setup.values)
        self.network: ValueParts | PolicyParts | Team = method.build(
            self.inputs, setup.values, _unit_of(world), self.streams.agent
        )
        rows = 1 + len(world.map_observations) if isinstance(world, Simulated) else world.n_states
        actions, beside = np.zeros((2, rows, len(world.action_names)), np.float32)
        self.reading = Reading(actions + method.samples / actions.shape[1], beside)
        """What it makes of each state or, on a simulator, of this moment and then of the map."""
        self._agent: Agent | None = None
        self._asked_for: object = None

    def arrays(self) -> dict[str, np.ndarray]:
        own = (*arrays_in(self.network, "network."), *arrays_in(self.reading, "reading."))
        return super().arrays() | dict(own)

    def used(self, name: str) -> int | None:
        if name in BUFFER_ROWS and not isinstance(self.network, Team):
            return self.network.replay.size
        return super().used(name)

    def by_pair(self, rows: NDArray) -> NDArray:
        """One half of a `reading`, as a table. A simulator's has only this moment in it."""
        table = self.world.table
        states = 0 if self.simulator else table.spread(np.arange(table.n_states))
        return rows[states, table.action]

    def policy(self, learned: Learned) -> Floats:
        if learned.chances is not None:
            return learned.chances
        epsilon = self.setup.values_at(self.steps)["epsilon"]
        return epsilon_greedy_policy(self.world.table, learned.best, epsilon)

    @contextmanager
    def thinking(self) -> Iterator[Agent]:
        """The agent itself, which brings in torch."""
        with torch_module("deep.network").small_steps():
            agent = self._agent = self._agent or self._make_agent()
            yield agent

    def _make_agent(self) -> Agent:
        return agent_class(self.setup.method)(self.network, self.inputs, self.setup.values)

    @property
    def batch(self) -> Batch | None:
        return self.network.batch if isinstance(self.network, PolicyParts) else None

    def _tabulate(self) -> None:
        actions, beside = self.reading
        if self.setup.method.samples:
            self.agent.values[:] = beside[0 if self.simulator else slice(None), 0]
            # At γ 1, single precision's excess over 1 would swamp a rare way to an end.
            table, chances = self.world.table, self.by_pair(actions).astype(np.float64)
            self.agent.policy[:] = chances / table.spread(table.row_sum(chances))
        else:
            self.agent.values[:] = self.by_pair(actions)

    def _call(
        self,
        steps: int,
        episodes: int,
        forced_pair: int = NONE,
        cut: bool = False,
        watch: Stretch = UNWATCHED,
    ) -> None:
        if steps <= self.steps and not cut:  # only to compile the loop, which needs no torch
            return super()._call(steps, episodes)
        with self.thinking() as agent:
            try:
                super()._call(steps, episodes, forced_pair, cut, watch)
                if cut:
                    self.now["updates"] += agent.end_episode(
                        self._settings_now(), self.streams.agent
                    )
            except OverflowError:
                if not cut:
                    raise InputError(DIVERGED) from None
            finally:
                agent.write_back()
                self._read(agent)

    def _read(self, agent: Agent) -> None:
        for kept, read in zip(self.reading, agent.read(self._sights()), strict=True):
            kept[:] = np.where(read == -np.inf, 0, read)
        self._stale = True

    def _sights(self) -> NDArray:
        if isinstance(self.world, Simulated):
            return np.concatenate([self._observation()[None], self.world.map_observations])
        return np.arange(self.world.n_states)

    def _observation(self) -> NDArray:
        return self.simulator.observation if self.simulator else np.asarray(self.now["state"])

    def _settings_now(self) -> dict[str, Any]:
        """A step asks twice: to learn from the last action, and to choose the next."""
        if self._asked_for != (moment := (self.setup, self.steps)):
            self._asked_for, self._latest_settings = moment, self.setup.values_at(self.steps)
            self._latest_settings["rewards"] = self.world.table.rewards
        return self._latest_settings

    def _choose(self) -> tuple[int, bool]:
        assert self._agent
        action, explored = self._agent.act(
            self._observation(), self._settings_now(), self.streams.agent
        )
        pairs = self.world.table.pairs(int(self.now["state"]))
        legal = self.world.table.action[pairs.start : pairs.stop].tolist()
        return pairs[legal.index(action)], explored

    def _step(self, pair: int, explored: bool, watch: Stretch) -> None:
        self._before = self._observation()
        super()._step(pair, explored, watch)

    def _learn(self, over: bool) -> None:
        assert self._agent
        state, pair, _, ahead, paid, _, noise, _ = self._held.item()
        step = Experience(
            observation=self._before,
            action=int(self.world.table.action[pair]),
            reward_index=paid,
            noise=noise,
            next_observation=self.simulator.observation if self.simulator else ahead,
            ends=over and bool(self.now["last_ended"]),
            step=(state, pair, ahead),
        )
        now, rng = self._settings_now(), self.streams.agent
        try:
            self.now["updates"] += self._agent.learn(step, now, rng)
        finally:
            if over:
                self.now["updates"] += self._agent.end_episode(now, rng)

    @property
    def _held(self) -> np.ndarray:
        return self.agent.memory.steps

    def _renumber(self, old: World) -> None:
        """What is in the buffer names rewards and actions by numbers that have changed."""
        super()._renumber(old)
        self.inputs, self._agent = inputs_of(self.world, self.setup.values), None
        self._forget()

    def _forget(self) -> None:
        if not isinstance(self.network, Team):
            self.network.replay.added[:] = 0
        if isinstance(self.network, ValueParts):
            self.network.lessons.tally[["samples", "frozen_at"]] = 0


def _unit_of(world: World) -> float:
    """A usual size of the values, so that one learning rate suits rewards large and small."""
    if isinstance(world, Simulated):
        return 10.0
    paid = np.abs(world.table.expect_reward())
    return float(paid[paid > 0].mean()) if paid.any() else 1.0
