"""What an approximator shows: its figures, its arithmetic and its marks on the map."""

import time
from weakref import WeakKeyDictionary

import numpy as np

from ....agents.deep.parts import ValueParts
from ....agents.linear.weights import Linear
from ....worlds.errors import counted
from ...deep.network_run import NetworkRun
from ...learner_run import LearnerRun
from ...look import Look
from ...starting import is_ready
from ..working import Update, number
from .figures import Figure
from .gradients import gradient_figures, gradient_formula, gradient_working, pushes_of
from .linear import kinship, linear_figures
from .networks import network_figures, network_formula, network_working, sampled_pairs

SECONDS_BETWEEN_FIGURES = 0.1
FIGURES_SHARE_OF_A_CORE = 0.05
MOST_MARKS = 2_500
MOST_STATES_FOR_KIN = 40_000
FAINTEST = 0.02

_drawn = WeakKeyDictionary[LearnerRun, tuple[object, float, list[Figure]]]()


def figures_of(run: LearnerRun, look: Look, moving: bool) -> list[Figure]:
    """While the run moves, they are a moment old."""
    moment, began = (run.steps, len(run.edits), look.inspected, look.blind), time.monotonic()
    drawn_at, due, figures = _drawn.get(run, (None, 0.0, []))
    if moment == drawn_at or (moving and began < due) or not is_ready(run.setup.method):
        return figures
    if run.batch:
        figures = gradient_figures(run, run.batch)[: 1 if look.blind else None]
    elif isinstance(run, NetworkRun) and isinstance(run.network, ValueParts):
        figures = network_figures(run, run.network, look)
    else:
        figures = linear_figures(run, look)
    rest = max(SECONDS_BETWEEN_FIGURES, (time.monotonic() - began) / FIGURES_SHARE_OF_A_CORE)
    _drawn[run] = moment, began + rest, figures
    return figures


def formula_of(run: LearnerRun) -> str:
    if run.batch:
        return gradient_formula(run, run.batch)
    replays = isinstance(run, NetworkRun) and isinstance(run.network, ValueParts)
    return network_formula(run.setup) if replays else run.setup.method.formula


def own_working(run: LearnerRun, withheld: bool) -> tuple[list[Update], str] | None:
    """The arithmetic of a method that learns from batches, and not from the step just taken."""
    if run.batch:
        return gradient_working(run, run.batch, withheld)
    if isinstance(run, NetworkRun) and isinstance(run.network, ValueParts):
        return network_working(run, run.network, withheld)
    return None


def spill_aside(run: LearnerRun, note: np.void, withheld: bool) -> str:
    state = _updated_state(run, note)
    others = np.count_nonzero(np.abs(_kin(run, state)[run.world.open]) > FAINTEST) - 1
    change = "that change" if withheld else number(note["new"] - note["old"], True)
    spill = f"also moves {counted(others, 'other state')}" if others > 0 else "moves no other state"
    if note["new"] == note["old"] and others > 0 and not withheld:
        spill = f"would also move {counted(others, 'other state')}, were it not 0"
    known = run.world.n_states <= MOST_STATES_FOR_KIN
    return f"To get there, w ← w + {change} × x(s) / ‖x(s)‖²" + f", which {spill}" * known + "."


def marks_of(run: LearnerRun, look: Look, withheld: bool) -> dict[str, np.ndarray]:
    """`glow` for an update's spill or a sampled batch, `pushes`, and the `kin` of a state."""
    table, marks = run.world.table, {}
    if run.setup.simulated:
        return marks
    if run.batch and not withheld:
        marks["pushes"] = pushes_of(run, run.batch)[:MOST_MARKS]
    if isinstance(run, NetworkRun):
        if isinstance(run.network, ValueParts):
            pairs, times = np.unique(sampled_pairs(run, run.network), return_counts=True)
            states = table.states_of(pairs)
            marks["glow"] = _rows(states, pairs - table.first_pair[states], 0.25 + 0.1 * times)
        return marks
    if isinstance(run.agent.memory, Linear) and len(notes := run.latest_updates()):
        states, strengths = _strongest(run, _updated_state(run, notes[-1]))
        slots = 0 * states
        if run.setup.learns_q:  # only the same action's values share its weights
            same = np.flatnonzero(table.action == table.action[notes[-1]["entry"]])
            states, own, found = np.intersect1d(
                states, table.states_of(same.astype(np.uint32)), True, return_indices=True
            )
            slots, strengths = same[found] - table.first_pair[states], strengths[own]
        marks["glow"] = _rows(states, slots, strengths)
    if look.inspected is not None and look.inspected < run.world.n_states:
        marks["kin"] = _rows(*_strongest(run, look.inspected))
    return marks


def _updated_state(run: LearnerRun, note: np.void) -> int:
    entry = int(note["entry"])
    return run.world.table.state_of(entry) if run.setup.learns_q else entry


def _kin(run: LearnerRun, state: int) -> np.ndarray:
    if run.world.n_states > MOST_STATES_FOR_KIN:
        return np.zeros(run.world.n_states)
    return kinship(run.agent.memory.basis.features, state)


def _strongest(run: LearnerRun, state: int) -> tuple[np.ndarray, np.ndarray]:
    kin = np.abs(_kin(run, state))
    states = np.flatnonzero((kin > FAINTEST) & run.world.open)
    states = states[:: 1 + len(states) // MOST_MARKS]
    return states, kin[states]


def _rows(*columns: np.ndarray) -> np.ndarray:
    """The last column is a strength, which travels as a number to 255."""
    return np.column_stack([*columns[:-1], 255 * columns[-1].clip(0, 1)]).astype(np.uint32)
