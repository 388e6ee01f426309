"""What the fast recipe adds to the paper's DQN. None of it knows anything of a particular game."""

import math

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from ...worlds.atari import Payoff
from ..compiled import entry_point, kernel
from ..stream import Stream
from .frames import (
    STACK,
    Frames,
    Places,
    new_frames,
    reward_of,
    rewards_of,
    sample_evenly,
    scale_frames,
    usable,
)
from .spots import WORD, Links, Spots, convolve, convolve_back, find_spots, link

HORIZON, STEPS_BEFORE_USE = 16, 4
HIGHEST_PRIORITY = 1.25


@kernel
def lambda_return(
    replay: Frames, place: int, payoff: Payoff, gamma: float, lambda_: float
) -> float:
    """G = r + γ (λ G′ + (1 − λ) V′), where each V is the one that is kept in the buffer."""
    slots, games = replay.slots, replay.games
    newest = (replay.clock[0] - 1) * games  # of those that have been played, and so have a V
    total, weight = 0.0, 1.0
    for steps in range(HORIZON):
        slot, ahead = slots[place % len(slots)], slots[(place + games) % len(slots)]
        if slot.cut:  # what follows is another game
            return total + weight * slot.value
        total += weight * reward_of(slot, payoff)
        if slot.ends:
            break
        place += games
        share = 1.0 if steps == HORIZON - 1 or place >= newest else 1 - lambda_
        total += weight * gamma * share * ahead.value
        weight *= gamma * (1 - share)
        if weight == 0:
            break
    return total


@entry_point
def lambda_returns(
    replay: Frames,
    places: Places,
    payoff: Payoff,
    gamma: float,
    lambda_: float,
    returns: NDArray[np.float64],
) -> None:
    for n in range(len(places)):
        returns[n] = lambda_return(replay, places[n], payoff, gamma, lambda_)


@entry_point
def prioritise_newest(replay: Frames, payoff: Payoff, gamma: float, lambda_: float) -> None:
    """Slots that have just become usable get a priority from how far their V seems to be out."""
    _, stop = usable(replay, STEPS_BEFORE_USE)
    for place in range(max(stop - replay.games, 0), stop):
        slot = replay.slots[place % len(replay.slots)]
        error = lambda_return(replay, place, payoff, gamma, lambda_) - slot.value
        slot.priority = math.sqrt(abs(error) + 0.3)


@entry_point
def sample_by_priority(replay: Frames, rng: Generator, places: Places) -> None:
    """Draw evenly, and keep each draw with a chance in proportion to its priority."""
    first, stop = usable(replay, STEPS_BEFORE_USE)
    for n in range(len(places)):
        while True:
            places[n] = first + int(rng.random() * (stop - first))
            if (
                rng.random() * HIGHEST_PRIORITY
                < replay.slots[places[n] % len(replay.slots)].priority
            ):
                break


def compile_kernels() -> None:
    """These and the buffer's, with nothing to do."""
    replay, payoff = new_frames(0, np.zeros((1, WORD), np.uint8)), Payoff(1.0, 1.0, 0.0, 0.0, True)
    places, numbers = np.zeros(0, np.int64), np.zeros(0)
    stacks, inputs = replay.stacks(places), np.zeros((0, 1, STACK), np.float32)
    scale_frames(stacks, inputs)
    nowhere, channels = np.zeros((0, 3), np.int32), np.zeros((1, STACK), np.float32)
    links = Links(*np.zeros((3, 0), np.int32))
    find_spots(stacks, replay.frames[0], 1, Spots(nowhere, channels))
    link(nowhere, (1, 1), 1, nowhere[None], nowhere, links)
    convolve(links, channels, channels[0], inputs, channels)
    convolve_back(links, channels, channels[0], channels, inputs)
    sample_evenly(replay, numbers, places)
    sample_by_priority(replay, Stream(np.random.SFC64(0)), places)
    rewards_of(replay.slots[:0], payoff, numbers)
    lambda_returns(replay, places, payoff, 0.0, 0.0, numbers)
    prioritise_newest(replay, payoff, 0.0, 0.0)
