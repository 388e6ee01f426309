"""Shows what a learner keeps beside its table: traces, steps that wait, a model, a second table."""

import numpy as np

from ...agents.linear.weights import Linear
from ...agents.tabular.double_q import Twins
from ...agents.tabular.model import Model
from ...agents.tabular.n_step_sarsa import Window
from ...agents.tabular.pending import Pending
from ...agents.tabular.returns import Episode
from ...agents.tabular.traces import Traces
from ...worlds.errors import counted
from ..learner_run import LearnerRun
from .inside.panel import spill_aside
from .working import number

MOST_TERMS = 6
MOST_GLOWING = 400


def steps_waiting(run: LearnerRun) -> int:
    pending = _pending_of(run)
    return int(pending.waiting[0]["stop"] - pending.waiting[0]["oldest"]) if pending else 0


def aside_of(run: LearnerRun, notes: np.ndarray, withheld: bool) -> str:
    """A line on what is special to the method, about the latest of these updates."""
    note, waiting = notes[-1] if len(notes) else None, steps_waiting(run)
    match run.agent.memory:
        case Episode(pending) if note is None:
            return f"It learns when the episode ends. So far, G = {_sum(run, pending, waiting)}"
        case Window(pending) if note is None:
            more = counted(max(run.setup.values["n"] - waiting, 0) + 1, "more action")
            return f"The next update waits for {more}."
        case Episode(pending) if note is not None:
            rest = f" + {number(note['discount'])} × {number(note['bootstrap'], True)}"
            cut = f"{rest}, an estimate of the rest" if note["discount"] else ""
            return f"{_others(run)}G = {_sum_of(run, pending, note)}{cut}"
        case Window(pending) if note is not None:
            return f"{_others(run)}Σγᵏr = {_sum_of(run, pending, note)}"
        case Traces(live=live) if note is not None:
            error = note["reward"] + note["discount"] * note["bootstrap"] - note["old"]
            others = counted(live[1] - 1, "earlier entry", "earlier entries")
            # The second of two errors may follow from the first update's result.
            delta = "?" if withheld and len(notes) > 1 else number(error)
            return f"The same error, δ = {delta}, also moves {others} by α × z × δ."
        case Model(known=known) if note is not None and run.setup.values["replays"]:
            replays = counted(run.setup.values["replays"], "replay")
            text = f"Then {replays} from a model of {counted(known[0], 'action')}"
            bonus = f", whose r includes a bonus of {number(note['bonus'])}" * bool(note["bonus"])
            return f"{text}; the lower line is the last{bonus}." if len(notes) > 1 else f"{text}."
        case Linear() if note is not None:
            return spill_aside(run, note, withheld)
        case Twins() if note is not None:
            swap = "Q₂, so the two swap places here" if note["side"] else "Q₁"
            return f"A coin chose to update {swap}. The picture shows their mean."
    return ""


def glow_of(run: LearnerRun) -> np.ndarray:
    """Rows of state, slot and strength to 255: the entries that the method has in mind."""
    entries, strengths = np.zeros(0, np.uint32), np.zeros(0)
    match run.agent.memory if run.steps > run.steps_forgotten else None:
        case Traces(entries=traced, weights=weights, live=live):
            entries, strengths = traced[: live[1]], weights[: live[1]]
        case Episode(pending) | Window(pending):
            first, stop = pending.waiting[0]["oldest"], pending.waiting[0]["stop"]
            if first == stop and len(notes := run.latest_updates()):
                first, stop = notes[-1]["first_step"], notes[-1]["stop_step"]
            steps = _steps(pending, max(first, stop - MOST_GLOWING), stop)
            entries = np.unique(steps["pair" if run.setup.learns_q else "state"])
            strengths = np.full(len(entries), 0.6)
        case Model(replayed=replayed):
            entries, times = np.unique(replayed[: run.setup.values["replays"]], return_counts=True)
            strengths = 0.3 + 0.15 * times
    entries, strengths = entries[-MOST_GLOWING:], strengths[-MOST_GLOWING:]
    table = run.world.table
    states = table.states_of(entries) if run.setup.learns_q else entries
    slots = entries - table.first_pair[states] if run.setup.learns_q else 0 * entries
    return np.column_stack([states, slots, 255 * strengths.clip(0, 1)]).astype(np.uint32)


def _pending_of(run: LearnerRun) -> Pending | None:
    memory = run.agent.memory
    return memory if isinstance(memory, Pending) else getattr(memory, "pending", None)


def _steps(pending: Pending, first: int, stop: int) -> np.ndarray:
    return np.asarray(pending.steps)[np.arange(first, stop) % len(pending.steps)]


def _others(run: LearnerRun) -> str:
    count = run.updates - run.now["updates_before"]
    return f"The last of {count:,} updates. " if count > 1 else ""


def _sum_of(run: LearnerRun, pending: Pending, note: np.void) -> str:
    first, stop = note["first_step"], note["stop_step"]
    rewards = _steps(pending, first, min(stop, first + MOST_TERMS))["reward"]
    return _written(rewards, note["gamma"], stop - first, note["reward"])


def _sum(run: LearnerRun, pending: Pending, count: int) -> str:
    steps, gamma = _steps(pending, 0, count), run.world.gamma
    rewards = run.world.table.rewards[steps["reward_index"]] + steps["noise"]
    total = float(rewards @ gamma ** np.arange(len(rewards)))
    return _written(rewards[:MOST_TERMS], gamma, len(rewards), total)


def _written(rewards: np.ndarray, gamma: float, count: int, total: float) -> str:
    terms = [
        f"{number(gamma**k)}×{number(r, True)}" if k and gamma != 1 else number(r, k > 0)
        for k, r in enumerate(rewards.tolist())
    ]
    if count > len(terms):
        terms.append(f"… ({count - len(terms):,} more)")
    return " + ".join(terms) + f" = {number(total)}" if count > 1 else number(total)
