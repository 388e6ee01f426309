"""DQN's training on many games at once: it learns while the emulator takes the next step."""

import time
from typing import TYPE_CHECKING, cast

import psutil

from ...agents.atari.frames import bytes_needed, new_frames
from ...agents.atari.parts import AtariParts, Design
from ...worlds.arcade import Arcade
from ...worlds.atari import Atari
from ...worlds.cores import CORES
from ...worlds.errors import InputError
from ..deep.network_run import agent_class
from ..parallel.environments import Episode
from ..parallel.training import Harvest, Until
from ..setup import Setup
from ..streams import Streams

if TYPE_CHECKING:
    from ...agents.atari.nature import NatureDQN

SHARE_OF_FREE_MEMORY = 0.8


class ReplayTraining:
    def __init__(
        self, setup: Setup, parts: AtariParts, design: Design, streams: Streams, played: int
    ) -> None:
        values, game = setup.values, cast(Atari, setup.world)
        threads = min(CORES, values["games"])  # the learner's core is free once it has learned
        self.agent: NatureDQN = agent_class(setup.method)(parts, design)
        self._arcade = Arcade(game, values["games"], design.size, streams.world, threads)
        self._start_buffer(values["buffer"])
        self.played, self._rng = played, streams.agent

    def play(self, setup: Setup, until: Until, harvest: Harvest) -> None:
        if setup.values["buffer"] != self._capacity:
            self._start_buffer(setup.values["buffer"])
        deadline = time.perf_counter() + until.seconds
        try:
            while self.played < until.played and len(harvest.finished) < until.episodes:
                self._play_once(setup, harvest)
                if time.perf_counter() > deadline:
                    break
        finally:
            self.agent.write_back()

    def _start_buffer(self, capacity: int) -> None:
        _check_memory(capacity, self._arcade.frames.shape[1])
        self._capacity, self.replay = capacity, new_frames(capacity, self._arcade.frames)
        self.agent.parts.lessons.tally["samples"] = 0

    def _play_once(self, setup: Setup, harvest: Harvest) -> None:
        agent, arcade, replay = self.agent, self._arcade, self.replay
        now = setup.values_at(self.played)
        now["payoff"] = cast(Atari, setup.world).payoff
        arcade.send(agent.act(replay, now["epsilon"], self._rng))
        self.played += replay.games
        try:
            agent.learn(replay, self.played, now, self._rng)  # while the emulator is at work
        finally:
            replay.add(arcade.receive())
            harvest.finished.extend((self.played, Episode(*game[1:])) for game in arcade.finished)


def _check_memory(buffer: int, frame_bytes: int) -> None:
    needed, free = bytes_needed(buffer, frame_bytes), psutil.virtual_memory().available
    if needed > SHARE_OF_FREE_MEMORY * free:
        raise InputError(
            f"a buffer of {buffer:,} frames needs {needed / 1e9:.1f} GB, "
            f"and {free / 1e9:.1f} GB of memory is free; set a smaller buffer"
        )
