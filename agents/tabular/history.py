"""What the loop writes down as it goes. Nothing here grows with the length of a run."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...worlds.table import Floats, OutcomeTable
from ..compiled import Records, entry_point, kernel

MOVES_KEPT = 256
UPDATES_KEPT = 2
RETURNS_KEPT = 10_000
CURVE_BINS = 512

PROGRESS = np.dtype(
    [(name, np.int64) for name in ("steps", "episodes", "state", "episode_steps", "bin_shift")]
    + [("episode_return", np.float64), ("earlier_returns", np.float64)]
    # The latest episode that is over: how long it was, and whether it reached an end.
    + [("last_length", np.int64), ("last_ended", np.bool_)]
    + [("diverged", np.bool_), ("noticed", np.bool_)]  # for the run to see, and clear
    + [("best_episode", np.int64), ("best_return", np.float64)]
    + [("worst_episode", np.int64), ("worst_return", np.float64)]
    + [("updates", np.int64), ("updates_before", np.int64)],  # in all, and before the latest step
    align=True,
)
MOVE = np.dtype(
    [(name, np.uint32) for name in ("pair", "moved", "entered", "next_state")]
    + [("explored", np.bool_), ("reward", np.float64)],
    align=True,
)
UPDATE = np.dtype(
    [(name, np.int64) for name in ("entry", "entered", "next_state", "next_entry")]
    + [(name, np.float64) for name in ("old", "reward", "discount", "bootstrap", "new")]
    + [("alpha", np.float64), ("gamma", np.float64)]
    # Only the methods that have these write them.
    + [("trace", np.float64), ("bonus", np.float64), ("side", np.int64)]
    + [("first_step", np.int64), ("stop_step", np.int64)],  # the held steps that were summed
    align=True,
)
BIN = np.dtype(
    [("total", np.float64)] + [(name, np.int64) for name in ("episodes", "cut", "steps")],
    align=True,
)


class History(NamedTuple):
    progress: Records
    """One record."""
    visits: NDArray[np.int64]
    """By pair."""
    moves: Records
    """A ring of the latest steps."""
    updates: Records
    """A ring of the latest updates' terms."""
    returns: Floats
    """A ring of the latest episodes' undiscounted returns."""
    curve: Records
    """All returns, summed in bins of `2 ** bin_shift` episodes."""


def new_history(world: OutcomeTable) -> History:
    return History(
        progress=np.zeros(1, PROGRESS).view(np.recarray),
        visits=np.zeros(world.n_pairs, np.int64),
        moves=np.zeros(MOVES_KEPT, MOVE).view(np.recarray),
        updates=np.zeros(UPDATES_KEPT, UPDATE).view(np.recarray),
        returns=np.zeros(RETURNS_KEPT),
        curve=np.zeros(CURVE_BINS, BIN).view(np.recarray),
    )


def latest(ring: NDArray, written: int, count: int) -> NDArray:
    """The last `count` entries of a ring, oldest first, or as many as it still holds."""
    return ring[np.arange(written - min(count, written, len(ring)), written) % len(ring)]


@kernel
def begin_episode(history: History) -> None:
    now = history.progress[0]
    now.earlier_returns += now.episode_return
    now.episode_steps, now.episode_return = 0, 0.0


@kernel
def record_episode(history: History, ended: bool) -> None:
    now, curve = history.progress[0], history.curve
    if now.episodes >> now.bin_shift == CURVE_BINS:
        _halve(curve)
        now.bin_shift += 1
    bin = curve[now.episodes >> now.bin_shift]
    bin.total += now.episode_return
    bin.episodes += 1
    bin.cut += not ended
    bin.steps += now.episode_steps
    history.returns[now.episodes % RETURNS_KEPT] = now.episode_return
    if now.episode_return > now.best_return or now.episodes == 0:
        now.best_episode, now.best_return = now.episodes, now.episode_return
    if now.episode_return < now.worst_return or now.episodes == 0:
        now.worst_episode, now.worst_return = now.episodes, now.episode_return
    now.episodes += 1
    now.last_length, now.last_ended = now.episode_steps, ended


@entry_point
def record_game(history: History, score: float, steps: int, ended: bool) -> None:
    """For a run that plays many episodes at once, and so has none of its own under way."""
    now = history.progress[0]
    now.episode_return, now.episode_steps = score, steps
    record_episode(history, ended)
    now.episode_return, now.episode_steps, now.last_length = 0.0, 0, 0


@kernel
def _halve(curve: Records) -> None:
    for n in range(CURVE_BINS // 2):
        left, right, merged = curve[2 * n], curve[2 * n + 1], curve[n]
        merged.total = left.total + right.total
        merged.episodes = left.episodes + right.episodes
        merged.cut = left.cut + right.cut
        merged.steps = left.steps + right.steps
    for n in range(CURVE_BINS // 2, CURVE_BINS):
        curve[n].total, curve[n].episodes, curve[n].cut, curve[n].steps = 0, 0, 0, 0
