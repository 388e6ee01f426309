"""Watkins's Q(λ): traces for Q-learning (Sutton and Barto, 12.10)."""

from numpy.random import Generator

from ..compiled import entry_point, kernel
from ..method import Learner, one_step, update_formula
from .exploration import CONTROL, explore
from .loop import Job, run_loop
from .tables import Settings, Tables, Transition, best_value
from .traces import LAMBDA, TRACE, TRACED_RATE, Traces, drop_traces, move_along_traces, new_traces


@kernel
def learn(agent: Tables[Traces], settings: Settings, step: Transition, rng: Generator) -> None:
    if agent.values[step.pair] < best_value(agent, step.state):
        # What follows is no longer the greedy policy's doing, so earlier actions get no share.
        drop_traces(agent, settings, step.state, step.discount, rng)
    move_along_traces(agent, settings, step, step.pair, best_value(agent, step.next_state))


@entry_point
def advance(job: Job, agent_rng: Generator, world_rng: Generator) -> None:
    run_loop(explore, learn, drop_traces, job, agent_rng, world_rng)


Q_LAMBDA = Learner(
    name="q-lambda",
    title="Q(λ)",
    family="Multi-step",
    summary="Q-learning with traces, which it cuts at any action that is not the best.",
    formula=update_formula("Q(s,a)", one_step("max Q(s′,·)"), TRACED_RATE),
    backup="a s max λ",
    settings=(*CONTROL, LAMBDA, TRACE),
    advance=advance,
    seeks="optimal",
    memory=new_traces,
)
