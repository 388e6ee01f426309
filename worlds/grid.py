"""A gridworld: terrain, rewards and names."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from .errors import InputError, shown
from .senses import Pixels, Senses
from .settings import GAMMA, MAX_REWARD, MAX_STEPS, Setting, reward_setting
from .table import Flags, Floats, OutcomeTable
from .terrain import DIRECTIONS, MAX_SIDE, NOWHERE, THE_START, Terrain
from .world import World

SLIP = Setting(
    name="slip",
    label="slip",
    help="The chance that a move veers sideways, split evenly between left and right.",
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
MOVES = Setting(
    name="moves",
    label="moves",
    help="Four moves, or a king's eight.",
    choices=("4", "8"),
    default="4",
    live=False,
    folded=True,
)
PAID_ON = Setting(
    name="paid_on",
    label="cells pay on",
    help="When a cell pays and teleports. On leaving, an end has one action, which exits.",
    choices=("entering", "leaving"),
    default="entering",
    live=False,
    folded=True,
)
CELL_REWARD = reward_setting(
    "reward.STATE", "cell reward", "What that cell pays, in place of the step reward."
)
WIND = Setting(
    name="wind.COLUMN",
    label="wind",
    help="How many cells upward a move from that column is blown.",
    low=-9,
    high=9,
    default=0,
    whole=True,
)
TELEPORT = Setting(
    name="teleport.STATE",
    label="teleport",
    help="Where that cell sends the agent.",
    text="a cell, or start",
)
GRID_SETTINGS = (GAMMA, SLIP, STEP_REWARD, BUMP_REWARD, MAX_STEPS, MOVES, PAID_ON)

Brush = Literal["wall", "goal", "pit", "start", "floor"]


class Change(NamedTuple):
    """Painting that a world does to itself, once so many steps are done."""

    step: int
    states: tuple[int, ...]
    brush: Brush


@dataclass(frozen=True, eq=False, kw_only=True)
class Grid(World):
    terrain: Terrain
    cell_rewards: Floats
    """By state; NaN where a cell has no reward of its own."""
    labels: NDArray[np.object_]
    """By state; a word to draw on the cell, or an empty string."""
    step_reward: float = 0.0
    bump_reward: float | None = None
    names: tuple[str, ...] = ()
    """By state; empty where states go by row and column."""
    changes: tuple[Change, ...] = ()
    """In order of step."""

    settings = (*GRID_SETTINGS, CELL_REWARD, WIND, TELEPORT)

    @property
    def n_states(self) -> int:
        return len(self.cell_rewards)

    @property
    def action_names(self) -> tuple[str, ...]:
        return DIRECTIONS[: self.terrain.moves] + ("exit",) * self.terrain.on_leaving

    @property
    def open(self) -> Flags:
        return self.terrain.open

    def states(self) -> Sequence[int]:
        return np.flatnonzero(~self.terrain.wall).tolist()

    def state_name(self, state: int) -> str:
        if self.names:
            return self.names[state]
        return f"{state // self.terrain.width},{state % self.terrain.width}"

    def find_state(self, name: str) -> int:
        return find_state(name, self.names, self.terrain.height, self.terrain.width)

    def check_open(self, state: int) -> None:
        self.check_states([state])
        if not self.terrain.open[state]:
            why = "sends the agent elsewhere"
            if self.terrain.wall[state] or self.terrain.end[state]:
                why = "is a wall" if self.terrain.wall[state] else "ends the episode"
            raise InputError(f"the agent cannot stand on cell {self.state_name(state)}: it {why}")

    def unchanging(self) -> Self:
        return replace(self, changes=()) if self.changes else self

    def bare(self) -> Self:
        return self._with_terrain()

    def painted(self, states: Sequence[int], brush: Brush) -> Self:
        """The world with these cells replaced. Painting the start moves it."""
        self.check_states(states)
        start = self.terrain.start
        if brush != "floor":
            start = _put(start & (brush != "start"), states, brush == "start")
        sign = {"goal": 1, "pit": -1}.get(brush)
        return replace(
            self._with_terrain(
                wall=_put(self.terrain.wall, states, brush == "wall"),
                end=_put(self.terrain.end, states, brush in ("goal", "pit")),
                sends_to=_put(self.terrain.sends_to, states, NOWHERE),
                start=start,
            ),
            cell_rewards=_put(self.cell_rewards, states, sign and self._prize(sign)),
            labels=_put(self.labels, states, brush if sign else ""),
        )

    def resized(self, height: int, width: int) -> Self:
        """The world cut or padded with floor, at its bottom and its right. Names are dropped."""
        if not (1 <= height <= MAX_SIDE and 1 <= width <= MAX_SIDE):
            raise InputError(f"a map has from 1 to {MAX_SIDE} rows and columns")
        old = self.terrain
        row, column = np.divmod(np.arange(self.n_states), old.width)
        kept = (row < height) & (column < width)
        moved_to = np.where(kept, row * width + column, NOWHERE).astype(np.int32)

        def carry(by_state: NDArray, floor: object) -> NDArray:
            carried = np.full(height * width, floor, by_state.dtype)
            carried[moved_to[kept]] = by_state[kept]
            return carried

        if not old.start[kept].any():
            raise InputError("that would cut off the start; paint it somewhere else first")
        targets = np.where(old.sends_to >= 0, moved_to[old.sends_to.clip(0)], old.sends_to)
        flags = {name: carry(getattr(old, name), False) for name in ("wall", "end", "start")}
        terrain = replace(
            old,
            height=height,
            width=width,
            sends_to=carry(targets, NOWHERE),
            wind=old.wind and (*old.wind, *[0] * width)[:width],
            **flags,
        )
        changes = (
            change._replace(states=tuple(int(moved_to[s]) for s in change.states if kept[s]))
            for change in self.changes
        )
        return replace(
            self,
            terrain=terrain,
            cell_rewards=carry(self.cell_rewards, np.nan),
            labels=carry(self.labels, ""),
            names=(),
            changes=tuple(change for change in changes if change.states),
        )

    def _shape(self) -> object:
        return self.terrain.height, self.terrain.width

    def _compile(self) -> OutcomeTable:
        plain, bump = np.isnan(self.cell_rewards), self.values["bump_reward"]
        bumps = np.where(plain, bump, self.cell_rewards) if self.terrain.on_leaving else [bump]
        cells = np.where(plain, self.step_reward, self.cell_rewards)
        return self.terrain.table._replace(rewards=np.concatenate([cells, [0.0], bumps]))

    def _has_ends(self) -> bool:
        return bool(self.terrain.end.any())

    def _senses(self) -> Senses:
        height, width = self.terrain.height, self.terrain.width
        cells = np.arange(self.n_states, dtype=np.int64)[:, None]
        return Senses(
            coordinates=np.hstack(np.divmod(cells, width)).astype(np.float64),
            axes=("row", "column"),
            pixels=Pixels(height, width, cells),
        )

    def _own_values(self) -> dict[str, Any]:
        return {
            "slip": self.terrain.slip,
            "step_reward": self.step_reward,
            "bump_reward": self.step_reward if self.bump_reward is None else self.bump_reward,
            "moves": str(self.terrain.moves),
            "paid_on": "leaving" if self.terrain.on_leaving else "entering",
        }

    def _with(self, name: str, value: Any) -> Self:  # noqa: ANN401
        family, _, member = name.partition(".")
        match family:
            case "slip":
                return replace(self, terrain=self.terrain.with_slip(value))
            case "moves":
                return self._with_terrain(moves=int(value))
            case "paid_on":
                return self._with_terrain(on_leaving=value == "leaving")
            case "wind":
                return self._with_wind(member, value)
            case "teleport":
                return self._with_teleport(self.find_state(member), value)
            case "reward":
                if self.terrain.wall[state := self.find_state(member)]:
                    raise InputError(f"cell {member} is a wall, so it cannot pay a reward")
                return replace(self, cell_rewards=_put(self.cell_rewards, [state], value))
        return replace(self, **{name: value})

    def _with_terrain(self, **changes: object) -> Self:
        return replace(self, terrain=replace(self.terrain, **changes))

    def _with_wind(self, column: str, strength: int) -> Self:
        width = self.terrain.width
        wind = list(self.terrain.wind or [0] * width)
        columns = Setting("the wind's column", "", "", high=width - 1, whole=True)
        wind[columns.check(column)] = strength
        return self._with_terrain(wind=tuple(wind) if any(wind) else ())

    def _with_teleport(self, state: int, to: str | None) -> Self:
        terrain = self.terrain
        if terrain.wall[state] or terrain.end[state] or terrain.start[state]:
            raise InputError(f"cell {self.state_name(state)} is not floor, so it cannot teleport")
        target = NOWHERE if to is None else THE_START if to == "start" else self.find_state(to)
        return self._with_terrain(sends_to=_put(terrain.sends_to, [state], target))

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
    place = re.fullmatch(r"[\s(]*([0-9]{1,9})\s*,\s*([0-9]{1,9})[\s)]*", name)
    if place and int(place[1]) < height and int(place[2]) < width:
        return int(place[1]) * width + int(place[2])
    span = f"{names[0]} to {names[-1]}" if names else f"0,0 to {height - 1},{width - 1}"
    raise InputError(f"this world has no cell {shown(name)}; its cells are {span}")


def _put(array: NDArray, states: Sequence[int], value: object) -> NDArray:
    changed = array.copy()
    changed[list(states)] = value
    return changed
