"""Monte Carlo prediction: average the returns that follow each state (Sutton and Barto, 5.1)."""

from numpy.random import Generator

from ..compiled import entry_point, kernel
from ..method import Learner, update_formula
from .exploration import PREDICTION, follow_policy
from .loop import Job, run_loop
from .returns import VISITS, Episode, learn_returns, new_episode, remember
from .tables import Settings, Tables, Transition


@kernel
def learn(agent: Tables[Episode], settings: Settings, step: Transition, rng: Generator) -> None:
    if remember(agent.memory, settings, step, step.state):
        end_episode(agent, settings, step.next_state, step.discount, rng)


@kernel
def end_episode(
    agent: Tables[Episode], settings: Settings, state: int, discount: float, rng: Generator
) -> None:
    learn_returns(agent, settings, False, discount, agent.values[state])


@entry_point
def advance(job: Job, agent_rng: Generator, world_rng: Generator) -> None:
    run_loop(follow_policy, learn, end_episode, job, agent_rng, world_rng)


MC_PREDICTION = Learner(
    name="mc-prediction",
    title="MC prediction",
    family="Monte Carlo",
    summary="Follows a given policy, and averages the whole returns that follow each state.",
    formula=update_formula("V(s)", "{target|G}"),
    backup="s a s … end",
    settings=(*PREDICTION, VISITS),
    advance=advance,
    seeks="policy",
    memory=new_episode,
    learns_q=False,
)
