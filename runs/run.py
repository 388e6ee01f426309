"""A run: a setup, and the edits made to it. Nothing else decides its result."""

import copy
from dataclasses import replace
from typing import NamedTuple, Self

import numpy as np

from ..agents.compiled import interpreted
from ..agents.tabular.history import RETURNS_KEPT, latest, new_history
from ..agents.tabular.loop import Job, begin_episode
from ..agents.tabular.tables import NONE, Settings, new_tables
from ..worlds.errors import unknown
from ..worlds.grid import Grid
from ..worlds.table import Floats
from .edits import Edit, Move, Paint, Place, SetValue
from .learned import Learned
from .setup import Setup, with_live_value

ENDLESS = 2**62


class Made(NamedTuple):
    """An edit, and how many steps were done when it took hold."""

    step: int
    edit: Edit


class Run:
    def __init__(self, setup: Setup) -> None:
        self.first_setup = self.setup = setup
        self.edits: list[Made] = []
        table, method = setup.world.table, setup.method
        size = table.n_pairs if method.learns_q else table.n_states
        self.agent = new_tables(table, size, setup.own["initial_value"])
        self.history = new_history(table)
        self.steps_at_last_move = NONE
        """The step count after the latest action taken by hand."""
        # Separate streams: what the agent draws never shifts what the world draws.
        seeded = np.random.Generator(np.random.SFC64(int(setup.own["seed"])))
        self._agent_rng, self._world_rng = seeded.spawn(2)
        self._begin_episode()

    @property
    def world(self) -> Grid:
        return self.setup.world

    @property
    def now(self) -> np.record:
        return self.history.progress[0]

    @property
    def steps(self) -> int:
        return int(self.now["steps"])

    @property
    def episodes(self) -> int:
        return int(self.now["episodes"])

    def returns(self, count: int = RETURNS_KEPT) -> Floats:
        """The undiscounted returns of the latest episodes."""
        return latest(self.history.returns, self.episodes, count)

    def latest_updates(self) -> np.ndarray:
        """The terms of each update since the latest step began."""
        count = int(self.agent.update_count[0])
        return latest(self.agent.updates, count, count - int(self.now["updates_before"]))

    def learned(self) -> Learned:
        return Learned(self.setup, self.steps, self.agent.values.copy())

    def advance(self, steps: int = ENDLESS, episodes: int = ENDLESS) -> None:
        """Learn for this many more steps or episodes, whichever are done first."""
        self._call(steps, episodes)

    def apply(self, edit: Edit) -> None:
        """Make an edit. One that is refused leaves the run as it was."""
        made = Made(self.steps, edit)
        match edit:
            case SetValue():
                self.setup = with_live_value(self.setup, edit)
            case Paint():
                self._paint(edit)
            case Place():
                self.world.check_open(edit.state)
                self._cut_episode()
                self._begin_episode()
                self.now["state"] = edit.state
            case Move():
                self._call(1, forced_pair=self._pair_named(edit.action))
                self.steps_at_last_move = self.steps
        self.edits.append(made)

    def copy(self) -> Self:
        """An independent run that is, so far, the same as this one."""
        twin = copy.copy(self)
        twin.edits = self.edits.copy()
        twin.agent, twin.history, twin._agent_rng, twin._world_rng = copy.deepcopy(
            (self.agent, self.history, self._agent_rng, self._world_rng)
        )
        return twin

    def _call(
        self, steps: int, episodes: int = ENDLESS, forced_pair: int = NONE, cut: bool = False
    ) -> None:
        table, values = self.world.table, self.setup.values
        settings = Settings(
            alpha=float(values["alpha"]),
            gamma=float(values["gamma"]),
            epsilon=float(self.setup.method.followed_epsilon(values)),
            max_steps=int(values["max_steps"]),
            rewards=table.rewards,
        )
        until = self.steps + min(steps, ENDLESS), self.episodes + min(episodes, ENDLESS)
        job = Job(table, self.agent, settings, self.history, *until, forced_pair, cut)
        self.setup.method.advance(job, self._agent_rng, self._world_rng)

    def _paint(self, edit: Paint) -> None:
        painted = self.world.painted(edit.states, edit.brush)
        covered = not painted.terrain.open[self.now["state"]]
        if covered:
            self._cut_episode()
        self.setup = replace(self.setup, world=painted)
        if covered or (edit.brush == "start" and self.now["episode_steps"] == 0):
            self._begin_episode()

    def _cut_episode(self) -> None:
        if self.now["episode_steps"] > 0:
            self.now["updates_before"] = self.agent.update_count[0]
            self._call(0, cut=True)

    def _begin_episode(self) -> None:
        # Interpreted, so that a run can be shown before its loop has been compiled.
        interpreted(begin_episode)(self.world.table, self.history, self._world_rng)
        self.now["last_length"] = 0

    def _pair_named(self, action: str) -> int:
        table, names = self.world.table, self.world.action_names
        legal = {names[table.action[pair]]: pair for pair in table.pairs(self.now["state"])}
        if action not in legal:
            raise unknown("action", action, legal)
        return legal[action]
