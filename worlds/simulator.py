"""Steps a Gymnasium environment. Its seed and its episode's actions are all its state."""

import os
import warnings
from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .errors import InputError


class Stepped(NamedTuple):
    reward: float
    ended: bool
    cut: bool


def make_environment(id: str, **options: object) -> Any:  # noqa: ANN401
    """With no step limit, which is the run's to keep."""
    import gymnasium  # slow to import, and seldom needed

    try:
        with warnings.catch_warnings(action="ignore"):
            return gymnasium.make(id, -1, disable_env_checker=True, **options)
    except Exception as error:  # each environment fails in its own way without its extras
        raise InputError(f"Gymnasium cannot make {id}: {' '.join(str(error).split())}") from None


def is_picture(space: Any) -> bool:  # noqa: ANN401
    return space.dtype == np.uint8 and len(space.shape) == 3


class Simulator:
    """It replays the episode only when someone needs it to, so going to another moment is free."""

    def __init__(self, id: str, draws: bool = False) -> None:
        self.seed, self.actions = 0, list[int]()
        self._id, self._options = id, {"render_mode": "rgb_array"} if draws else {}
        if draws:  # SDL is to open no window and no speaker, and leave Ctrl-C alone
            os.environ.update(SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy")
            os.environ.update(SDL_NO_SIGNAL_HANDLERS="1", PYGAME_HIDE_SUPPORT_PROMPT="1")
        self._env: Any = None
        self._done: int | None = None
        """How many of the actions the environment has taken; None if it is in another episode."""
        self._observation = np.zeros(0)

    def go_to(self, seed: int, actions: list[int]) -> None:
        done = self._done
        if done is not None and (seed, actions[:done]) != (self.seed, self.actions[:done]):
            self._done = None
        self.seed, self.actions = seed, actions.copy()

    @property
    def observation(self) -> NDArray:
        self._catch_up()
        return self._observation

    def step(self, action: int) -> Stepped:
        self._catch_up()
        self.actions.append(action)
        return self._take(len(self.actions) - 1)

    def picture(self) -> NDArray[np.uint8] | None:
        """Rows × columns × colours, if the environment can draw itself."""
        try:
            self._catch_up()
            return self._env.render()
        except Exception:  # as above; learning needs no picture
            return None

    def _catch_up(self) -> None:
        self._env = self._env or make_environment(self._id, **self._options)
        if self._done is None:
            self._see(self._env.reset(seed=self.seed)[0])
            self._done = 0
        for place in range(self._done, len(self.actions)):
            self._take(place)

    def _take(self, place: int) -> Stepped:
        env, self._done = self._env, place + 1
        observation, reward, ended, cut, _ = env.step(self.actions[place] + env.action_space.start)
        self._see(observation)
        return Stepped(float(reward), bool(ended), bool(cut))

    def _see(self, observation: Any) -> None:  # noqa: ANN401
        self._observation = self._arrange(observation)

    @cached_property
    def _arrange(self) -> Callable[[Any], NDArray]:
        """Makes of an observation channels × rows × columns, or else a vector."""
        from gymnasium.spaces import flatten

        if is_picture(space := self._env.observation_space):
            return lambda observation: np.moveaxis(observation, 2, 0).copy()
        flat = flatten.dispatch(type(space))
        return lambda observation: np.asarray(flat(space, observation), np.float32)
