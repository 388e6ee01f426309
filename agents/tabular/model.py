"""Dyna's model: for each action, whatever it led to the last time that it was tried."""

import math
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from ...worlds.settings import Setting
from ...worlds.table import Indices
from ..compiled import Records, kernel
from .tables import NONE, Settings, Tables, Transition, best_value, latest_note, move_toward

MOST_REPLAYS = 1_000
REPLAYS = Setting(
    name="replays",
    label="replays",
    help="How many remembered steps it learns from after each real one.",
    high=MOST_REPLAYS,
    default=50,  # Sutton and Barto, figure 8.2
    whole=True,
)

OUTCOME = np.dtype(
    [(name, np.uint32) for name in ("pair", "entered", "next_state")]
    + [("reward_index", np.int32), ("ends", np.bool_), ("noise", np.float64), ("tried", np.int64)],
    align=True,
)


class Model(NamedTuple):
    outcomes: Records
    """In the order in which they became known."""
    known: NDArray[np.int64]
    """One number: how many those are."""
    place: NDArray[np.int32]
    """By pair: where its outcome is, or `NONE`."""
    replayed: Indices
    """The pairs that were replayed after the latest step."""
    replays: int = 0
    kappa: float = 0.0


def new_model(agent: Tables) -> Model:
    pairs = len(agent.values)
    return Model(
        outcomes=np.zeros(pairs, OUTCOME).view(np.recarray),
        known=np.zeros(1, np.int64),
        place=np.full(pairs, NONE, np.int32),
        replayed=np.zeros(MOST_REPLAYS, np.uint32),
    )


@kernel
def outcome_of(model: Model, pair: int) -> Records:
    if model.place[pair] == NONE:
        model.place[pair] = model.known[0]
        model.outcomes[model.known[0]].pair = pair
        model.known[0] += 1
    return model.outcomes[model.place[pair]]


@kernel
def observe(agent: Tables[Model], step: Transition) -> None:
    seen = outcome_of(agent.memory, step.pair)
    seen.entered, seen.next_state = step.entered, step.next_state
    seen.reward_index, seen.noise = step.reward_index, step.noise
    seen.ends, seen.tried = step.ends, agent.history.progress[0].steps


@kernel
def replay(agent: Tables[Model], settings: Settings, kappa: float, rng: Generator) -> None:
    """Q-learning on remembered steps, each paid κ √(steps since it was tried) on top."""
    model, now = agent.memory, agent.history.progress[0].steps
    for n in range(model.replays):
        seen = model.outcomes[int(rng.random() * model.known[0])]
        bonus = kappa * math.sqrt(now - seen.tried) if kappa else 0.0
        paid = 0.0 if seen.reward_index == NONE else settings.rewards[seen.reward_index]
        reward, discount = paid + seen.noise + bonus, 0.0 if seen.ends else settings.gamma
        step = Transition(0, seen.pair, seen.entered, seen.next_state, 0, 0.0, reward, discount)
        last = n == model.replays - 1
        best = best_value(agent, seen.next_state)
        move_toward(agent, settings, step, seen.pair, best, NONE, 1.0, last)
        model.replayed[n] = seen.pair
        if last:
            latest_note(agent).bonus = bonus
