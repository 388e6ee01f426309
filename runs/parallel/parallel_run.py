"""A run of a parallel method on a table or a simulation. Its first seat is the one on the map."""

from typing import Any, cast

import numpy as np

from ...agents.method import Parallel
from ...agents.parallel.parts import Seats, Team
from ...agents.tabular.tables import NONE
from ...worlds.emulator import Bytes
from ...worlds.errors import InputError
from ...worlds.simulated import Simulated
from ..deep.network_run import NetworkRun
from ..edits import Edit, Move, Place
from ..learner_run import UNWATCHED
from ..run import Stretch, arrays_in
from ..setup import Setup
from ..streams import Streams
from .crew import Apart
from .environments import begin_episode
from .timing import new_clock, play_on
from .training import Together, Training, agent_of

NO_BACKGROUND = np.zeros(0, np.uint8)


def training_of(setup: Setup, team: Team, background: Bytes, streams: Streams) -> Training:
    if cast(Parallel, setup.method).asynchronous:
        return Apart(team, background)
    return Together(setup, team, background, streams)


class ParallelRun(NetworkRun):
    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.team, self.clock = cast(Team, self.network), new_clock()
        self._training: Training | None = None

    @property
    def seats(self) -> Seats:
        return self.team.seats

    @property
    def stride(self) -> int:
        return len(self.seats.records)

    def begin(self) -> None:
        for seat in self.seats.records:
            begin_episode(self.world, seat, self.streams.world)
        self._follow_first_seat()
        self._make_changes()

    def arrays(self) -> dict[str, np.ndarray]:
        return super().arrays() | dict(arrays_in(self.clock, "clock."))

    def used(self, name: str) -> int | None:
        if name == "network.seats.actions":
            return self.seats.longest_episode
        return self.episodes if name == "clock.finishes" else super().used(name)

    def check(self, edit: Edit) -> None:
        super().check(edit)
        if isinstance(edit, Move | Place):
            name = self.setup.method.name
            raise InputError(f"{name} plays many episodes at once, so none can be played by hand")

    def _make_agent(self) -> Any:  # noqa: ANN401
        return agent_of(self.setup, self.team, NO_BACKGROUND)

    def _call(
        self,
        steps: int,
        episodes: int,
        forced_pair: int = NONE,
        cut: bool = False,
        watch: Stretch = UNWATCHED,
    ) -> None:
        with self.thinking() as agent:
            self._training = training = self._training or training_of(
                self.setup, self.team, NO_BACKGROUND, self.streams
            )
            try:
                play_on(self, self.clock, training, steps, episodes, watch.seconds)
            finally:
                updates = self.seats.records["updates"]
                self.now["updates"] = updates.sum() if isinstance(training, Apart) else updates[0]
                self._follow_first_seat()
                cast(Any, agent).network.catch_up()
                self._read(agent)

    def _follow_first_seat(self) -> None:
        seat, now = self.seats.records[0], self.now
        now["episode_steps"], now["episode_return"] = seat["episode_steps"], seat["score"]
        if self.simulator and isinstance(self.world, Simulated):
            self.simulator.go_to(*self.seats.episode(0))
        else:
            now["state"] = seat["state"]

    def _go_on_in(self, setup: Setup) -> None:
        super()._go_on_in(setup)
        if not self.simulator:
            records, closed = self.seats.records, ~self.world.open[self.seats.records["state"]]
            for n in np.flatnonzero(closed if self.steps else records["steps"] == 0):
                begin_episode(self.world, records[n], self.streams.world)
                self.seats.steps["stops"][n, records["held"][n] - 1] = True
            self._follow_first_seat()

    def _cut_episode(self) -> None:
        """Only the episodes that an edit has painted over are cut."""

    def _begin_episode(self) -> None:
        """Each seat begins its own."""

    def _forget(self) -> None:
        self.seats.records["held"], self.seats.steps["paid"], self._training = 0, 0, None
