"""Many games of one cartridge, stepped together. A game that is over restarts in the same step."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from .atari import Atari
from .emulator import FRAMES_A_STEP, MOST_NOOPS, Bytes, Console, Size
from .table import Flags, Floats

STEPS_FOR_THE_USUAL = 200


class Played(NamedTuple):
    """One step of each game."""

    actions: NDArray[np.int64]
    gains: Floats
    """The change in the score: never clipped."""
    lost_life: Flags
    ended: Flags
    cut: Flags
    frames: Bytes
    """Where a game is over, this is the next one's first."""
    last_frames: Bytes
    """There, this is its own last; elsewhere it is the same."""


class Game(NamedTuple):
    """One that is over."""

    place: int
    score: float
    steps: int
    ended: bool


class Arcade:
    def __init__(
        self, world: Atari, count: int, size: Size | None, rng: Generator, threads: int = 1
    ) -> None:
        """`size` is that of the frames, or None for the consoles' memory."""
        self._consoles = (
            _Threaded(world, count, size, rng, threads) if size else _InTurn(world, count, rng)
        )
        self._serve = world.actions.index("fire") if "fire" in world.actions else None
        self.frames, self._lives = self._consoles.reset()
        self._scores, self._steps = np.zeros(count), np.zeros(count, np.int64)
        self._actions, self._to_serve = np.zeros(count, np.int64), np.ones(count, np.bool_)
        self.finished: list[Game] = []
        """The games that the last step finished."""

    def send(self, actions: NDArray[np.int64]) -> None:
        """The emulator gets to work on another thread."""
        if self._serve is not None:  # some games wait for Fire at each new life, for ever
            actions = np.where(self._to_serve, self._serve, actions)
        self._actions = actions
        self._consoles.send(actions)

    def receive(self) -> Played:
        self.frames, last_frames, gains, ended, cut, lives = self._consoles.receive()
        over = ended | cut
        lost_life = np.where(over, ended & (self._lives > 0), lives < self._lives)
        self._lives, self._to_serve = lives, lost_life | over
        self._scores += gains
        self._steps += 1
        self.finished = [
            Game(n, float(self._scores[n]), int(self._steps[n]), bool(ended[n]))
            for n in np.flatnonzero(over).tolist()
        ]
        self._scores[over], self._steps[over] = 0, 0
        return Played(
            self._actions, gains, lost_life, ended, cut & ~ended, self.frames, last_frames
        )


def usual_frame(world: Atari, size: Size | None, rng: Generator) -> Bytes:
    """Each pixel's median over a short game of random play."""
    arcade, frames = Arcade(world, 1, size, rng), []
    for draw in rng.random((STEPS_FOR_THE_USUAL, 1)):
        arcade.send((draw * len(world.actions)).astype(np.int64))
        frames.append(arcade.receive().frames[0])
    return np.sort(frames, 0)[len(frames) // 2]


class _Threaded:
    """ale-py's own vector of games, which shrinks the screens in C++."""

    def __init__(self, world: Atari, count: int, size: Size, rng: Generator, threads: int) -> None:
        from ale_py.vector_env import AtariVectorEnv

        self._seed, (rows, columns) = int(rng.random() * 2**30), size
        self._env = AtariVectorEnv(
            world.id,
            count,
            num_threads=threads,
            max_num_frames_per_episode=world.values["max_steps"] * FRAMES_A_STEP,
            repeat_action_probability=world.sticky,
            full_action_space=world.action_set == "all",
            autoreset_mode="SameStep",
            img_height=rows,
            img_width=columns,
            stack_num=1,
            frameskip=FRAMES_A_STEP,
            noop_max=MOST_NOOPS,
            reward_clipping=False,
            use_fire_reset=False,
        )

    def reset(self) -> tuple[Bytes, NDArray]:
        frames, info = self._env.reset(seed=self._seed)
        return frames.reshape(len(frames), -1), info["lives"]

    def send(self, actions: NDArray[np.int64]) -> None:
        self._env.send(actions)

    def receive(self) -> tuple[Bytes, Bytes, Floats, Flags, Flags, NDArray]:
        frames, gains, ended, cut, info = self._env.recv()
        frames = last = frames.reshape(len(frames), -1)
        if "final_obs" in info:
            last = np.where((ended | cut)[:, None], info["final_obs"].reshape(frames.shape), frames)
        return frames, last, gains.astype(np.float64), ended, cut, info["lives"]


class _InTurn:
    """The vector of games cannot read memory, so for that, consoles take turns."""

    def __init__(self, world: Atari, count: int, rng: Generator) -> None:
        self._consoles = [Console(world.id, world.sticky, own) for own in rng.spawn(count)]
        self._world, self._steps, self._actions = world, np.zeros(count, np.int64), list[str]()

    def reset(self) -> tuple[Bytes, NDArray]:
        for console in self._consoles:
            console.reset()
        return self._read()

    def send(self, actions: NDArray[np.int64]) -> None:
        self._actions = [self._world.actions[action] for action in actions]

    def receive(self) -> tuple[Bytes, Bytes, Floats, Flags, Flags, NDArray]:
        playing = zip(self._consoles, self._actions, strict=True)
        gains = np.array([console.run(action, FRAMES_A_STEP) for console, action in playing])
        self._steps += 1
        ended = np.array([console.over for console in self._consoles])
        cut = self._steps >= self._world.values["max_steps"]
        last, _ = self._read()
        for n in np.flatnonzero(ended | cut):
            self._consoles[n].reset()
            self._steps[n] = 0
        frames, lives = self._read()
        return frames, last, gains, ended, cut, lives

    def _read(self) -> tuple[Bytes, NDArray]:
        frames = np.array([console.observe(None) for console in self._consoles])
        return frames, np.array([console.lives for console in self._consoles])
