"""TD(0): learn a fixed policy's state values, one step at a time (Sutton and Barto, 6.1)."""

from numpy.random import Generator

from ..compiled import entry_point, kernel
from ..method import Learner, one_step, update_formula
from .exploration import PREDICTION, follow_policy
from .loop import Job, nothing_to_flush, run_loop
from .tables import Settings, Tables, Transition, move_toward


@kernel
def learn(agent: Tables, settings: Settings, step: Transition, rng: Generator) -> None:
    bootstrap = agent.values[step.next_state]
    move_toward(agent, settings, step, step.state, bootstrap)  # V += α (r + γ bootstrap − V)


@entry_point
def advance(job: Job, agent_rng: Generator, world_rng: Generator) -> None:
    run_loop(follow_policy, learn, nothing_to_flush, job, agent_rng, world_rng)


TD0 = Learner(
    name="td0",
    title="TD(0)",
    family="Temporal difference",
    summary="Follows a given policy, and learns what each state is worth under it.",
    formula=update_formula("V(s)", one_step("V(s′)")),
    backup="s a s",
    settings=PREDICTION,
    advance=advance,
    seeks="policy",
    learns_q=False,
)
