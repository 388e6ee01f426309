"""Eligibility traces: one error updates every entry that was lately visited (Sutton and Barto, 12).

Only the live traces are listed, so a step costs the same in a world of any size.
"""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from ...worlds.settings import Setting
from ...worlds.table import Floats, Indices
from ..compiled import kernel
from .pending import Pending, new_pending
from .tables import NONE, Settings, Tables, Transition, latest_note, move_toward, step_size

LAMBDA = Setting(
    name="lambda",
    symbol="λ",
    label="trace decay",
    help="Each step, every trace shrinks by γλ. At 0 this is the one-step method.",
    default=0.8,
)
TRACE = Setting(
    name="trace",
    label="traces",
    help="A revisit resets its trace to 1, or adds 1 to it, which can diverge at a high α.",
    choices=("replacing", "accumulating"),
    default="replacing",
    folded=True,
)
ACCUMULATING = TRACE.choices.index("accumulating")
TRACED_RATE = "{alpha|α} × {trace|z}"

FAINTEST = 1e-6
"""A trace below this is dropped."""
LARGEST_ERROR = 1e30


class Traces(NamedTuple):
    entries: Indices
    weights: Floats
    live: NDArray[np.int64]
    """How many of those are live, and how many the latest update reached."""
    pending: Pending
    lambda_: float = 0.0
    trace: int = 0


def new_traces(agent: Tables) -> Traces:
    size = len(agent.values)
    return Traces(np.zeros(size, np.uint32), np.zeros(size), np.zeros(2, np.int64), new_pending(1))


@kernel
def move_along_traces(
    agent: Tables[Traces],
    settings: Settings,
    step: Transition,
    entry: int,
    bootstrap: float,
    next_entry: int = NONE,
) -> None:
    """z ← γλz; z(entry) ← 1; and every value moves by α z δ."""
    traces = agent.memory
    error = step.reward + step.discount * bootstrap - agent.values[entry]
    if abs(error) > LARGEST_ERROR:
        agent.history.progress[0].diverged = True
        return
    own, kept, decay = 1.0, 0, settings.gamma * traces.lambda_
    for n in range(traces.live[0]):
        other, weight = traces.entries[n], decay * traces.weights[n]
        if other == entry:
            own += weight if traces.trace == ACCUMULATING else 0.0
        elif weight >= FAINTEST:
            agent.values[other] += step_size(agent, settings, other) * weight * error
            traces.entries[kept], traces.weights[kept] = other, weight
            kept += 1
    traces.entries[kept], traces.weights[kept] = entry, own
    traces.live[0] = traces.live[1] = kept + 1
    move_toward(agent, settings, step, entry, bootstrap, next_entry, own)
    latest_note(agent).trace = own


@kernel
def drop_traces(
    agent: Tables[Traces], settings: Settings, state: int, discount: float, rng: Generator
) -> None:
    agent.memory.live[0] = 0
