"""A world with no table of outcomes: a Gymnasium environment with discrete actions."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from .errors import InputError, shown
from .senses import Senses
from .settings import GAMMA, MAX_STEPS, Setting, reward_setting
from .table import Floats, OutcomeTable
from .world import World

BINS = Setting(
    name="bins",
    label="bins an axis",
    help="A table needs states, so each measurement is cut into this many equal ranges.",
    low=2,
    high=20,
    whole=True,
    live=False,
)
STEP_BONUS = reward_setting("step_bonus", "step bonus", "Added to every reward.", 0.0)
END_BONUS = reward_setting("end_bonus", "end bonus", "Added when an episode truly ends.", 0.0)
STEP_LIMIT = replace(
    MAX_STEPS,
    help="An episode is cut after this many steps: by default, as Gymnasium would.",
    high=100_000,  # going back to a moment replays its episode
)
MAP_SIDE = 32


class Axis(NamedTuple):
    name: str
    low: float
    high: float


class Sensors(NamedTuple):
    example: NDArray
    """An observation of zeros: a vector, or channels × rows × columns of bytes."""
    middle: NDArray[np.float32]
    reach: NDArray[np.float32]


@dataclass(frozen=True, eq=False, kw_only=True)
class Simulated(World):
    """Its states are bins of its measurements or, where their ranges are unknown, just one."""

    id: str
    actions: tuple[str, ...]
    sensors: Sensors
    own_limit: int
    axes: tuple[Axis, ...] = ()
    mapped: tuple[int, int] = (0, 0)
    """The axes that run across and up its map."""
    bins: int = 1
    step_bonus: float = 0.0
    end_bonus: float = 0.0

    settings = (GAMMA, BINS, STEP_BONUS, END_BONUS, STEP_LIMIT)

    @property
    def n_states(self) -> int:
        return self.bins ** len(self.axes)

    @property
    def action_names(self) -> tuple[str, ...]:
        return self.actions

    def states(self) -> Sequence[int]:
        return range(self.n_states)

    def state_name(self, state: int) -> str:
        return ",".join(map(str, np.unravel_index(state, self._bins))) or "now"

    def find_state(self, name: str) -> int:
        raise InputError(f"{self.name} is a simulation, so {shown(name)} names no state of it")

    def check_open(self, state: int) -> None:
        raise InputError(f"{self.name} is a simulation, which puts the agent where it likes")

    def shares(self, observations: NDArray) -> Floats:
        """How far along each axis, from 0 to 1."""
        return ((observations - self.sensors.middle) / self.sensors.reach / 2 + 0.5).clip(0, 1)

    def bin_of(self, observation: NDArray) -> int:
        state = 0
        for (_, low, high), value in zip(self.axes, observation, strict=False):
            place = int((float(value) - low) / (high - low) * self.bins)
            state = state * self.bins + min(max(place, 0), self.bins - 1)
        return state

    @cached_property
    def map_observations(self) -> NDArray:
        """Row by row from the top, with the measurements that are not mapped at their middles."""
        example, middle, reach = self.sensors
        if not self.axes:
            return example[None][:0]
        centres = (np.arange(MAP_SIDE) + 0.5) / MAP_SIDE * 2 - 1
        places = np.zeros((MAP_SIDE**2, len(self.axes)), np.float32)
        places[:, self.mapped] = np.dstack(np.meshgrid(centres, -centres)).reshape(-1, 2)
        return middle + places * reach

    @property
    def _bins(self) -> tuple[int, ...]:
        return (self.bins,) * len(self.axes)

    def _senses(self) -> Senses:
        if not self.axes:
            return Senses()
        places = np.indices(self._bins, np.float64).reshape(len(self.axes), -1).T
        return Senses(places, tuple(axis.name for axis in self.axes))

    def _shape(self) -> object:
        return self.id, self.bins

    def _compile(self) -> OutcomeTable:
        """It lists the states and actions alone. A run writes in each outcome as it happens."""
        actions = len(self.actions)
        pairs = np.arange(self.n_states * actions + 1, dtype=np.uint32)
        unknown, sure = np.zeros(len(pairs) - 1, np.uint32), np.ones(len(pairs) - 1)
        return OutcomeTable(
            first_pair=pairs[::actions].copy(),
            playable=np.ones(self.n_states, np.bool_),
            action=pairs[:-1] % actions,
            first_outcome=pairs,
            probability=sure,
            cumulative=sure,
            next_state=unknown,
            ends=unknown != 0,
            entered=unknown,
            moved=unknown,
            reward_index=unknown,
            rewards=self.step_bonus + np.array([0, self.end_bonus]),
            noise=np.zeros(0),
            whole_noise=False,
            starts=np.zeros(1, np.uint32),
            start_cumulative=np.ones(1),
        )

    def _has_ends(self) -> bool:
        return True

    def _own_values(self) -> dict[str, Any]:
        bonuses = {"step_bonus": self.step_bonus, "end_bonus": self.end_bonus}
        return {"bins": self.bins, **bonuses, "max_steps": self.max_steps or self.own_limit}

    def _with(self, name: str, value: Any) -> Self:  # noqa: ANN401
        if name == "bins" and not (self.axes and value):
            raise InputError(f"bins must be {BINS.range}, on CartPole or MountainCar")
        return replace(self, **{name: value})
