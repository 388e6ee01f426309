"""The loop of acting and learning that every tabular method shares."""

from collections.abc import Callable
from typing import NamedTuple

from numpy.random import Generator

from ...worlds.table import OutcomeTable
from ..compiled import kernel, span, template
from .exploration import Choice
from .history import MOVES_KEPT, History, record_episode
from .tables import NONE, Settings, Tables, Transition

Act = Callable[[Tables, Settings, int, Generator], Choice]
Learn = Callable[[Tables, Settings, Transition], None]
EndEpisode = Callable[[Tables, Settings, int, float, Generator], None]
"""Takes the state in which the episode stopped, and the discount on whatever would follow."""


class Job(NamedTuple):
    """One call of the loop. It returns on reaching either count."""

    world: OutcomeTable
    agent: Tables
    settings: Settings
    history: History
    until_steps: int
    until_episodes: int
    forced_pair: int = NONE
    """An action chosen by hand, for a job of one step."""
    cut: bool = False
    """Whether this job, of no steps, is to give up the episode under way."""


Advance = Callable[[Job, Generator, Generator], None]


@template
def run_loop(
    act: Act,
    learn: Learn,
    end_episode: EndEpisode,
    job: Job,
    agent_rng: Generator,
    world_rng: Generator,
) -> None:
    world, agent, settings, history = job.world, job.agent, job.settings, job.history
    now = history.progress[0]
    if job.cut:
        end_episode(agent, settings, now.state, settings.gamma, agent_rng)

    while now.steps < job.until_steps and now.episodes < job.until_episodes:
        state = now.state
        if job.forced_pair == NONE:
            pair, explored = act(agent, settings, state, agent_rng)
        else:
            pair, explored = job.forced_pair, False

        outcome = _sample_outcome(world, pair, world_rng)
        ended = world.ends[outcome]
        step = Transition(
            state,
            pair,
            world.entered[outcome],
            world.next_state[outcome],
            world.reward_index[outcome],
            float(settings.rewards[world.reward_index[outcome]]),
            0.0 if ended else settings.gamma,  # a step limit is no end, so it keeps γ
        )
        now.updates_before = agent.update_count[0]
        learn(agent, settings, step)

        move = history.moves[now.steps & (MOVES_KEPT - 1)]
        move.pair, move.explored, move.moved = pair, explored, world.moved[outcome]
        move.entered, move.next_state = step.entered, step.next_state
        history.visits[pair] += 1
        now.steps += 1
        now.episode_steps += 1
        now.episode_return += step.reward
        now.state = step.next_state

        if ended or now.episode_steps >= settings.max_steps:
            end_episode(agent, settings, step.next_state, step.discount, agent_rng)
            record_episode(history, ended)
            begin_episode(world, history, world_rng)


@kernel
def nothing_to_flush(
    agent: Tables, settings: Settings, state: int, discount: float, rng: Generator
) -> None:
    """The `end_episode` of a method that carries nothing from step to step."""


@kernel
def _sample_outcome(world: OutcomeTable, pair: int, rng: Generator) -> int:
    first, stop = span(world.first_outcome, pair)
    outcome = first
    if stop - first > 1:
        draw = rng.random()
        for earlier in range(first, stop - 1):
            outcome += world.cumulative[earlier] <= draw
    return outcome


@kernel
def begin_episode(world: OutcomeTable, history: History, rng: Generator) -> None:
    now = history.progress[0]
    starts = world.starts
    now.state = starts[int(rng.random() * len(starts)) if len(starts) > 1 else 0]
    now.episode_steps, now.episode_return = 0, 0.0
