"""Measures every rung of the policy-gradient ladder under a run's present policy."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import sparray

from ..agents.exact.solver import Solution, evaluate
from ..agents.gradients.ladder import LEARNED, new_batch
from ..agents.gradients.variance import ladder_scores, rung_weights
from ..worlds.table import Floats
from .learner_run import LearnerRun

MOST_STATES_FOR_BIAS = 2_500


class Trial(NamedTuple):
    """Some episodes, and the two factors of each step's ∇log π."""

    steps: NDArray[np.void]
    features: sparray
    scores: Floats
    mean_return: float


def play_trial(run: LearnerRun, episodes: int, most_steps: int) -> Trial:
    """By a copy of the agent that does not learn. The run itself is left alone."""
    still = {"alpha": 0.0, "alpha_schedule": "constant", "critic_alpha": 0.0}
    own = {**run.setup.own, **still, "batch_episodes": episodes}
    copy = LearnerRun(replace(run.setup, world=run.world.unchanging(), own=own))
    batch, learned = new_batch(most_steps), run.agent.memory
    memory = learned._replace(
        preferences=learned.preferences.copy(), moments=copy.agent.memory.moments, batch=batch
    )
    copy.agent = copy.agent._replace(memory=memory._replace(critic=learned.critic.copy()))
    copy.begin()
    copy.advance(most_steps, episodes)

    table, tally = run.world.table, batch.tally[0]
    steps = np.asarray(batch.used)[: tally["used_steps"]]
    chances = np.zeros((table.n_states, len(run.world.action_names)))
    chances[table.spread(np.arange(table.n_states)), table.action] = run.policy(run.learned())
    scores = -chances[steps["state"]]
    scores[np.arange(len(steps)), table.action[steps["pair"]]] += 1
    features = learned.basis.features.matrix[steps["state"]]
    return Trial(steps, features, scores, float(tally["next_baseline"]))


def with_exact_critic(steps: NDArray[np.void], exact: Solution) -> NDArray[np.void]:
    steps = steps.copy()
    steps["value"], steps["next_value"] = exact.v[steps["state"]], exact.v[steps["next_state"]]
    steps["q"] = exact.q[steps["pair"]]
    return steps


def measure_ladder(run: LearnerRun, trial: Trial) -> Floats:
    """Each rung's variance, then its squared bias: NaN where the exact values are not to be had."""
    world, fades = run.world, run.setup.values["fade"] == "on"
    weights = rung_weights(trial.steps, world.gamma, trial.mean_return, fades)
    unbiased, known = weights.copy(), False
    if world.n_states <= MOST_STATES_FOR_BIAS:
        exact = evaluate(world.table, world.gamma, run.policy(run.learned()))
        steps = with_exact_critic(trial.steps, exact)
        if known := bool(np.isfinite([steps[name] for name in ("value", "next_value", "q")]).all()):
            unbiased[LEARNED + 1 :] = rung_weights(steps, world.gamma, 0, fades)[LEARNED + 1 :]
    scores = ladder_scores(weights, unbiased, trial.steps["last"], trial.features, trial.scores)
    scores[1, LEARNED + 1 :] *= 1 if known else np.nan
    return scores
