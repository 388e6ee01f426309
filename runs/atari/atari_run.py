"""DQN training on many games at once. Its state is what it has learned, without its buffer."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, cast

import numpy as np
import psutil

from ...agents.atari.additions import compile_kernels
from ...agents.atari.frames import Frames, bytes_needed, new_frames
from ...agents.atari.parts import design_of, new_atari_parts
from ...agents.tabular.history import RETURNS_KEPT, record_game
from ...agents.tabular.tables import NONE
from ...worlds.arcade import Arcade
from ...worlds.atari import Atari
from ...worlds.errors import InputError
from ..deep.network_run import DIVERGED, agent_class, torch_module
from ..learner_run import UNWATCHED, LearnerRun
from ..run import Stretch, arrays_in
from ..setup import Setup

if TYPE_CHECKING:
    from ...agents.atari.nature import NatureDQN

SHARE_OF_FREE_MEMORY = 0.8
FINISH = np.dtype([("step", np.int64), ("seconds", np.float64)])


class AtariRun(LearnerRun):
    costly = True

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.design = design_of(self.game, setup.values)
        self.network = new_atari_parts(self.design, self.streams.agent)
        self.finishes = np.zeros(RETURNS_KEPT, FINISH)
        """A ring beside that of the returns: when each game was over."""
        self.training: tuple[Arcade, Frames] | None = None
        self._agent: NatureDQN | None = None
        self._played = 0
        """The games step together, so this can be a few ahead of `steps`."""

    @property
    def game(self) -> Atari:
        return cast(Atari, self.world)

    def _check_memory(self) -> None:
        needed = bytes_needed(self.setup.values["buffer"], self.design.frame_bytes)
        if needed > SHARE_OF_FREE_MEMORY * (free := psutil.virtual_memory().available):
            raise InputError(
                f"a buffer of {self.setup.values['buffer']:,} frames needs {needed / 1e9:.1f} GB, "
                f"and {free / 1e9:.1f} GB of memory is free; set a smaller buffer"
            )

    def arrays(self) -> dict[str, np.ndarray]:
        own = dict(arrays_in(self.network, "network."), finishes=self.finishes)
        return super().arrays() | own

    def used(self, name: str) -> int | None:
        return self.episodes if name == "finishes" else super().used(name)

    @contextmanager
    def thinking(self) -> Iterator["NatureDQN"]:
        """The agent itself, which brings in torch."""
        with torch_module("deep.network").small_steps(len(self.network.steady)):
            agent = self._agent or agent_class(self.setup.method)(self.network, self.design)
            self._agent = agent
            yield agent

    def _call(
        self,
        steps: int,
        episodes: int,
        forced_pair: int = NONE,
        cut: bool = False,
        watch: Stretch = UNWATCHED,
    ) -> None:
        if forced_pair != NONE:
            raise InputError("a game is played by hand in the page, not by a script")
        with self.thinking() as agent:
            arcade, replay = self.training = self.training or self._start_games()
            began = latest = time.perf_counter()
            try:
                while self._played < steps and self.episodes < episodes:
                    self._play_once(agent, arcade, replay)
                    before, latest = latest, time.perf_counter()
                    self.network.seconds[0] += latest - before
                    if latest > began + watch.seconds:
                        break
            finally:
                agent.write_back()
                self.now["steps"] = max(self.steps, min(self._played, steps))

    def _start_games(self) -> tuple[Arcade, Frames]:
        self._check_memory()
        arcade = Arcade(self.game, self.design.games, self.design.side, self.streams.world)
        compile_kernels()
        self._played = self.steps
        return arcade, new_frames(self.setup.values["buffer"], arcade.frames)

    def _play_once(self, agent: "NatureDQN", arcade: Arcade, replay: Frames) -> None:
        now, rng = self.setup.values_at(self._played), self.streams.agent
        now["payoff"] = self.game.payoff
        arcade.send(agent.act(replay, now["epsilon"], rng))
        self._played += replay.games
        try:
            agent.learn(replay, self._played, now, rng)  # while the emulator has the other core
        except OverflowError:
            raise InputError(DIVERGED) from None
        finally:
            replay.add(arcade.receive())
            for game in arcade.finished:
                self.finishes[self.episodes % RETURNS_KEPT] = self._played, self.network.seconds[0]
                record_game(self.history, game.score, game.steps, game.ended)
