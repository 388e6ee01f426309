"""A gridworld: terrain, rewards and names. Every edit returns a new one."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, Self

import numpy as np
from numpy.typing import NDArray

from .errors import InputError, shown
from .settings import GAMMA, MAX_REWARD, MAX_STEPS, Setting, reward_setting
from .table import Floats, OutcomeTable
from .terrain import ACTIONS, NOWHERE, Terrain

SLIP = Setting(
    name="slip",
    label="slip",
    help="The chance that a move veers sideways, split evenly between left and right.",
    low=0,
    high=1,
    default=0.0,
)
STEP_REWARD = reward_setting(
    "step_reward", "step reward", "Paid for any move that no other reward covers.", 0.0
)
BUMP_REWARD = reward_setting(
    "bump_reward",
    "bump reward",
    "Paid for a move into a wall or off the edge; by default, the step reward.",
)
CELL_REWARD = reward_setting(
    "reward.STATE", "cell reward", "Paid on entering that cell, in place of the step reward."
)
GRID_SETTINGS = (GAMMA, SLIP, STEP_REWARD, BUMP_REWARD, MAX_STEPS)

Brush = Literal["wall", "goal", "pit", "start", "floor"]


@dataclass(frozen=True, eq=False)
class Grid:
    name: str
    terrain: Terrain
    cell_rewards: Floats
    """By state; NaN where a cell has no reward of its own."""
    labels: NDArray[np.object_]
    """By state; a word to draw on the cell, or an empty string."""
    gamma: float
    step_reward: float
    bump_reward: float | None = None
    max_steps: int | None = None
    names: tuple[str, ...] = ()
    """By state; empty where states go by row and column."""
    teaches: str = ""
    source: str = ""
    suggested: Mapping[str, float] = field(default_factory=dict)
    """The α and ε that make this world's point."""

    action_names = ACTIONS

    @cached_property
    def table(self) -> OutcomeTable:
        entering = np.where(np.isnan(self.cell_rewards), self.step_reward, self.cell_rewards)
        rewards = np.append(entering, [self.values["bump_reward"], 0.0])
        return self.terrain.table._replace(rewards=rewards)

    @cached_property
    def values(self) -> dict[str, float]:
        """What each setting comes to."""
        return {
            "gamma": self.gamma,
            "slip": self.terrain.slip,
            "step_reward": self.step_reward,
            "bump_reward": self.step_reward if self.bump_reward is None else self.bump_reward,
            "max_steps": self.max_steps or 100 * len(self.cell_rewards),
        }

    def drop_table(self) -> None:
        """Free the table's memory. It is made again if it is needed."""
        for holder in self, self.terrain:
            vars(holder).pop("table", None)

    def states(self) -> list[int]:
        """Every state that users know of: all but the walls."""
        return np.flatnonzero(~self.terrain.wall).tolist()

    def state_name(self, state: int) -> str:
        if self.names:
            return self.names[state]
        return f"{state // self.terrain.width},{state % self.terrain.width}"

    def find_state(self, name: str) -> int:
        return find_state(name, self.names, self.terrain.height, self.terrain.width)

    def check_states(self, states: Sequence[int]) -> None:
        for state in states:
            if not 0 <= state < len(self.cell_rewards):
                raise InputError(f"this world has no cell number {state}")

    def check_open(self, state: int) -> None:
        """Refuse a cell on which an agent cannot stand."""
        self.check_states([state])
        if not self.terrain.open[state]:
            why = "sends the agent elsewhere"
            if self.terrain.wall[state] or self.terrain.end[state]:
                why = "is a wall" if self.terrain.wall[state] else "ends the episode"
            raise InputError(f"the agent cannot stand on cell {self.state_name(state)}: it {why}")

    def with_setting(self, name: str, value: float | None) -> Self:
        """The world with one of `GRID_SETTINGS` changed to a checked value."""
        if name == "slip":
            return replace(self, terrain=replace(self.terrain, slip=value or 0.0))
        return replace(self, **{name: value})

    def with_cell_reward(self, state: int, reward: float | None) -> Self:
        """The world with one cell's reward changed; None goes back to the step reward."""
        if self.terrain.wall[state]:
            raise InputError(f"cell {self.state_name(state)} is a wall, so it cannot pay a reward")
        return replace(self, cell_rewards=_put(self.cell_rewards, [state], reward))

    def painted(self, states: Sequence[int], brush: Brush) -> Self:
        """The world with these cells replaced. Painting the start moves it."""
        self.check_states(states)
        start = self.terrain.start
        if brush != "floor":
            start = _put(start & (brush != "start"), states, brush == "start")
        terrain = replace(
            self.terrain,
            wall=_put(self.terrain.wall, states, brush == "wall"),
            end=_put(self.terrain.end, states, brush in ("goal", "pit")),
            sends_to=_put(self.terrain.sends_to, states, NOWHERE),
            start=start,
        )
        sign = {"goal": 1, "pit": -1}.get(brush)
        return replace(
            self,
            terrain=terrain,
            cell_rewards=_put(self.cell_rewards, states, sign and self._prize(sign)),
            labels=_put(self.labels, states, brush if sign else ""),
        )

    def _prize(self, sign: int) -> float:
        """What a painted goal or pit pays: as much as the world's others, or ten steps' worth."""
        largest = float(np.nanmax(sign * self.cell_rewards, initial=0))
        if largest <= max(0, sign * self.step_reward):
            largest = min(max(1, 10 * abs(self.step_reward)), MAX_REWARD)
        return sign * largest


def find_state(name: str, names: Sequence[str], height: int, width: int) -> int:
    """The state that has this name, or this `row,column`."""
    if name in names:
        return names.index(name)
    place = re.fullmatch(r"\s*([0-9]{1,9})\s*,\s*([0-9]{1,9})\s*", name)
    if place and int(place[1]) < height and int(place[2]) < width:
        return int(place[1]) * width + int(place[2])
    span = f"{names[0]} to {names[-1]}" if names else f"0,0 to {height - 1},{width - 1}"
    raise InputError(f"this world has no cell {shown(name)}; its cells are {span}")


def _put(array: NDArray, states: Sequence[int], value: object) -> NDArray:
    changed = array.copy()
    changed[list(states)] = value
    return changed
