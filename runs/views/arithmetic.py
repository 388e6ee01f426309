"""A learner's latest step in words, and its updates in numbers."""

import numpy as np

from ...agents.tabular.double_q import Twins
from ...agents.tabular.history import MOVES_KEPT, latest
from ...agents.tabular.model import Model
from ...agents.tabular.returns import Episode
from ...agents.tabular.tables import NONE
from ...worlds.grid import Grid
from ..learner_run import LearnerRun
from ..own.own_run import OwnRun
from .inside.panel import own_working
from .memories import aside_of, steps_waiting
from .own import changes_of
from .working import Entry, LastMove, Update, Working, entry_of, number

COMPASS = ["north", "east", "south", "west", "north-east", "south-east", "south-west", "north-west"]


def learner_working(run: LearnerRun, withheld: bool) -> Working:
    if run.steps == run.steps_forgotten:
        if isinstance(run.world, Grid):
            hint = "drive with the arrow keys. Click a cell to edit its reward"
        else:
            hint = "choose each action yourself, below"
        return Working(f"Press Step or Play, or {hint}.")
    move, record = _last_move(run), run.history.moves[(run.steps - 1) % MOVES_KEPT]
    pair, tags = int(record["pair"]), _tags(run, move, bool(record["explored"]))
    if own := changes_of(run, withheld) if isinstance(run, OwnRun) else own_working(run, withheld):
        return Working(_story(run, move, pair), tags, *own, move)
    notes = run.latest_updates()
    if isinstance(run.agent.memory, Model) and withheld:
        notes = notes[:1]  # a replay could read the real step's result
    elif len(notes) and notes["stop_step"].any():
        notes = notes[-1:]  # the aside sums the return of this one
    story = _story(run, move, pair) + _waiting(run, len(notes))
    return Working(
        story, tags, _updates(run, notes, withheld), aside_of(run, notes, withheld), move
    )


def trail_of(run: LearnerRun) -> np.ndarray:
    """Rows of state, way taken, cell entered and next state: this episode's, or the last one's."""
    length = int(run.now["episode_steps"] or run.now["last_length"])
    length = min(length, run.steps - run.steps_forgotten, 12 if run.world.continuing else length)
    moves = latest(np.asarray(run.history.moves), run.steps, length)
    states = run.world.table.states_of(moves["pair"])
    columns = states, moves["moved"], moves["entered"], moves["next_state"]
    return np.column_stack(columns).astype(np.uint32)


def _last_move(run: LearnerRun) -> LastMove:
    move = run.history.moves[(run.steps - 1) % MOVES_KEPT]
    entry, _ = entry_of(run.world, int(move["pair"]), True)
    return LastMove(
        entry.state,
        entry.slot or 0,
        *(int(move[name]) for name in ("moved", "entered", "next_state")),
        reward=float(move["reward"]),
        ended=_is_over(run) and bool(run.now["last_ended"]),
    )


def _is_over(run: LearnerRun) -> bool:
    now = run.now
    return bool(now["episode_steps"] == 0 and now["last_length"] > 0 and not run.world.continuing)


def _slipped(run: LearnerRun, move: LastMove) -> bool:
    return isinstance(run.world, Grid) and move.moved != move.slot


def _tags(run: LearnerRun, move: LastMove, explored: bool) -> list[tuple[str, bool]]:
    if run.steps == run.steps_at_last_move:
        chosen = "by hand"
    elif run.setup.method.seeks == "policy" or run.setup.method.samples:
        chosen = "off the policy" if explored else "by the policy"
    else:
        chosen = "explored" if explored else "exploited"
    return [(chosen, explored and chosen != "by hand"), *[("slipped", True)] * _slipped(run, move)]


def _story(run: LearnerRun, move: LastMove, pair: int) -> str:
    world = run.world
    here, entered, ahead = map(world.state_name, (move.state, move.entered, move.next_state))
    action = world.action_names[world.table.action[pair]]
    if run.setup.simulated:
        story = f"Chose {action} and was paid {number(move.reward)}."
    elif not isinstance(world, Grid):
        story = f"Chose {action} in {here}" if len(world.action_names) > 1 else f"Left {here}"
        arrived = "" if move.ended and move.next_state == move.state else f", reached {ahead}"
        story += f"{arrived} and was paid {number(move.reward)}."
    elif action == "exit":
        story = f"Took the exit in {here}."
    else:
        story = f"Chose {COMPASS[move.slot]} in {here}"
        story += f", slid {COMPASS[move.moved]}" * _slipped(run, move)
        if move.entered == move.state:
            story += " and stayed there." if world.terrain.wind else " and bumped."
        elif entered == ahead:
            story += f" and reached {ahead}."
        else:
            story += f", entered {entered} and was sent to {ahead}."

    if _is_over(run):
        return story + (
            " An end is worth\u00a00." if move.ended else " The step limit cuts the episode."
        )
    return story


def _waiting(run: LearnerRun, updates: int) -> str:
    one_step = run.setup.values.get("n", 1) == 1 and not isinstance(run.agent.memory, Episode)
    if _is_over(run) or steps_waiting(run) != 1 or not one_step:
        return ""
    return (
        " That completes the move before it:"
        if updates
        else " Its update waits for the next action."
    )


def _updates(run: LearnerRun, notes: np.ndarray, withheld: bool) -> list[Update]:
    world, learns_q = run.world, run.setup.learns_q
    updates: list[Update] = []
    hidden: set[int] = set()
    for note in notes:
        entry, next_entry, ahead = (int(note[n]) for n in ("entry", "next_entry", "next_state"))
        gamma, discount, reward = (float(note[n]) for n in ("gamma", "discount", "reward"))
        ended = discount == 0 and (gamma > 0 or not world.table.playable[ahead])
        # Textbooks keep γ at an end, and say that the end is worth 0.
        bootstrap = 0.0 if ended else float(note["bootstrap"])
        terms: dict[str, float | None] = {
            "alpha": float(note["alpha"]),
            "trace": float(note["trace"]),
            "gamma": gamma,
            "weight": gamma ** int(note["stop_step"] - note["first_step"]),
            "reward": reward,
            "target": reward + discount * bootstrap,
            # A term that is an earlier update's result would give that result away.
            "old": None if entry in hidden else float(note["old"]),
            "bootstrap": None if next_entry in hidden and not ended else bootstrap,
            "result": None if withheld else float(note["new"]),
        }
        if withheld:
            hidden.add(entry)
        written, argument = entry_of(world, entry, learns_q)
        read = Entry(ahead) if next_entry == NONE else entry_of(world, next_entry, True)[0]
        symbol = (
            ("Q₁", "Q₂")[note["side"]] if isinstance(run.agent.memory, Twins) else "VQ"[learns_q]
        )
        # A sum of rewards has no one cell, and nor has one that was paid on leaving.
        summed = note["stop_step"] - note["first_step"] > 1
        leaving = isinstance(world, Grid) and world.terrain.on_leaving
        entered = None if summed else written.state if leaving else int(note["entered"])
        updates.append(Update(symbol, argument, written, [] if ended else [read], entered, terms))
    return updates
