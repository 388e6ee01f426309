"""A replay buffer for games, which stores each frame once, as bytes, and stacks them on demand."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...worlds.arcade import Played
from ...worlds.atari import Payoff
from ...worlds.emulator import Bytes
from ..compiled import Records, entry_point, kernel
from ..deep.layout import Singles

STACK = 4
SLOT = np.dtype(
    [(name, np.float32) for name in ("gain", "value", "priority")]
    + [(name, np.uint8) for name in ("action", "age")]  # the game's steps so far, up to 3
    + [(name, np.bool_) for name in ("lost_life", "ends", "cut")],
    align=True,
)

Places = NDArray[np.int64]
"""Slots, as `time × games + game`. Time counts on past the ring's end."""


class Frames(NamedTuple):
    """A ring. A slot holds what one game showed at one time, and then what was done about it."""

    frames: Bytes
    slots: Records
    games: int
    clock: NDArray[np.int64]
    """One number: the time of the newest frames, which have no action yet."""

    @property
    def newest(self) -> Places:
        return self.clock[0] * self.games + np.arange(self.games)

    @property
    def size(self) -> int:
        return min(int(self.clock[0]) * self.games, len(self.slots))

    def add(self, played: Played) -> None:
        slots = np.asarray(self.slots)
        now, ahead = (self._row(self.clock[0] + n) for n in (0, 1))
        slots["action"][now], slots["gain"][now] = played.actions, played.gains
        slots["lost_life"][now], slots["cut"][now] = played.lost_life, played.cut
        # A lost life ends the target too, as in the paper. The game and its score go on.
        slots["ends"][now] = played.ended | played.lost_life
        age = np.minimum(slots["age"][now] + 1, STACK - 1)
        slots["age"][ahead] = np.where(played.ended | played.cut, 0, age)
        slots["priority"][ahead] = 0
        self.frames[ahead] = played.frames
        self.clock[0] += 1

    def stacks(self, places: Places) -> Bytes:
        """Places × 4 frames, the newest first. A game's first frame stands in for any before it."""
        ages = np.asarray(self.slots)["age"][places % len(self.slots)]
        back = np.minimum(np.arange(STACK), ages[:, None])
        return self.frames[(places[:, None] - back * self.games) % len(self.slots)]

    def at(self, places: Places) -> NDArray[np.void]:
        return np.asarray(self.slots)[places % len(self.slots)]

    def _row(self, time: int) -> slice:
        first = time * self.games % len(self.slots)
        return slice(first, first + self.games)


def bytes_needed(capacity: int, frame_bytes: int) -> int:
    return capacity * (frame_bytes + SLOT.itemsize)


def new_frames(capacity: int, first: Bytes) -> Frames:
    games, size = first.shape
    capacity = max(capacity // games, 8 * STACK) * games
    frames = np.zeros((capacity, size), np.uint8)
    frames[:games] = first
    return Frames(frames, np.zeros(capacity, SLOT).view(np.recarray), games, np.zeros(1, np.int64))


@kernel
def usable(replay: Frames, steps_after: int) -> tuple[int, int]:
    """The places that still have their stack, and already have so many steps after them."""
    stop = (replay.clock[0] + 1 - steps_after) * replay.games
    oldest = (replay.clock[0] + STACK) * replay.games - len(replay.slots)
    return max(oldest, 0), stop


@kernel
def edited_reward(gain: float, lost_life: bool, payoff: Payoff) -> float:
    gain = min(max(gain, -1.0), 1.0) if payoff.clips else gain
    weight = payoff.gain_weight if gain > 0 else payoff.loss_weight
    return weight * gain - payoff.life_cost * lost_life + payoff.step_bonus


@kernel
def reward_of(slot: Records, payoff: Payoff) -> float:
    """Worked out when it is needed, so that an edit reaches the steps in the buffer too."""
    return edited_reward(slot.gain, slot.lost_life, payoff)


@entry_point
def rewards_of(slots: Records, payoff: Payoff, rewards: NDArray[np.float64]) -> None:
    for n in range(len(slots)):
        rewards[n] = reward_of(slots[n], payoff)


@entry_point
def sample_evenly(replay: Frames, draws: NDArray[np.float64], places: Places) -> None:
    first, stop = usable(replay, 1)
    for n in range(len(places)):
        places[n] = first + int(draws[n] * (stop - first))
        # What followed a cut is the next game's first frame, so there is nothing to bootstrap from.
        while replay.slots[places[n] % len(replay.slots)].cut:
            places[n] = places[n] - 1 if places[n] > first else stop - 1


@entry_point
def scale_frames(stacks: Bytes, inputs: Singles) -> None:
    """The paper's input: each frame, from 0 to 1. The channels come last, which is quicker."""
    for n in range(len(stacks)):
        for pixel in range(stacks.shape[2]):
            for frame in range(STACK):
                inputs[n, pixel, frame] = stacks[n, frame, pixel] * np.float32(1 / 255)
