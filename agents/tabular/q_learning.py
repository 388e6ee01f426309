"""Q-learning: learn the greedy policy's values while following another (Sutton and Barto, 6.5)."""

from numpy.random import Generator

from ...worlds.settings import ALPHA, EPSILON
from ..compiled import entry_point, kernel
from .exploration import epsilon_greedy
from .loop import Job, nothing_to_flush, run_loop
from .method import INITIAL_VALUE, Method, one_step_formula
from .tables import Settings, Tables, Transition, best_value, move_toward


@kernel
def learn(agent: Tables, settings: Settings, step: Transition) -> None:
    bootstrap = best_value(agent, step.next_state)
    move_toward(agent, settings, step, step.pair, bootstrap)  # Q += α (r + γ bootstrap − Q)


@entry_point
def advance(job: Job, agent_rng: Generator, world_rng: Generator) -> None:
    run_loop(epsilon_greedy, learn, nothing_to_flush, job, agent_rng, world_rng)


Q_LEARNING = Method(
    name="q-learning",
    title="Q-learning",
    summary="Learns the values of acting greedily, even while it explores.",
    formula=one_step_formula("Q(s,a)", bootstrap="max Q(s′,·)"),
    settings=(ALPHA, EPSILON, INITIAL_VALUE),
    advance=advance,
    off_policy=True,
)
