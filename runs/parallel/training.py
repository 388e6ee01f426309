"""Takes a parallel run's steps in this process: for PAAC and PPO all, or else one worker's."""

import time
from collections.abc import Callable
from typing import Any, NamedTuple, Protocol

from ...agents.atari.parts import design_of
from ...agents.deep.inputs import inputs_of
from ...agents.deep.parts import q_layers
from ...agents.parallel.loop import step_together
from ...agents.parallel.parts import Team
from ...worlds.atari import Atari
from ...worlds.cores import CORES
from ...worlds.emulator import Bytes
from ...worlds.simulated import Simulated
from ..deep.network_run import agent_class, torch_module
from ..setup import Setup
from ..streams import Streams
from .environments import Copies, Episode, Games, Simulators, Tables


class Until(NamedTuple):
    """Training stops at the first of these."""

    played: int
    """The steps of all environments."""
    episodes: int
    """More than have been played so far."""
    seconds: float


class Harvest(NamedTuple):
    finished: list[tuple[int, Episode]]
    """With the step at which each was over."""
    visited: list[int]


class Training(Protocol):
    @property
    def played(self) -> int: ...

    def play(self, setup: Setup, until: Until, harvest: Harvest) -> None:
        """Adds to the harvest, even if it then raises OverflowError."""


def agent_of(setup: Setup, team: Team, background: Bytes) -> Any:  # noqa: ANN401
    if isinstance(setup.world, Atari):
        design = design_of(setup.world, setup.method, setup.values)
        layers, inputs = design.layers, torch_module("atari.inputs").GameInputs(design, background)
    else:
        inputs = inputs_of(setup.world, setup.values)
        layers = q_layers(inputs, setup.values)
    return agent_class(setup.method)(team, layers, inputs, setup.values)


class Together:
    def __init__(
        self,
        setup: Setup,
        team: Team,
        background: Bytes,
        streams: Streams,
        worker: int | None = None,
    ) -> None:
        self.agent, self._rng = agent_of(setup, team, background), streams.agent
        self._steps, self._worker = team.seats.records["steps"], worker
        self.seats = seats = team.seats if worker is None else team.seats.one(worker)
        self.copies: Copies
        if isinstance(world := setup.world, Atari):
            size = design_of(world, setup.method, setup.values).size
            self.copies = Games(world, seats, streams.world, size, min(CORES, len(seats.records)))
        elif isinstance(world, Simulated):
            self.copies = Simulators(world, seats, streams.world)
        else:
            self.copies = Tables(world, seats, streams.world)

    @property
    def played(self) -> int:
        return sum(self._steps.tolist())

    def play(
        self,
        setup: Setup,
        until: Until,
        harvest: Harvest,
        goes_on: Callable[[], bool] = lambda: True,
    ) -> None:
        """`goes_on` is asked after every step."""
        try:
            self._play(setup, until, harvest, goes_on)
        finally:
            self.agent.write_back()

    def _play(
        self, setup: Setup, until: Until, harvest: Harvest, goes_on: Callable[[], bool]
    ) -> None:
        copies, deadline = self.copies, time.perf_counter() + until.seconds
        copies.catch_up(setup.world)
        while (played := self.played) < until.played and len(harvest.finished) < until.episodes:
            now = setup.values_at(played)
            now["worker"] = self._worker
            try:
                step_together(self.agent, copies, self.seats, now, self._rng)
            finally:
                harvest.finished.extend((self.played, episode) for episode in copies.finished)
                harvest.visited.extend(copies.visited)
                copies.finished, copies.visited = [], []
            if not goes_on() or time.perf_counter() > deadline:
                break
