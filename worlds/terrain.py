"""How an agent moves on a grid, compiled to an outcome table."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from .errors import InputError
from .table import Flags, OutcomeTable

ACTIONS = ("N", "E", "S", "W")
OFFSETS = np.array([(-1, 0), (0, 1), (1, 0), (0, -1)])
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
    """Where entering a cell puts the agent: a state, `THE_START` or, mostly, `NOWHERE`."""
    slip: float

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
        return ~self.wall & ~self.end & (self.sends_to == NOWHERE)

    @cached_property
    def table(self) -> OutcomeTable:
        """The outcomes. Their rewards are indexed by cell entered, then a bump, then nothing."""
        size = self.height * self.width
        bump, nothing = size, size + 1
        playable = ~self.wall & ~self.end
        starts = np.flatnonzero(self.start)

        # What a move in each direction does, by state and direction.
        here = np.arange(size)[:, None]
        row = here // self.width + OFFSETS[:, 0]
        column = here % self.width + OFFSETS[:, 1]
        inside = (row >= 0) & (row < self.height) & (column >= 0) & (column < self.width)
        ahead = np.where(inside, row * self.width + column, here)
        moves = inside & ~self.wall[ahead] & playable[:, None]
        entered = np.where(moves, ahead, here)
        sent = np.where(self.sends_to == THE_START, starts[0], self.sends_to)[entered]
        next_state = np.where(moves & (sent != NOWHERE), sent, entered)
        reward_index = np.where(moves, entered, np.where(playable[:, None], bump, nothing))

        # The directions that each action can take: as meant, or veering left or right.
        chances = np.array([1 - self.slip, self.slip / 2, self.slip / 2])
        turns, chances = np.array([0, -1, 1])[chances > 0], chances[chances > 0]
        actions = np.arange(len(ACTIONS), dtype=np.uint32)
        directions = ((actions[:, None] + turns) % len(ACTIONS)).ravel()
        pairs = size * len(ACTIONS)

        def by_outcome(by_direction: NDArray, dtype: type = np.uint32) -> NDArray:
            return by_direction.astype(dtype).take(directions, axis=1).ravel()

        return OutcomeTable(
            first_pair=np.arange(size + 1, dtype=np.uint32) * len(ACTIONS),
            playable=playable,
            action=np.tile(actions, size),
            first_outcome=np.arange(pairs + 1, dtype=np.uint32) * len(turns),
            probability=np.tile(chances, pairs),
            cumulative=np.tile(chances.cumsum(), pairs),
            next_state=by_outcome(next_state),
            ends=by_outcome(~playable[next_state], np.bool_),
            entered=by_outcome(entered),
            moved=np.tile(directions.astype(np.uint32), size),
            reward_index=by_outcome(reward_index),
            rewards=np.zeros(size + 2),
            starts=starts.astype(np.uint32),
        )
