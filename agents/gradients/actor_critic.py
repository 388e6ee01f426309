"""Actor-critic: a critic's estimates take the place of returns (Sutton and Barto, 13.5)."""

from dataclasses import replace

from numpy.random import Generator

from ..compiled import entry_point, kernel
from ..tabular.loop import Job, run_loop
from ..tabular.tables import Settings, Tables, Transition
from .ladder import ADVANTAGE, Q_MINUS_V, close_episode, one_step_target
from .reinforce import REINFORCE
from .softmax import Softmax, act, gather, must_close, softmax_settings, train_actor, train_critic


@kernel
def learn(agent: Tables[Softmax], settings: Settings, step: Transition, rng: Generator) -> None:
    held = gather(agent, settings, step)
    train_critic(agent, held, one_step_target(held, settings.gamma))  # TD(0), at every step
    if must_close(agent, settings):
        end_episode(agent, settings, step.next_state, step.discount, rng)


@kernel
def end_episode(
    agent: Tables[Softmax], settings: Settings, state: int, discount: float, rng: Generator
) -> None:
    if close_episode(agent.memory.batch, agent.memory.batch_episodes):
        train_actor(agent, settings, Q_MINUS_V + agent.memory.advantage)


@entry_point
def advance(job: Job, agent_rng: Generator, world_rng: Generator) -> None:
    run_loop(act, learn, end_episode, job, agent_rng, world_rng)


ACTOR_CRITIC = replace(
    REINFORCE,
    name="actor-critic",
    title="Actor-critic",
    summary="Makes an action likelier when a learned critic finds it better than usual.",
    backup="s a s",
    settings=(ADVANTAGE, *softmax_settings(critic_rate=0.1)),
    advance=advance,
)
