"""Each agent converges to what it should, and not to what another should."""

import numpy as np
import pytest
from builders import TABULAR, new_run, takes
from pytest import approx

from bellmap.agents.exact.solver import reachable_states, solve
from bellmap.runs.edits import SetValue
from bellmap.runs.examiner import target_epsilon

TARGET_EPSILON = {
    **dict.fromkeys(["q-learning", "double-q", "q-lambda", "dyna-q", "dyna-q-plus"], 0),
    **dict.fromkeys(["sarsa", "expected-sarsa", "n-step-sarsa", "sarsa-lambda", "mc-control"], 0.5),
    **dict.fromkeys(["td0", "td-lambda", "mc-prediction"], 1),
}


def annealed(world, agent):
    run = new_run(world, agent, **takes(agent, epsilon=0.5, replays=2, kappa=1e-5, lambda_=0.5))
    for alpha in 0.1, 0.01, 0.001, 0.0003:
        run.apply(SetValue("alpha", alpha))
        run.advance(1_000_000)
    return run


def distance(run, epsilon):
    table = run.world.table
    return run.learned().distance(solve(table, run.world.gamma, epsilon), reachable_states(table))


@pytest.mark.parametrize("agent", TABULAR)
@pytest.mark.parametrize("world", ["cat", "two-by-two", "slippery", "russell-norvig"])
def test_it_converges_to_its_own_target(world, agent):
    run = annealed(world, agent)
    own = TARGET_EPSILON[agent]
    assert (1 if run.setup.values.get("policy") == "uniform" else target_epsilon(run.setup)) == own
    others = [distance(run, epsilon) for epsilon in (0, 0.5, 1) if epsilon != own]
    # Dyna's model keeps only an action's latest outcome, so where moves slip it stays noisy.
    assert distance(run, own) < (0.2 if "dyna" in agent else 0.15) * min(others)


@pytest.mark.parametrize("agent", ["td0", "td-lambda", "mc-prediction"])
def test_prediction_finds_the_values_of_the_policy_that_it_is_given(agent):
    def values(world, **settings):
        run = new_run(world, agent, alpha=0.002, **settings)
        run.advance(500_000)
        return run.learned().v

    assert values("random-walk") == approx(np.arange(1, 6) / 6, abs=0.05)
    assert values("two-by-two", policy="optimal")[0] == approx(10)
    assert values("two-by-two", **{"policy.1": "E", "policy.2": "S"})[:2] == approx([-10, -10])


def test_q_learning_is_exact_where_nothing_is_left_to_chance():
    run = new_run("cliff", alpha=1, epsilon=1)
    run.advance(500_000)
    assert distance(run, 0) == approx(0, abs=1e-9)


def test_q_learning_crosses_the_frozen_lake():
    assert annealed("frozen-lake", "q-learning").learned().greedy_value() == approx(0.542, abs=0.01)


def test_the_policy_turns_when_a_reward_is_edited():
    run = new_run("two-by-two")
    run.advance(5_000)
    assert np.flatnonzero(run.learned().best[:8]).tolist() == [2, 7]  # S, then W
    run.apply(SetValue("reward.4", 50))
    run.advance(5_000)
    assert np.flatnonzero(run.learned().best[:8]).tolist() == [1, 6]  # E, then S


def test_an_untrained_agents_greedy_value_is_the_uniform_policys():
    assert new_run("two-by-two").learned().greedy_value() == approx(-5.2357, abs=5e-5)
