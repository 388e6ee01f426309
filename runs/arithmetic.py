"""The latest step and its updates, in the terms that the page shows."""

from dataclasses import dataclass
from typing import Literal

from ..agents.tabular.history import MOVES_KEPT
from ..agents.tabular.tables import NONE
from .run import Run


@dataclass(frozen=True)
class LastMove:
    state: int
    action: int
    moved: int
    """The direction really taken, which differs from `action` after a slip."""
    entered: int
    next_state: int
    chosen: Literal["explored", "exploited", "by hand"]
    finish: Literal["ended", "cut"] | None


@dataclass(frozen=True)
class Update:
    state: int
    action: int | None
    entered: int
    next_state: int
    next_action: int | None
    ended: bool
    terms: dict[str, float | None]
    """By their names in the method's formula, and the `result`. None is withheld."""


def last_move(run: Run) -> LastMove | None:
    if run.steps == 0:
        return None
    table, now = run.world.table, run.now
    move = run.history.moves[(run.steps - 1) % MOVES_KEPT]
    chosen = "explored" if move["explored"] else "exploited"
    finished = now["episode_steps"] == 0 and now["last_length"] > 0
    return LastMove(
        state=table.state_of(move["pair"]),
        action=int(table.action[move["pair"]]),
        moved=int(move["moved"]),
        entered=int(move["entered"]),
        next_state=int(move["next_state"]),
        chosen="by hand" if run.steps == run.steps_at_last_move else chosen,
        finish=("ended" if now["last_ended"] else "cut") if finished else None,
    )


def last_updates(run: Run, withheld: bool) -> list[Update]:
    table, learns_q = run.world.table, run.setup.method.learns_q
    updates: list[Update] = []
    hidden: set[int] = set()
    for note in run.latest_updates():
        entry, next_entry = int(note["entry"]), int(note["next_entry"])
        ended = not table.playable[note["next_state"]]
        terms: dict[str, float | None] = {
            "alpha": float(note["alpha"]),
            "gamma": float(note["gamma"]),
            "reward": float(note["reward"]),
            # A term that is an earlier update's result would give that result away.
            "old": None if entry in hidden else float(note["old"]),
            # Textbooks keep γ at an end, and say that the end is worth 0.
            "bootstrap": 0.0
            if ended
            else None
            if next_entry in hidden
            else float(note["bootstrap"]),
            "result": None if withheld else float(note["new"]),
        }
        if withheld:
            hidden.add(entry)
        updates.append(
            Update(
                state=table.state_of(entry) if learns_q else entry,
                action=int(table.action[entry]) if learns_q else None,
                entered=int(note["entered"]),
                next_state=int(note["next_state"]),
                next_action=None if ended or next_entry == NONE else int(table.action[next_entry]),
                ended=ended,
                terms=terms,
            )
        )
    return updates
