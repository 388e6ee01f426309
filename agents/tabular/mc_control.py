"""On-policy Monte Carlo control: act on the mean returns seen so far (Sutton and Barto, 5.4)."""

from numpy.random import Generator

from ..compiled import entry_point, kernel
from ..method import Learner, update_formula
from .exploration import CONTROL, expected_value, explore
from .loop import Job, run_loop
from .returns import VISITS, Episode, learn_returns, new_episode, remember
from .tables import Settings, Tables, Transition


@kernel
def learn(agent: Tables[Episode], settings: Settings, step: Transition, rng: Generator) -> None:
    if remember(agent.memory, settings, step, step.pair):
        end_episode(agent, settings, step.next_state, step.discount, rng)


@kernel
def end_episode(
    agent: Tables[Episode], settings: Settings, state: int, discount: float, rng: Generator
) -> None:
    learn_returns(agent, settings, True, discount, expected_value(agent, settings, state))


@entry_point
def advance(job: Job, agent_rng: Generator, world_rng: Generator) -> None:
    run_loop(explore, learn, end_episode, job, agent_rng, world_rng)


MC_CONTROL = Learner(
    name="mc-control",
    title="MC control",
    family="Monte Carlo",
    summary="Waits for the episode's end, then moves each action's value toward its whole return.",
    formula=update_formula("Q(s,a)", "{target|G}"),
    backup="a s a … end",
    settings=(*CONTROL, VISITS),
    advance=advance,
    seeks="followed",
    memory=new_episode,
)
