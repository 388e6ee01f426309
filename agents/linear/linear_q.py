"""Q-learning with a weighted sum of features for a table (Sutton and Barto, 11.1)."""

from numpy.random import Generator

from ..compiled import entry_point, kernel
from ..method import Approximator, one_step, update_formula
from ..tabular.loop import Job, nothing_to_flush, run_loop
from ..tabular.tables import Settings, Tables, Transition, best_value
from .weights import (
    EXPLORING,
    LINEAR_CONTROL,
    RATE,
    Linear,
    act,
    descend,
    look_up,
    new_q_weights,
    tabulate_q,
)


@kernel
def learn(agent: Tables[Linear], settings: Settings, step: Transition, rng: Generator) -> None:
    look_up(agent, step.next_state)
    bootstrap = best_value(agent, step.next_state)
    descend(agent, settings, step, step.pair, agent.memory.basis.action[step.pair], bootstrap)


@entry_point
def advance(job: Job, agent_rng: Generator, world_rng: Generator) -> None:
    run_loop(act, learn, nothing_to_flush, job, agent_rng, world_rng)


LINEAR_Q = Approximator(
    name="linear-q",
    title="Linear Q",
    family="Linear features",
    summary="Q-learning whose values are sums of weighted features, so that cells learn together.",
    formula=update_formula("Q(s,a)", one_step("max Q(s′,·)")),
    backup="a s max",
    settings=LINEAR_CONTROL,
    schedules={"alpha": RATE, "epsilon": EXPLORING},
    advance=advance,
    seeks="optimal",
    build=new_q_weights,
    tabulate=tabulate_q,
)
