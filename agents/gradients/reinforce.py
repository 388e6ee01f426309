"""REINFORCE: make the actions of good episodes likelier (Sutton and Barto, 13.3)."""

from numpy.random import Generator

from ..compiled import entry_point, kernel
from ..method import Approximator
from ..tabular.loop import Job, run_loop
from ..tabular.tables import Settings, Tables, Transition
from .ladder import WEIGHT, close_episode
from .softmax import (
    MOST_STEPS_COUNTED,
    RATE,
    SOFTNESS,
    Softmax,
    act,
    gather,
    must_close,
    new_softmax,
    softmax_settings,
    tabulate,
    train_actor,
    train_critic,
)


@kernel
def learn(agent: Tables[Softmax], settings: Settings, step: Transition, rng: Generator) -> None:
    gather(agent, settings, step)
    if must_close(agent, settings):
        end_episode(agent, settings, step.next_state, step.discount, rng)


@kernel
def end_episode(
    agent: Tables[Softmax], settings: Settings, state: int, discount: float, rng: Generator
) -> None:
    batch = agent.memory.batch
    if close_episode(batch, agent.memory.batch_episodes):
        train_actor(agent, settings, agent.memory.weight)
        # The baseline learns from real returns: in random order, or the last few would decide it.
        count = batch.tally[0].used_steps
        for _ in range(count):
            held = batch.used[int(rng.random() * count)]
            train_critic(agent, held, held.to_go)


@entry_point
def advance(job: Job, agent_rng: Generator, world_rng: Generator) -> None:
    run_loop(act, learn, end_episode, job, agent_rng, world_rng)


REINFORCE = Approximator(
    name="reinforce",
    title="REINFORCE",
    family="Policy gradient",
    summary="Plays a batch of episodes, then makes the actions of the better ones likelier.",
    formula="",
    backup="s a s … end",
    settings=(WEIGHT, *softmax_settings(critic_rate=0.005)),  # returns are noisier than TD targets
    schedules={"alpha": RATE, "entropy": SOFTNESS},
    most_steps_counted=MOST_STEPS_COUNTED,
    advance=advance,
    seeks="optimal",
    learns_q=False,
    samples=True,
    build=new_softmax,
    tabulate=tabulate,
)
