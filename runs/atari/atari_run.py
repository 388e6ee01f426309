"""A run on many games at once. Its state is what it has learned, without its games or buffer."""

from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, cast

import numpy as np

from ...agents.atari.additions import compile_kernels
from ...agents.atari.frames import STACK, Frames
from ...agents.atari.parts import AtariParts, design_of, new_atari_parts
from ...agents.method import Parallel
from ...agents.parallel.parts import Seats, Team, new_seats
from ...agents.tabular.history import new_history, record_game
from ...agents.tabular.tables import NONE
from ...worlds.arcade import usual_frame
from ...worlds.atari import Atari
from ...worlds.errors import InputError
from ..deep.network_run import torch_module
from ..learner_run import UNWATCHED, LearnerRun
from ..parallel.parallel_run import training_of
from ..parallel.timing import new_clock, play_on
from ..parallel.training import Training
from ..run import Stretch, arrays_in
from ..setup import Setup
from .replay_training import ReplayTraining

if TYPE_CHECKING:
    from ...agents.atari.player import Player


class AtariRun(LearnerRun):
    costly = True

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.design = design = design_of(self.game, setup.method, setup.values)
        self.network, self.clock = new_atari_parts(design, self.streams.agent), new_clock()
        self.training: Training | None = None
        self.seats: Seats | None = None
        if isinstance(setup.method, Parallel):
            stack = np.zeros((STACK, design.frame_bytes), np.uint8)
            self.seats = new_seats(setup.values, stack, design.actions, design.frame_bytes)
            self.seats.records["staleness"] = design.averages  # fast PAAC plays one update behind

    @property
    def game(self) -> Atari:
        return cast(Atari, self.world)

    @property
    def replay(self) -> Frames | None:
        return self.training.replay if isinstance(self.training, ReplayTraining) else None

    def arrays(self) -> dict[str, np.ndarray]:
        own = *arrays_in(self.network, "network."), *arrays_in(self.clock, "clock.")
        return super().arrays() | dict(own)

    def used(self, name: str) -> int | None:
        return self.episodes if name == "clock.finishes" else super().used(name)

    def thinking(self) -> AbstractContextManager[None]:
        """Brings in torch."""
        return torch_module("deep.network").small_steps(len(self.network.steady))

    def player(self, parts: AtariParts | None = None) -> Player:
        return torch_module("atari.player").Player(parts or self.network, self.design)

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
        with self.thinking():
            self.training = self.training or self._start_games()
            play_on(self, self.clock, self.training, steps, episodes, watch.seconds)

    def _start_games(self) -> Training:
        setup, parts, design, streams = self.setup, self.network, self.design, self.streams
        compile_kernels()
        record_game(new_history(self.world.table), 0.0, 0, True)
        if design.sees_motion and not self.steps:
            parts.background[:] = usual_frame(self.game, design.size, streams.world)
        if self.seats is None:
            return ReplayTraining(setup, parts, design, streams, self.steps)
        self.seats.records["steps"] = -(-self.steps // len(self.seats.records))
        team = Team(parts.weights, parts.steady, np.ones(1), self.seats)
        return training_of(setup, team, parts.background, streams)
