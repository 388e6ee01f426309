"""Dyna-Q+: a bonus for what has long gone untried, in case it changed (Sutton and Barto, 8.3)."""

from numpy.random import Generator

from ...worlds.settings import Setting
from ..compiled import entry_point, kernel, span
from ..method import Learner, one_step, update_formula
from .exploration import CONTROL, explore
from .loop import Job, nothing_to_flush, run_loop
from .model import REPLAYS, Model, new_model, observe, outcome_of, replay
from .tables import NONE, Settings, Tables, Transition, best_value, move_toward

KAPPA = Setting(
    name="kappa",
    symbol="κ",
    label="curiosity",
    help="A replayed step pays κ √(steps since it was really tried) on top.",
    high=1_000,
    default=0.001,
)


@kernel
def learn(agent: Tables[Model], settings: Settings, step: Transition, rng: Generator) -> None:
    move_toward(agent, settings, step, step.pair, best_value(agent, step.next_state))
    if agent.memory.place[step.pair] == NONE:
        # Untried actions are replayed too, as if they stayed put and paid nothing.
        for pair in range(*span(agent.first_pair, step.state)):
            guess = outcome_of(agent.memory, pair)
            guess.entered, guess.next_state, guess.reward_index = step.state, step.state, NONE
    observe(agent, step)
    replay(agent, settings, agent.memory.kappa, rng)


@entry_point
def advance(job: Job, agent_rng: Generator, world_rng: Generator) -> None:
    run_loop(explore, learn, nothing_to_flush, job, agent_rng, world_rng)


DYNA_Q_PLUS = Learner(
    name="dyna-q-plus",
    title="Dyna-Q+",
    family="Learning a model",
    summary="Dyna-Q that grows curious about whatever it has not tried for long.",
    formula=update_formula("Q(s,a)", one_step("max Q(s′,·)")),
    backup="a s max",
    settings=(*CONTROL, REPLAYS, KAPPA),
    advance=advance,
    seeks="optimal",
    memory=new_model,
)
