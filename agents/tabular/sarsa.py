"""SARSA: learn the values of the policy that is really followed (Sutton and Barto, 6.4).

The target needs the next action, so each transition is held until that action has been taken.
"""

from numpy.random import Generator

from ..compiled import entry_point, kernel
from ..method import Learner, one_step, update_formula
from .exploration import CONTROL, explore
from .loop import Job, run_loop
from .pending import Pending, count_waiting, hold, one_pending, release
from .tables import Settings, Tables, Transition, move_toward


@kernel
def learn(agent: Tables[Pending], settings: Settings, step: Transition, rng: Generator) -> None:
    if count_waiting(agent.memory):
        _update_held(agent, settings, step.pair, settings.gamma)
    hold(agent.memory, step)


@kernel
def end_episode(
    agent: Tables[Pending], settings: Settings, state: int, discount: float, rng: Generator
) -> None:
    if count_waiting(agent.memory):
        # No next action will be taken, so draw the one that would have been.
        _update_held(agent, settings, explore(agent, settings, state, rng).pair, discount)


@kernel
def _update_held(
    agent: Tables[Pending], settings: Settings, next_pair: int, discount: float
) -> None:
    step = release(agent.memory, settings, discount)
    move_toward(agent, settings, step, step.pair, agent.values[next_pair], next_pair)


@entry_point
def advance(job: Job, agent_rng: Generator, world_rng: Generator) -> None:
    run_loop(explore, learn, end_episode, job, agent_rng, world_rng)


SARSA = Learner(
    name="sarsa",
    title="SARSA",
    family="Temporal difference",
    summary="Learns the values of the policy that it follows, exploration included.",
    formula=update_formula("Q(s,a)", one_step("Q(s′,a′)")),
    backup="a s a",
    settings=CONTROL,
    advance=advance,
    seeks="followed",
    memory=one_pending,
)
