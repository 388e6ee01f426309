"""SARSA(λ): pass each error back to the actions that led to it (Sutton and Barto, 12.7)."""

from numpy.random import Generator

from ..compiled import entry_point, kernel
from ..method import Learner, one_step, update_formula
from .exploration import CONTROL, explore
from .loop import Job, run_loop
from .pending import count_waiting, hold, release
from .tables import Settings, Tables, Transition
from .traces import LAMBDA, TRACE, TRACED_RATE, Traces, drop_traces, move_along_traces, new_traces


@kernel
def learn(agent: Tables[Traces], settings: Settings, step: Transition, rng: Generator) -> None:
    if count_waiting(agent.memory.pending):
        _update_held(agent, settings, step.pair, settings.gamma)
    hold(agent.memory.pending, step)


@kernel
def end_episode(
    agent: Tables[Traces], settings: Settings, state: int, discount: float, rng: Generator
) -> None:
    if count_waiting(agent.memory.pending):
        _update_held(agent, settings, explore(agent, settings, state, rng).pair, discount)
    drop_traces(agent, settings, state, discount, rng)


@kernel
def _update_held(
    agent: Tables[Traces], settings: Settings, next_pair: int, discount: float
) -> None:
    step = release(agent.memory.pending, settings, discount)
    move_along_traces(agent, settings, step, step.pair, agent.values[next_pair], next_pair)


@entry_point
def advance(job: Job, agent_rng: Generator, world_rng: Generator) -> None:
    run_loop(explore, learn, end_episode, job, agent_rng, world_rng)


SARSA_LAMBDA = Learner(
    name="sarsa-lambda",
    title="SARSA(λ)",
    family="Multi-step",
    summary="SARSA that shares each error among the actions lately taken.",
    formula=update_formula("Q(s,a)", one_step("Q(s′,a′)"), TRACED_RATE),
    backup="a s a λ",
    settings=(*CONTROL, LAMBDA, TRACE),
    advance=advance,
    seeks="followed",
    memory=new_traces,
)
