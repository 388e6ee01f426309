"""α and ε fall by themselves until they are given a value, which stays with its kind of agent."""

from itertools import permutations

import pytest
from builders import CLIMBERS, NETWORKS, PARALLEL, new_run
from pytest import approx

from bellmap.agents.deep.methods import ON_SIMULATORS
from bellmap.agents.registry import METHODS
from bellmap.runs.edits import SetValue
from bellmap.runs.setup import Setup
from bellmap.worlds.loading import load_world

SCHEDULED = [
    (world, method.name, name)
    for world, methods in (("cliff", METHODS.values()), ("gym:CartPole-v1", ON_SIMULATORS))
    for method in methods
    for name in method.schedules
]
KINDS = "q-learning", "linear-q", "dqn", "reinforce"


@pytest.mark.parametrize(("world", "agent", "name"), SCHEDULED)
def test_it_falls_to_its_end_and_a_given_value_is_constant(world, agent, name):
    setup = new_run(world, agent, **{f"{name}_schedule": "falling"}).setup
    start, end, length = setup.method.schedules[name]
    found = [setup.values_at(steps, steps)[name] for steps in (0, length / 2, length, 10**15)]
    assert found == approx([start, (start * end) ** 0.5, end, end])
    for given in setup.edited(SetValue(name, 0.25)), new_run(world, agent, **{name: 0.25}).setup:
        assert {given.values_at(steps)[name] for steps in (0, 10**15)} == {0.25}


@pytest.mark.parametrize("agent", NETWORKS + CLIMBERS + PARALLEL)
def test_the_very_next_update_uses_a_given_rate(agent):
    def weights():
        return (run.learned().chances if agent in CLIMBERS else run.network.weights.online).tolist()

    run = new_run("two-by-two", agent, alpha_schedule="falling")
    first = weights()
    run.advance(2_000 if agent in CLIMBERS else 100)
    run.apply(SetValue("alpha", 0))
    learned, updates = weights(), run.updates
    run.advance(2_000 if agent in CLIMBERS else 100)
    assert first != learned == weights() and run.updates > updates


def test_a_linear_agent_uses_the_rate_and_the_exploration_that_are_shown():
    run = new_run("cliff", "linear-q", alpha_schedule="falling", epsilon_schedule="falling")
    run.advance(5_001)
    assert run.latest_updates()["alpha"] == approx([run.setup.values_at(5_000)["alpha"]])
    assert run.policy(run.learned()).min() == approx(run.setup.values_at(5_001)["epsilon"] / 4)


@pytest.mark.parametrize(("before", "after"), list(permutations(KINDS, 2)))
def test_switching_agent_carries_no_rate_and_no_exploration_between_kinds(before, after):
    world = load_world("cliff")
    setup = Setup.of(world, METHODS[before])
    for name in {"alpha", "epsilon"} & setup.values.keys():
        setup = setup.edited(SetValue(name, 0.777))
    assert setup.with_method(METHODS[after]).values == Setup.of(world, METHODS[after]).values


@pytest.mark.parametrize(
    ("before", "after"),
    [("sarsa", "td0"), ("linear-q", "linear-sarsa"), ("dqn", "fitted-q"), tuple(CLIMBERS)],
)
def test_within_a_kind_the_rate_is_kept(before, after):
    setup = new_run("cliff", before, alpha=0.777).setup.with_method(METHODS[after])
    assert setup.values_at(100)["alpha"] == 0.777


def test_a_policy_gradients_schedules_count_only_the_start_of_a_long_episode():
    setup = new_run("cliff", "reinforce").setup
    assert setup.values_at(10**6, 9) == setup.values_at(600, 600) != setup.values_at(601, 601)
