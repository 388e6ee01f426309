"""SARSA: learn the values of the policy that is really followed (Sutton and Barto, 6.4).

The target needs the next action, so each transition is held until that action has been taken.
"""

from numpy.random import Generator

from ...worlds.settings import ALPHA, EPSILON
from ..compiled import entry_point, kernel
from .exploration import epsilon_greedy
from .loop import Job, run_loop
from .method import INITIAL_VALUE, Method, one_step_formula
from .tables import Settings, Tables, Transition, hold, is_holding, move_toward, release


@kernel
def learn(agent: Tables, settings: Settings, step: Transition) -> None:
    if is_holding(agent):
        _update_held(agent, settings, step.pair, settings.gamma)
    hold(agent, step)


@kernel
def end_episode(
    agent: Tables, settings: Settings, state: int, discount: float, rng: Generator
) -> None:
    # No next action will be taken, so draw the one that would have been.
    _update_held(agent, settings, epsilon_greedy(agent, settings, state, rng).pair, discount)


@kernel
def _update_held(agent: Tables, settings: Settings, next_pair: int, discount: float) -> None:
    step = release(agent, settings, discount)
    move_toward(agent, settings, step, step.pair, agent.values[next_pair], next_pair)


@entry_point
def advance(job: Job, agent_rng: Generator, world_rng: Generator) -> None:
    run_loop(epsilon_greedy, learn, end_episode, job, agent_rng, world_rng)


SARSA = Method(
    name="sarsa",
    title="SARSA",
    summary="Learns the values of the policy that it follows, exploration included.",
    formula=one_step_formula("Q(s,a)", bootstrap="Q(s′,a′)"),
    settings=(ALPHA, EPSILON, INITIAL_VALUE),
    advance=advance,
)
