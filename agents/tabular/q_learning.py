"""Q-learning: learn the greedy policy's values while following another (Sutton and Barto, 6.5)."""

from numpy.random import Generator

from ..compiled import entry_point, kernel
from ..method import Learner, one_step, update_formula
from .exploration import CONTROL, explore
from .loop import Job, nothing_to_flush, run_loop
from .tables import Settings, Tables, Transition, best_value, move_toward


@kernel
def learn(agent: Tables, settings: Settings, step: Transition, rng: Generator) -> None:
    bootstrap = best_value(agent, step.next_state)
    move_toward(agent, settings, step, step.pair, bootstrap)  # Q += α (r + γ bootstrap − Q)


@entry_point
def advance(job: Job, agent_rng: Generator, world_rng: Generator) -> None:
    run_loop(explore, learn, nothing_to_flush, job, agent_rng, world_rng)


Q_LEARNING = Learner(
    name="q-learning",
    title="Q-learning",
    family="Temporal difference",
    summary="Learns the values of acting greedily, even while it explores.",
    formula=update_formula("Q(s,a)", one_step("max Q(s′,·)")),
    backup="a s max",
    settings=CONTROL,
    advance=advance,
    seeks="optimal",
)
