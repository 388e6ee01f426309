"""The loop of acting and learning that every tabular method shares."""

from collections.abc import Callable
from typing import NamedTuple

from numpy.random import Generator

from ...worlds.table import Flags, OutcomeTable
from ..compiled import kernel, template
from .exploration import Choice
from .history import MOVES_KEPT, begin_episode, record_episode
from .sampling import sample_noise, sample_outcome, sample_start, way_taken
from .tables import NONE, Settings, Tables, Transition, best_value

ASK = -2

Act = Callable[[Tables, Settings, int, Generator], Choice]
Learn = Callable[[Tables, Settings, Transition, Generator], None]
EndEpisode = Callable[[Tables, Settings, int, float, Generator], None]
"""Takes the state in which the episode stopped, and the discount on whatever would follow."""


class Job(NamedTuple):
    """One call of the loop. It returns on reaching either count."""

    world: OutcomeTable
    agent: Tables
    settings: Settings
    until_steps: int
    until_episodes: int
    forced_pair: int
    """An action chosen by hand, for a job of one step; mostly `NONE`. With `ASK`, the agent only
    chooses, and leaves its choice as the next of its history's moves."""
    cut: bool
    """Whether this job, of no steps, is to give up the episode under way."""
    watched_state: int
    """It also returns on entering this state, which is mostly `NONE`."""
    watched_best: Flags
    """And, unless this is empty, as soon as the best actions are not these."""
    paid: float = 0.0
    """What a simulator has paid for the forced pair, on top of the table's reward."""


@template
def run_loop(
    act: Act,
    learn: Learn,
    end_episode: EndEpisode,
    job: Job,
    agent_rng: Generator,
    world_rng: Generator,
) -> None:
    world, agent, settings, history = job.world, job.agent, job.settings, job.agent.history
    now = history.progress[0]
    watching = job.watched_state != NONE or len(job.watched_best) > 0
    if job.cut:
        now.updates_before = now.updates
        end_episode(agent, settings, now.state, settings.gamma, agent_rng)

    while now.steps < job.until_steps and now.episodes < job.until_episodes:
        state = now.state
        if job.forced_pair < 0:
            pair, explored = act(agent, settings, state, agent_rng)
        else:
            pair, explored = job.forced_pair, False
        move = history.moves[now.steps & (MOVES_KEPT - 1)]
        move.pair, move.explored = pair, explored
        if job.forced_pair == ASK:
            break

        outcome = sample_outcome(world, pair, world_rng)
        ended, paid = world.ends[outcome], world.reward_index[outcome]
        noise = sample_noise(world, paid, world_rng) + job.paid
        step = Transition(
            state,
            pair,
            world.entered[outcome],
            world.next_state[outcome],
            paid,
            noise,
            float(settings.rewards[paid]) + noise,
            0.0 if ended else settings.gamma,  # a step limit is no end, so it keeps γ
            ended,
        )
        history.visits[pair] += 1
        now.updates_before = now.updates
        learn(agent, settings, step, agent_rng)

        move.moved = way_taken(world, state, outcome)
        move.entered, move.next_state, move.reward = step.entered, step.next_state, step.reward
        now.steps += 1
        now.episode_steps += 1
        now.episode_return += step.reward
        now.state = step.next_state

        if ended or now.episode_steps >= settings.max_steps:
            # A continuing task only has its rewards counted in laps; nothing else notices.
            if not settings.continuing:
                end_episode(agent, settings, step.next_state, step.discount, agent_rng)
                now.state = sample_start(world, world_rng)
            record_episode(history, ended or settings.continuing)
            begin_episode(history)
        now.noticed = watching and (step.entered == job.watched_state or _best_differ(job))
        if now.noticed or now.diverged:
            break


@kernel
def _best_differ(job: Job) -> bool:
    agent = job.agent
    for state in range(len(agent.first_pair) - 1 if len(job.watched_best) else 0):
        best = best_value(agent, state)
        for pair in range(agent.first_pair[state], agent.first_pair[state + 1]):
            if (agent.values[pair] == best) != job.watched_best[pair]:
                return True
    return False


@kernel
def nothing_to_flush(
    agent: Tables, settings: Settings, state: int, discount: float, rng: Generator
) -> None:
    """The `end_episode` of a method that carries nothing from step to step."""
