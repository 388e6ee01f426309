"""Double Q-learning: one table picks the next action, the other judges it (Sutton and Barto, 6.7).

The largest of some noisy estimates is too high on average. A second opinion is not.
"""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from ...worlds.table import Floats
from ..compiled import entry_point, kernel
from ..method import Learner, one_step, update_formula
from .exploration import CONTROL, explore, greedily
from .loop import Job, nothing_to_flush, run_loop
from .tables import Settings, Tables, Transition, latest_note, move_toward


class Twins(NamedTuple):
    both: Floats
    """Two rows, Q₁ and Q₂. The agent acts on their mean, which is its `values`."""
    counts: NDArray[np.int64]


def new_twins(agent: Tables) -> Twins:
    return Twins(np.stack([agent.values] * 2), np.stack([agent.counts // 2] * 2))


@kernel
def learn(agent: Tables[Twins], settings: Settings, step: Transition, rng: Generator) -> None:
    both, side = agent.memory.both, int(2 * rng.random())
    own = Tables(
        both[side], agent.memory.counts[side], agent.first_pair, agent.policy, agent.history, ()
    )
    favourite = greedily(own, step.next_state, rng)
    move_toward(own, settings, step, step.pair, both[1 - side, favourite], favourite)
    agent.values[step.pair] = (both[0, step.pair] + both[1, step.pair]) / 2
    agent.counts[step.pair] += 1
    latest_note(agent).side = side


@entry_point
def advance(job: Job, agent_rng: Generator, world_rng: Generator) -> None:
    run_loop(explore, learn, nothing_to_flush, job, agent_rng, world_rng)


DOUBLE_Q = Learner(
    name="double-q",
    title="Double Q",
    family="Temporal difference",
    summary="Keeps two tables, so that noise does not make it overrate the best action.",
    formula=update_formula("Q₁(s,a)", one_step("Q₂(s′,argmax Q₁)")),
    backup="a s max",
    settings=CONTROL,
    advance=advance,
    seeks="optimal",
    memory=new_twins,
)
