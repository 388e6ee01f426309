"""TD(0): learn a fixed policy's state values, one step at a time (Sutton and Barto, 6.1)."""

from numpy.random import Generator

from ...worlds.settings import ALPHA
from ..compiled import entry_point, kernel
from .exploration import uniformly
from .loop import Job, nothing_to_flush, run_loop
from .method import INITIAL_VALUE, Method, one_step_formula
from .tables import Settings, Tables, Transition, move_toward


@kernel
def learn(agent: Tables, settings: Settings, step: Transition) -> None:
    bootstrap = agent.values[step.next_state]
    move_toward(agent, settings, step, step.state, bootstrap)  # V += α (r + γ bootstrap − V)


@entry_point
def advance(job: Job, agent_rng: Generator, world_rng: Generator) -> None:
    run_loop(uniformly, learn, nothing_to_flush, job, agent_rng, world_rng)


TD0 = Method(
    name="td0",
    title="TD(0)",
    summary="Acts at random, and learns what each state is worth under that policy.",
    formula=one_step_formula("V(s)", bootstrap="V(s′)"),
    settings=(ALPHA, INITIAL_VALUE),
    advance=advance,
    learns_q=False,
)
