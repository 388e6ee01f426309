"""TD(λ): pass each error back to the states that led to it (Sutton and Barto, 12.2)."""

from numpy.random import Generator

from ..compiled import entry_point, kernel
from ..method import Learner, one_step, update_formula
from .exploration import PREDICTION, follow_policy
from .loop import Job, run_loop
from .tables import Settings, Tables, Transition
from .traces import LAMBDA, TRACE, TRACED_RATE, Traces, drop_traces, move_along_traces, new_traces


@kernel
def learn(agent: Tables[Traces], settings: Settings, step: Transition, rng: Generator) -> None:
    move_along_traces(agent, settings, step, step.state, agent.values[step.next_state])


@entry_point
def advance(job: Job, agent_rng: Generator, world_rng: Generator) -> None:
    run_loop(follow_policy, learn, drop_traces, job, agent_rng, world_rng)


TD_LAMBDA = Learner(
    name="td-lambda",
    title="TD(λ)",
    family="Multi-step",
    summary="Follows a given policy, and shares each error among the states lately visited.",
    formula=update_formula("V(s)", one_step("V(s′)"), TRACED_RATE),
    backup="s a s λ",
    settings=(*PREDICTION, LAMBDA, TRACE),
    advance=advance,
    seeks="policy",
    memory=new_traces,
    learns_q=False,
)
