"""n-step SARSA: sum n real rewards before leaning on the table (Sutton and Barto, 7.2)."""

from typing import NamedTuple

from numpy.random import Generator

from ...worlds.settings import Setting
from ..compiled import entry_point, kernel
from ..method import Learner, update_formula
from .exploration import CONTROL, explore
from .loop import Job, run_loop
from .pending import Pending, count_waiting, hold, new_pending, release
from .tables import Settings, Tables, Transition, latest_note, move_toward

N = Setting(
    name="n",
    symbol="n",
    label="steps",
    help="How many real rewards go into each target.",
    low=1,
    high=100,
    default=4,
    whole=True,
)


class Window(NamedTuple):
    pending: Pending
    n: int = 1


@kernel
def learn(agent: Tables[Window], settings: Settings, step: Transition, rng: Generator) -> None:
    while count_waiting(agent.memory.pending) >= agent.memory.n:
        _update_oldest(agent, settings, step.pair, settings.gamma)
    hold(agent.memory.pending, step)


@kernel
def end_episode(
    agent: Tables[Window], settings: Settings, state: int, discount: float, rng: Generator
) -> None:
    if count_waiting(agent.memory.pending):
        next_pair = explore(agent, settings, state, rng).pair
        while count_waiting(agent.memory.pending):
            _update_oldest(agent, settings, next_pair, discount)


@kernel
def _update_oldest(
    agent: Tables[Window], settings: Settings, next_pair: int, discount: float
) -> None:
    steps = release(agent.memory.pending, settings, discount)
    move_toward(agent, settings, steps, steps.pair, agent.values[next_pair], next_pair)
    note, waiting = latest_note(agent), agent.memory.pending.waiting[0]
    note.first_step, note.stop_step = waiting.oldest - 1, waiting.stop


@entry_point
def advance(job: Job, agent_rng: Generator, world_rng: Generator) -> None:
    run_loop(explore, learn, end_episode, job, agent_rng, world_rng)


N_STEP_SARSA = Learner(
    name="n-step-sarsa",
    title="n-step SARSA",
    family="Multi-step",
    summary="Sums n real rewards before it bootstraps: SARSA at n = 1, Monte Carlo at a large n.",
    formula=update_formula("Q(s,a)", "{reward|Σγᵏr} + {weight|γⁿ} × {bootstrap|Q(sₙ,aₙ)}"),
    backup="a s … s a",
    settings=(*CONTROL, N),
    advance=advance,
    seeks="followed",
    memory=lambda agent: Window(new_pending(128)),
)
