"""Expected SARSA: average over the next action, in place of sampling it (Sutton and Barto, 6.6)."""

from numpy.random import Generator

from ..compiled import entry_point, kernel
from ..method import Learner, one_step, update_formula
from .exploration import CONTROL, expected_value, explore
from .loop import Job, nothing_to_flush, run_loop
from .tables import Settings, Tables, Transition, move_toward


@kernel
def learn(agent: Tables, settings: Settings, step: Transition, rng: Generator) -> None:
    bootstrap = expected_value(agent, settings, step.next_state)
    move_toward(agent, settings, step, step.pair, bootstrap)


@entry_point
def advance(job: Job, agent_rng: Generator, world_rng: Generator) -> None:
    run_loop(explore, learn, nothing_to_flush, job, agent_rng, world_rng)


EXPECTED_SARSA = Learner(
    name="expected-sarsa",
    title="Expected SARSA",
    family="Temporal difference",
    summary="Learns what SARSA learns with less noise, by averaging over the next action.",
    formula=update_formula("Q(s,a)", one_step("Σπ Q(s′,·)")),
    backup="a s mean",
    settings=CONTROL,
    advance=advance,
    seeks="followed",
)
