"""Semi-gradient SARSA (Sutton and Barto, 10.1). Each transition waits for the next action."""

from numpy.random import Generator

from ..compiled import entry_point, kernel
from ..method import Approximator, one_step, update_formula
from ..tabular.loop import Job, run_loop
from ..tabular.pending import count_waiting, hold, release
from ..tabular.tables import Settings, Tables, Transition
from .weights import (
    EXPLORING,
    LINEAR_CONTROL,
    RATE,
    Linear,
    act,
    descend,
    new_q_weights,
    tabulate_q,
    weighted_sum,
)


@kernel
def learn(agent: Tables[Linear], settings: Settings, step: Transition, rng: Generator) -> None:
    if count_waiting(agent.memory.pending):
        _update_held(agent, settings, step.pair, settings.gamma)
    hold(agent.memory.pending, step)


@kernel
def end_episode(
    agent: Tables[Linear], settings: Settings, state: int, discount: float, rng: Generator
) -> None:
    if count_waiting(agent.memory.pending):
        # No next action will be taken, so draw the one that would have been.
        _update_held(agent, settings, act(agent, settings, state, rng).pair, discount)


@kernel
def _update_held(
    agent: Tables[Linear], settings: Settings, next_pair: int, discount: float
) -> None:
    (features, action), weights = agent.memory.basis, agent.memory.weights
    step = release(agent.memory.pending, settings, discount)
    bootstrap = weighted_sum(features, step.next_state, weights, action[next_pair])
    descend(agent, settings, step, step.pair, action[step.pair], bootstrap, next_pair)


@entry_point
def advance(job: Job, agent_rng: Generator, world_rng: Generator) -> None:
    run_loop(act, learn, end_episode, job, agent_rng, world_rng)


LINEAR_SARSA = Approximator(
    name="linear-sarsa",
    title="Linear SARSA",
    family="Linear features",
    summary="SARSA whose values are sums of weighted features, so that cells learn together.",
    formula=update_formula("Q(s,a)", one_step("Q(s′,a′)")),
    backup="a s a",
    settings=LINEAR_CONTROL,
    schedules={"alpha": RATE, "epsilon": EXPLORING},
    advance=advance,
    seeks="followed",
    build=new_q_weights,
    tabulate=tabulate_q,
)
