"""Dyna-Q: learn from each real step, and then from remembered ones (Sutton and Barto, 8.2)."""

from numpy.random import Generator

from ..compiled import entry_point, kernel
from ..method import Learner, one_step, update_formula
from .exploration import CONTROL, explore
from .loop import Job, nothing_to_flush, run_loop
from .model import REPLAYS, Model, new_model, observe, replay
from .tables import Settings, Tables, Transition, best_value, move_toward


@kernel
def learn(agent: Tables[Model], settings: Settings, step: Transition, rng: Generator) -> None:
    move_toward(agent, settings, step, step.pair, best_value(agent, step.next_state))
    observe(agent, step)
    replay(agent, settings, 0.0, rng)


@entry_point
def advance(job: Job, agent_rng: Generator, world_rng: Generator) -> None:
    run_loop(explore, learn, nothing_to_flush, job, agent_rng, world_rng)


DYNA_Q = Learner(
    name="dyna-q",
    title="Dyna-Q",
    family="Learning a model",
    summary="Q-learning that also replays steps from a model that it has learned.",
    formula=update_formula("Q(s,a)", one_step("max Q(s′,·)")),
    backup="a s max",
    settings=(*CONTROL, REPLAYS),
    advance=advance,
    seeks="optimal",
    memory=new_model,
)
