"""Plays a made-up world to an agent, and records its q around every call."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...worlds.table import Floats
from ..own.guest import SETTINGS, Guest

RANDOM_STEPS = 500
VALUES = {
    "alpha": (0.0, 0.1, 0.3, 0.5, 0.8, 1.0),
    "gamma": (0.0, 0.5, 0.7, 0.9, 1.0),
    "epsilon": (0.0, 0.0, 0.2, 0.6, 1.0),
}


class Knobs(NamedTuple):
    alpha: float
    gamma: float
    epsilon: float


@dataclass(frozen=True, eq=False)
class Step:
    knobs: Knobs
    state: int
    chosen: int
    """What `act` returned."""
    action: int
    """What was taken, which differs where a person drives."""
    reward: float
    next_state: int
    terminated: bool
    truncated: bool
    before: Floats
    between: Floats
    """After `act`, and before `learn`."""
    after: Floats
    meddled: tuple[str, ...]
    """The settings that the agent has changed on itself."""

    @property
    def entry(self) -> tuple[int, int]:
        return self.state, self.action

    @property
    def last(self) -> bool:
        return self.terminated or self.truncated


class Trial:
    """Does only what a run could: it never writes to q, and it asks `act` before each `learn`."""

    def __init__(self, guest: Guest, knobs: Knobs) -> None:
        self.guest, self.steps = guest, list[Step]()
        self.knobs, self._q = knobs, guest.read_q()
        self.set()

    def set(self, **changes: float) -> None:
        self.knobs = self.knobs._replace(**changes)
        self.guest.tell(self.knobs._asdict())

    def step(
        self, state: int, reward: float, ahead: int, end: str = "", by_hand: int | None = None
    ) -> None:
        guest, ends = self.guest, (end == "terminated", end == "truncated")
        chosen, between = guest.act(state), guest.read_q()
        move = chosen if by_hand is None else by_hand, float(reward), ahead, *ends
        guest.learn(state, *move)
        tables = self._q, between, guest.read_q()
        meddled = (n for n in SETTINGS if getattr(guest.agent, n, 0) != getattr(self.knobs, n))
        self.steps.append(Step(self.knobs, state, chosen, *move, *tables, tuple(meddled)))
        self._q = tables[-1]

    def teach(self, state: int, row: Floats) -> None:
        """Make a state's values these, by one-step episodes at α 1."""
        alpha = self.knobs.alpha
        self.set(alpha=1.0)
        for _ in range(2):  # the first can leave a rounding error, which would hide a tie
            for action, value in enumerate(row):
                self.step(state, value, self.guest.shape[0] - 1, "terminated", action)
        self.set(alpha=alpha)


def record_trial(guest: Guest) -> list[Step]:
    """Round numbers first, so that a difference is likely to be easy to work out by hand."""
    trial, (n_states, n_actions) = Trial(guest, Knobs(0.5, 0.9, 0.0)), guest.shape
    trial.step(0, 2, 1)
    trial.step(1, 4, 2, "terminated")
    trial.teach(1, np.resize([2, 5, -1, 1, 3], n_actions))
    for end in "", "terminated", "truncated":
        trial.step(0, 1, 1, end)
        if not end:
            trial.step(1, 5, 2, "terminated")
    for epsilon, row in (0.0, [-4, -2, -6]), (0.3, [2, 5, -1]), (0.3, [4, 4, 1]), (0.6, [3]):
        trial.teach(1, np.resize(row, n_actions))
        trial.set(epsilon=epsilon)
        trial.step(0, 1, 1)
        trial.step(1, 3, 2, "terminated")

    rng, state = np.random.default_rng(0), 0
    for _ in range(RANDOM_STEPS):
        for name, values in VALUES.items():
            if rng.random() < 0.1:
                trial.set(**{name: values[rng.integers(len(values))]})
        ahead, start = rng.integers(n_states, size=2).tolist()
        end = str(rng.choice(["", "terminated", "truncated"], p=[0.7, 0.12, 0.18]))
        by_hand = int(rng.integers(n_actions)) if rng.random() < 0.1 else None
        trial.step(state, int(rng.integers(-9, 10)), ahead, end, by_hand)
        state = start if end else ahead
    trial.step(state, 0, 0, "terminated")
    return trial.steps


def tolerance(q: Floats) -> float:
    """Room for single precision, and for ties that are broken by a little noise."""
    return 2e-5 * (5 + float(np.abs(q).max()))


def written(value: float) -> str:
    return f"{round(value, 9) + 0:.6g}"


def row_of(q: Floats, state: int) -> str:
    return f"q[{state}] = [{', '.join(map(written, q[state]))}]"
