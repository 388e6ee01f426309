"""All that parallel learners keep, as NumPy arrays. Each environment has a row: its *seat*."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from ..deep.inputs import Inputs
from ..deep.layout import Singles, Weights, new_weights
from ..deep.parts import q_layers

SEAT = np.dtype(
    [(name, np.int64) for name in ("steps", "updates", "episodes", "restarts")]
    # Its episode: where it is, or a simulator's seed; and how it is going.
    + [(name, np.int64) for name in ("state", "seed", "episode_steps")]
    + [(name, np.float64) for name in ("score", "last_score", "value")]
    + [("exploring", np.float64)]  # its ε, or the entropy of its policy
    + [("held", np.int64)]  # the steps of its rollout so far
    + [("staleness", np.float64)]  # lately: others' updates between its reading and its writing
    # The first step of its last rollout, whose return was reward + discount × ahead.
    + [(name, np.int64) for name in ("taught_state", "taught_action")]
    + [(name, np.float64) for name in ("reward", "discount", "ahead", "old")]
)
STEP = np.dtype(
    [(name, np.int64) for name in ("state", "action", "paid")]
    + [(name, np.float64) for name in ("gain", "value", "worth")]
    + [(name, np.bool_) for name in ("ends", "stops")]
)
"""`paid` and `gain` make the reward when it is needed, so that an edit reaches it. An episode
`stops` at a true end, which also `ends` it, and at a step limit."""


class Seats(NamedTuple):
    records: NDArray[np.void]
    worth: Singles
    """By action, at its latest step: Q, or the policy's chances."""
    steps: NDArray[np.void]
    """The rollouts: seats × steps."""
    observations: NDArray
    next_observations: NDArray
    """What each step led to. Where an episode stops, this is its last, not the next one's first."""
    screens: NDArray[np.uint8]
    """On Atari, the latest frame."""
    actions: NDArray[np.uint16]
    """On a simulator, those of each episode so far: steps × seats."""

    @property
    def longest_episode(self) -> int:
        """Of those under way: so many rows of `actions` matter."""
        return int(self.records["episode_steps"].max())

    def episode(self, seat: int) -> tuple[int, list[int]]:
        """A simulator's seed and actions, which are all its state."""
        record = self.records[seat]
        return int(record["seed"]), self.actions[: record["episode_steps"], seat].tolist()

    def for_show(self) -> Seats:
        unused = {name: getattr(self, name)[:0] for name in ("steps", "observations")}
        return self._replace(**unused, next_observations=self.observations[:0])

    def one(self, seat: int) -> Seats:
        *by_seat, actions = self
        return Seats._make([*(rows[seat : seat + 1] for rows in by_seat), actions[:, seat, None]])


class Team(NamedTuple):
    """What the learners have in common."""

    weights: Weights
    frozen: Singles
    """The value methods' target network or, for PAAC on a game, an average of recent weights."""
    unit: NDArray[np.float64]
    """One number: the reward that an output of 1 stands for."""
    seats: Seats


def seat_count(settings: Mapping[str, Any]) -> int:
    return settings.get("workers") or settings["environments"]


def new_seats(
    settings: Mapping[str, Any], example: NDArray, actions: int, screen: int = 0, longest: int = 0
) -> Seats:
    shape = count, _ = seat_count(settings), settings["n"]
    return Seats(
        np.zeros(count, SEAT),
        np.zeros((count, actions), np.float32),
        np.zeros(shape, STEP),
        *np.zeros((2, *shape, *example.shape), example.dtype),
        screens=np.zeros((count, screen), np.uint8),
        actions=np.zeros((longest, count), np.uint16),
    )


def new_team(inputs: Inputs, settings: Mapping[str, Any], unit: float, rng: Generator) -> Team:
    weights = new_weights(q_layers(inputs, settings), rng, inputs.active)
    seats = new_seats(settings, inputs.example, inputs.actions, longest=inputs.longest_replay)
    return Team(weights, weights.online.copy(), np.array([unit]), seats)
