"""Many copies of one world. All that a table's or a simulator's copy needs is in its seat."""

from abc import ABC, abstractmethod
from typing import NamedTuple, cast

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from ...agents.atari.frames import STACK, edited_reward
from ...agents.compiled import interpreted
from ...agents.parallel.loop import Outcomes
from ...agents.parallel.parts import Seats
from ...agents.tabular.sampling import sample_noise, sample_outcome, sample_start
from ...worlds.arcade import Arcade
from ...worlds.atari import Atari
from ...worlds.emulator import Size
from ...worlds.simulated import Simulated
from ...worlds.simulator import Simulator
from ...worlds.table import Floats
from ...worlds.world import World
from ..learner_run import LAP


class Episode(NamedTuple):
    """One that is over."""

    score: float
    steps: int
    ended: bool


class Copies(ABC):
    def __init__(self, world: World, seats: Seats, rng: Generator) -> None:
        self.world, self.rng = world, rng
        self.finished: list[Episode] = []
        self.visited: list[int] = []
        """The pairs that were taken. Whoever reads these two lists empties them."""
        self._seats, self._records = seats, seats.records
        self._actions: list[int] = []

    def catch_up(self, world: World) -> None:
        """With the world as it has been edited, and with the seats."""
        self.world = world

    def rewards(self, steps: NDArray[np.void]) -> Floats:
        return self.world.table.rewards[steps["paid"]] + steps["gain"]

    @abstractmethod
    def observe(self) -> NDArray: ...

    def send(self, actions: NDArray[np.int64]) -> None:
        self._actions = actions.tolist()

    @abstractmethod
    def receive(self) -> Outcomes: ...

    def _score(self, seat: np.void, points: float, ended: bool, cut: bool = False) -> bool:
        """Count a step. Returns whether its episode is over."""
        seat["score"] += points
        seat["episode_steps"] += 1
        if not (ended or cut):
            return False
        self.finished.append(Episode(float(seat["score"]), int(seat["episode_steps"]), ended))
        seat["episodes"] += 1
        seat["last_score"], seat["score"], seat["episode_steps"] = seat["score"], 0, 0
        return True


def begin_episode(world: World, seat: np.void, rng: Generator) -> None:
    seat["score"] = seat["episode_steps"] = 0
    if isinstance(world, Simulated):
        seat["seed"] = int(rng.random() * 2**31)
    else:
        seat["state"] = interpreted(sample_start)(world.table, rng)


class Tables(Copies):
    def observe(self) -> NDArray:
        return self._records["state"].copy()

    def receive(self) -> Outcomes:
        rows = map(self._step_one, self._records, self._actions, strict=True)
        return Outcomes._make(map(np.array, zip(*rows, strict=True)))

    def _step_one(self, seat: np.void, action: int) -> tuple[int, float, bool, bool, int]:
        world, table = self.world, self.world.table
        pairs = table.pairs(seat["state"])
        pair = pairs[table.action[pairs.start : pairs.stop].tolist().index(action)]
        outcome = interpreted(sample_outcome)(table, pair, self.rng)
        paid, ends, ahead = (
            table.reward_index[outcome],
            table.ends[outcome],
            table.next_state[outcome],
        )
        noise = interpreted(sample_noise)(table, paid, self.rng)
        self.visited.append(pair)

        seat["state"], points = ahead, float(table.rewards[paid] + noise)
        limited = seat["episode_steps"] + 1 >= (world.values["max_steps"] or LAP)
        if world.continuing:  # its rewards are counted in laps, and nothing else notices
            self._score(seat, points, limited)
            return paid, noise, False, False, ahead
        if stops := self._score(seat, points, bool(ends), limited):
            begin_episode(world, seat, self.rng)
        return paid, noise, ends, stops, ahead


class Simulators(Copies):
    def __init__(self, world: Simulated, seats: Seats, rng: Generator) -> None:
        super().__init__(world, seats, rng)
        self._simulators = [Simulator(world.id) for _ in seats.records]

    def catch_up(self, world: World) -> None:
        super().catch_up(world)
        for n, simulator in enumerate(self._simulators):
            simulator.go_to(*self._seats.episode(n))

    def observe(self) -> NDArray:
        return np.array([simulator.observation for simulator in self._simulators])

    def receive(self) -> Outcomes:
        rows = map(self._step_one, range(len(self._actions)), self._actions, strict=True)
        return Outcomes._make(map(np.array, zip(*rows, strict=True)))

    def _step_one(self, n: int, action: int) -> tuple[int, float, bool, bool, NDArray]:
        world, seat, simulator = self.world, self._records[n], self._simulators[n]
        reward, ended, cut = simulator.step(action)
        taken = self._seats.actions[: seat["episode_steps"] + 1, n]
        taken[-1], ahead = action, simulator.observation
        cut = cut or len(taken) >= world.values["max_steps"]
        if stops := self._score(seat, reward + world.table.rewards[int(ended)], ended, cut):
            taken[:] = 0  # a snapshot would keep some of them, and a replay others
            begin_episode(world, seat, self.rng)
            simulator.go_to(*self._seats.episode(n))
        return int(ended), reward, ended, stops, ahead


class Games(Copies):
    """Their state is the emulator's, so they begin anew whenever they are made."""

    def __init__(
        self, world: Atari, seats: Seats, rng: Generator, size: Size | None, threads: int
    ) -> None:
        super().__init__(world, seats, rng)
        self._arcade = Arcade(world, len(seats.records), size, rng, threads)
        self._stacks = np.repeat(self._arcade.frames[:, None], STACK, 1)
        seats.records[["score", "episode_steps", "held"]] = 0

    def observe(self) -> NDArray:
        return self._stacks

    def send(self, actions: NDArray[np.int64]) -> None:
        self._arcade.send(actions)

    def receive(self) -> Outcomes:
        played = self._arcade.receive()
        ahead = np.concatenate([played.last_frames[:, None], self._stacks[:, :-1]], 1)
        self._stacks, self._seats.screens[:] = ahead, played.frames
        self._records["score"] += played.gains
        self._records["episode_steps"] += 1
        for game in self._arcade.finished:
            self._records["episode_steps"][game.place] -= 1
            self._score(self._records[game.place], 0, game.ended, True)
            self._stacks = self._stacks.copy()
            self._stacks[game.place] = played.frames[game.place]
        # A lost life ends the return too, as in the papers. The game and its score go on.
        ends = played.ended | played.lost_life
        return Outcomes(played.lost_life, played.gains, ends, ends | played.cut, ahead)

    def rewards(self, steps: NDArray[np.void]) -> Floats:
        payoff, reward = cast(Atari, self.world).payoff, interpreted(edited_reward)
        pairs = zip(steps["gain"].ravel().tolist(), steps["paid"].ravel().tolist(), strict=True)
        return np.array([reward(*each, payoff) for each in pairs]).reshape(steps.shape)
