"""A run that comes back to Python at every step, for a simulator or for a network."""

import time
from typing import Any

from ..agents.tabular.history import MOVES_KEPT
from ..agents.tabular.loop import ASK, Job
from ..agents.tabular.tables import NONE, Settings, Tables
from ..worlds.simulated import Simulated
from ..worlds.simulator import Simulator
from ..worlds.table import OutcomeTable
from .learner_run import UNWATCHED, LearnerRun
from .run import ENDLESS, Stretch
from .setup import Setup


class StepwiseRun(LearnerRun):
    """The compiled loop still takes each step, so episodes and their history work as ever."""

    costly = True

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.simulator = Simulator(self.world.id) if isinstance(self.world, Simulated) else None

    def facts(self) -> dict[str, Any]:
        if self.simulator is None:
            return super().facts()
        episode = {"episode_seed": self.simulator.seed, "actions": self.simulator.actions.copy()}
        return super().facts() | episode

    def take_facts(self, facts: dict[str, Any]) -> None:
        super().take_facts(facts)
        if self.simulator:
            self.simulator.go_to(facts["episode_seed"], facts["actions"])

    def _prepare(self) -> tuple[OutcomeTable, Tables, Settings]:
        table, agent, settings = super()._prepare()
        if self.simulator:  # a table of its own, in which to write the outcomes
            ahead, ends, paid = (
                table.next_state.copy(),
                table.ends.copy(),
                table.reward_index.copy(),
            )
            table = table._replace(next_state=ahead, entered=ahead, ends=ends, reward_index=paid)
        return table, agent, settings

    def _call(
        self,
        steps: int,
        episodes: int,
        forced_pair: int = NONE,
        cut: bool = False,
        watch: Stretch = UNWATCHED,
    ) -> None:
        if cut or steps <= self.steps:
            super()._call(0, 0, cut=cut)
        self.skip_dispatch()
        deadline, self.noticed = time.perf_counter() + watch.seconds, False
        while self.steps < steps and self.episodes < episodes and not self.noticed:
            self._step(*(self._choose() if forced_pair == NONE else (forced_pair, False)), watch)
            if time.perf_counter() > deadline:
                break

    def _choose(self) -> tuple[int, bool]:
        """The pair that the agent takes, and whether it is exploring."""
        self._carry_out(self._job(self.steps + 1, ENDLESS, ASK))
        move = self._moves[self.steps % MOVES_KEPT]
        return int(move["pair"]), bool(move["explored"])

    def _step(self, pair: int, explored: bool, watch: Stretch) -> None:
        steps, episodes = self.steps, self.episodes
        try:
            self._carry_out(self._simulated(self._job(steps + 1, ENDLESS, pair, watch=watch)))
            self._moves[steps % MOVES_KEPT]["explored"] = explored
            self._learn(over=self.episodes > episodes and not self.world.continuing)
        finally:
            if self.simulator and self.episodes > episodes:
                self._reset_simulator()

    def _learn(self, over: bool) -> None:
        """Whatever is to be learned outside the compiled loop, from the step just taken."""

    def _simulated(self, job: Job) -> Job:
        """The job, once the simulator has said what its action leads to."""
        if not (self.simulator and isinstance(self.world, Simulated)):
            return job
        table, pair = job.world, job.forced_pair
        reward, ended, cut = self.simulator.step(int(table.action[pair]))
        table.next_state[pair] = self.world.bin_of(self.simulator.observation)
        table.ends[pair] = table.reward_index[pair] = ended
        limited = job.settings._replace(max_steps=0) if cut else job.settings
        return job._replace(settings=limited, paid=reward)

    def _begin_episode(self) -> None:
        super()._begin_episode()
        self._reset_simulator()

    def _reset_simulator(self) -> None:
        if self.simulator and isinstance(self.world, Simulated):
            self.simulator.go_to(int(self.streams.world.random() * 2**31), [])
            self.now["state"] = self.world.bin_of(self.simulator.observation)
