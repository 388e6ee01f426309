"""What both Monte Carlo methods do: keep an episode, then learn from its returns."""

from typing import NamedTuple

import numpy as np

from ...worlds.settings import Setting
from ...worlds.table import Flags
from ..compiled import kernel
from .pending import Pending, count_waiting, hold, leap, new_pending, reward_at, step_at
from .tables import Settings, Tables, Transition, latest_note, move_toward

VISITS = Setting(
    name="visits",
    label="visits",
    help="Whether an episode updates an entry for its first visit only, or for every one.",
    choices=("first", "every"),
    default="first",
)
EVERY = VISITS.choices.index("every")
LONGEST_EPISODE = 2**18


class Episode(NamedTuple):
    pending: Pending
    seen: Flags
    """By entry of the table."""
    visits: int = 0


def new_episode(agent: Tables) -> Episode:
    return Episode(new_pending(LONGEST_EPISODE), np.zeros(len(agent.values), np.bool_))


@kernel
def remember(episode: Episode, settings: Settings, step: Transition, entry: int) -> bool:
    """Keep a step. True if the return must be closed now, although the episode goes on."""
    hold(episode.pending, step).repeat = episode.seen[entry]
    episode.seen[entry] = True
    longest = min(settings.max_steps, LONGEST_EPISODE) if settings.continuing else LONGEST_EPISODE
    return count_waiting(episode.pending) >= longest


@kernel
def learn_returns(
    agent: Tables[Episode], settings: Settings, by_pair: bool, discount: float, rest: float
) -> None:
    """Go back through the episode. If it was cut short, `rest` stands in for what is missing."""
    episode, pending = agent.memory, agent.memory.pending
    steps, total = count_waiting(pending), 0.0
    for place in range(steps - 1, -1, -1):
        total = reward_at(pending, settings, place) + settings.gamma * total  # G ← r + γG
        held = step_at(pending, place)
        entry = held.pair if by_pair else held.state
        episode.seen[entry] = False
        if episode.visits == EVERY or not held.repeat:
            move_toward(agent, settings, leap(pending, place, total, discount), entry, rest)
            latest_note(agent).first_step, latest_note(agent).stop_step = place, steps
        discount *= settings.gamma
    pending.waiting[0].stop = 0
