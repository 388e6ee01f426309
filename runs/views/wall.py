"""The wall: every environment or worker of a parallel run, and more of the one that is selected."""

from dataclasses import dataclass

import numpy as np

from ...agents.parallel.parts import Seats
from ..learned import Learned
from ..look import Look
from ..run import Run
from .seats import selected, target_of

MOST_ACTIONS = 18


@dataclass(frozen=True)
class Wall:
    """Its lists are by seat."""

    selected: int
    states: list[int]
    places: list[str]
    """Where there is no picture: the state's name or, among arms, the one last pulled."""
    scores: list[float]
    last_scores: list[float | None]
    exploring: list[float | None]
    """Its ε, or its policy's entropy; None before its first step."""
    staleness: list[float]
    restarts: list[int]
    actions: list[str]
    """Those of the selected seat, as are the rest."""
    worth: list[float]
    """By action: Q, or the policy's chances."""
    value: float | None
    advantage: float | None
    """Of the first step of its last rollout. For a value method, that step's error."""


def wall_of(
    run: Run, seats: Seats, look: Look, learned: Learned, picture: str, withheld: bool
) -> Wall:
    world, records, seat = run.world, seats.records, selected(seats, look)
    record, states, begun = records[seat], records["state"].tolist(), records["steps"] > 0
    if run.setup.simulated:  # as it was when it chose its latest action
        actions, worth = list(world.action_names), seats.worth[seat]
        value = float(record["value"]) if begun[seat] else None
    else:
        pairs = world.table.pairs(states[seat])
        actions = [world.action_names[action] for action in world.table.action[pairs]]
        worth = (learned.q if learned.chances is None else learned.chances)[pairs]
        value = float(learned.v[states[seat]])
    best = np.sort(np.argsort(-worth, kind="stable")[:MOST_ACTIONS])
    known = record["updates"] and not withheld
    return Wall(
        selected=seat,
        states=states,
        places=_places(run, seats, picture),
        scores=_short(records["score"]),
        last_scores=_where(records["episodes"] > 0, records["last_score"]),
        exploring=_where(begun, records["exploring"]),
        staleness=_short(records["staleness"]),
        restarts=records["restarts"].tolist(),
        actions=[actions[n] for n in best],
        worth=_short(worth[best]),
        value=value,
        advantage=target_of(record) - float(record["old"]) if known else None,
    )


def _places(run: Run, seats: Seats, picture: str) -> list[str]:
    world, records = run.world, seats.records
    if picture == "arms":
        pulled = seats.steps["action"][np.arange(len(records)), records["held"] - 1]
        names = [world.action_names[action] for action in pulled]
        return [name * bool(steps) for name, steps in zip(names, records["steps"], strict=True)]
    named = picture in ("graph", "chart")
    return [world.state_name(state) for state in records["state"].tolist()] if named else []


def _short(values: np.ndarray) -> list[float]:
    return [float(f"{value:.5g}") for value in values.tolist()]


def _where(known: np.ndarray, values: np.ndarray) -> list[float | None]:
    return [value if each else None for each, value in zip(known, _short(values), strict=True)]
