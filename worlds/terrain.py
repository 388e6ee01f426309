"""How an agent moves on a grid, compiled to an outcome table."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from .errors import InputError
from .table import Flags, OutcomeTable, firsts

DIRECTIONS = ("N", "E", "S", "W", "NE", "SE", "SW", "NW")
OFFSETS = np.array([(-1, 0), (0, 1), (1, 0), (0, -1), (-1, 1), (1, 1), (1, -1), (-1, -1)])
MAX_SIDE = 500

NOWHERE = -1
THE_START = -2


@dataclass(frozen=True, eq=False)
class Terrain:
    """Everything about a grid but its rewards. Arrays are by state: `row × width + column`."""

    height: int
    width: int
    wall: Flags
    end: Flags
    start: Flags
    sends_to: NDArray[np.int32]
    """Where a cell puts the agent: a state, `THE_START` or, mostly, `NOWHERE`."""
    slip: float = 0.0
    moves: int = 4
    wind: tuple[int, ...] = ()
    """By column, the cells that a move from there is blown upward; empty for none."""
    on_leaving: bool = False
    """Whether a cell acts when it is left. An end then has one action, which exits."""

    def __post_init__(self) -> None:
        starts = np.count_nonzero(self.start)
        if starts == 0:
            raise InputError("the world needs a start: paint another before covering this one")
        if starts > 1 and (self.sends_to == THE_START).any():
            raise InputError(f"a cell sends the agent to the start, but there are {starts} starts")
        if not self.open[self.sends_to[self.sends_to >= 0]].all():
            raise InputError("a cell sends the agent to a wall, an end or another such cell")

    @cached_property
    def open(self) -> Flags:
        """The cells on which an agent can stand."""
        return ~self.wall & (self.on_leaving | (~self.end & (self.sends_to == NOWHERE)))

    @cached_property
    def table(self) -> OutcomeTable:
        """The outcomes. Their rewards are indexed by cell, then nothing, then the bumps."""
        size = self.height * self.width
        nothing, bump = size, size + 1
        playable = ~self.wall & (self.on_leaving | ~self.end)
        starts = np.flatnonzero(self.start)
        target = np.where(self.sends_to == THE_START, starts[0], self.sends_to)

        # What a move in each direction does, by state and direction.
        here = np.arange(size)[:, None]
        entered, bumped = self._travel()
        entered = np.where((self.wall | self.end)[:, None], here, entered)
        if self.on_leaving:
            sent = (target != NOWHERE)[:, None]
            entered = next_state = np.where(sent, target[:, None], entered)
            ends = np.broadcast_to((self.wall | self.end)[:, None], entered.shape)
            reward_index = np.where(bumped & ~sent & ~ends, bump + here, here)
        else:
            sent = (entered != here) & (target[entered] != NOWHERE)
            next_state = np.where(sent, target[entered], entered)
            ends = ~playable[next_state]
            reward_index = np.where(bumped, bump, entered)
        reward_index = np.where(playable[:, None], reward_index, nothing)

        # The directions that each action can take: as meant, or a quarter turn left or right.
        turns, chances = self._veering()
        actions = np.arange(self.moves, dtype=np.uint32)[:, None]
        directions = (actions // 4 * 4 + (actions + turns) % 4).ravel()
        pairs = size * self.moves

        def by_outcome(by_direction: NDArray, dtype: type = np.uint32) -> NDArray:
            return by_direction.astype(dtype).take(directions, axis=1).ravel()

        ahead = by_outcome(next_state)
        table = OutcomeTable(
            first_pair=np.arange(size + 1, dtype=np.uint32) * self.moves,
            playable=playable,
            action=np.tile(actions.ravel(), size),
            first_outcome=np.arange(pairs + 1, dtype=np.uint32) * len(turns),
            probability=np.tile(chances, pairs),
            cumulative=chances.cumsum(),
            next_state=ahead,
            ends=by_outcome(ends, np.bool_),
            entered=ahead if np.array_equal(entered, next_state) else by_outcome(entered),
            moved=np.tile(directions.astype(np.uint32), size),
            reward_index=by_outcome(reward_index),
            rewards=np.zeros(0),
            noise=np.zeros(0),
            whole_noise=False,
            starts=starts.astype(np.uint32),
            start_cumulative=np.arange(1, len(starts) + 1) / len(starts),
        )
        return self._with_exits(table) if self.on_leaving and self.end.any() else table

    def with_slip(self, slip: float) -> Terrain:
        """Where only the chances change, the new table shares all else with this one's."""
        terrain = replace(self, slip=slip)
        (turns, chances), table = terrain._veering(), vars(self).get("table")
        if table and not self.on_leaving and np.array_equal(turns, self._veering()[0]):
            vars(terrain)["table"] = table._replace(
                probability=np.tile(chances, table.n_pairs),
                cumulative=chances.cumsum(),
            )
        return terrain

    def _veering(self) -> tuple[NDArray, NDArray]:
        """The quarter turns that a move can make, and the chance of each."""
        chances = np.array([1 - self.slip, self.slip / 2, self.slip / 2])
        return np.array([0, -1, 1])[chances > 0], chances[chances > 0]

    def _travel(self) -> tuple[NDArray, Flags]:
        """By state and direction: the cell in which a move stops, and whether it was a bump."""
        free = np.pad(~self.wall.reshape(self.height, self.width), 1)
        here = np.arange(self.height * self.width, dtype=np.int32)[:, None]
        row, column = np.divmod(here, self.width)
        wind = np.array(self.wind or [0] * self.width)[column]
        down, across = OFFSETS[: self.moves, 0] - wind, OFFSETS[: self.moves, 1]
        sign = np.sign(down)

        def can_go(rows: NDArray | int, columns: NDArray | int) -> Flags:
            return free[row + 1 + rows, column + 1 + columns]

        # The first cell is taken aslant. In a wind, a blocked move slides along what blocks it.
        aslant = can_go(sign, across)
        sideways = ~aslant & (wind != 0) & (across != 0) & can_go(0, across)
        upright = ~aslant & ~sideways & (wind != 0) & can_go(sign, 0)
        row, column = row + sign * (aslant | upright), column + across * (aslant | sideways)
        for done in range(1, np.abs(down).max()):
            row = row + sign * ((np.abs(down) > done) & can_go(sign, 0))
        entered = row * self.width + column
        return entered, (entered == here) & ((down != 0) | (across != 0))

    def _with_exits(self, table: OutcomeTable) -> OutcomeTable:
        """Cut each end's actions down to one, which has one outcome."""
        turns = int(table.first_outcome[1])
        exits = table.spread(self.end)
        pairs = ~exits | (table.action == 0)
        counts = np.where(exits, pairs, turns)
        kept = (np.arange(turns) < counts[:, None]).ravel()
        sure = np.repeat(exits, turns)
        return table._replace(
            first_pair=firsts(table.row_sum(pairs)),
            action=np.where(exits, np.uint32(self.moves), table.action)[pairs],
            first_outcome=firsts(counts[pairs]),
            probability=np.where(sure, 1.0, table.probability)[kept],
            cumulative=np.where(sure, 1.0, np.tile(table.cumulative, table.n_pairs))[kept],
            **{
                name: getattr(table, name)[kept]
                for name in ("next_state", "ends", "entered", "moved", "reward_index")
            },
        )
