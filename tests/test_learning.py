"""Each agent converges to what it should, and not to what another should."""

import numpy as np
import pytest
from builders import new_run
from pytest import approx

from bellmap.agents.exact.solver import reachable_states, solve
from bellmap.runs.edits import SetValue
from bellmap.runs.examiner import target_epsilon

TARGET_EPSILON = {"q-learning": 0, "sarsa": 0.5, "td0": 1}


def annealed(world, agent):
    run = new_run(world, agent, **({} if agent == "td0" else {"epsilon": 0.5}))
    for alpha in 0.1, 0.01, 0.001, 0.0003:
        run.apply(SetValue("alpha", alpha))
        run.advance(1_000_000)
    return run


def distance(run, epsilon):
    table = run.world.table
    return run.learned().distance(solve(table, run.world.gamma, epsilon), reachable_states(table))


@pytest.mark.parametrize("agent", TARGET_EPSILON)
@pytest.mark.parametrize("world", ["cat", "two-by-two", "slippery", "russell-norvig"])
def test_it_converges_to_its_own_target(world, agent):
    run = annealed(world, agent)
    own = TARGET_EPSILON[agent]
    assert target_epsilon(run.setup) == own or run.setup.values["policy"] == "uniform"
    others = [distance(run, epsilon) for epsilon in TARGET_EPSILON.values() if epsilon != own]
    assert distance(run, own) < 0.15 * min(others)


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
