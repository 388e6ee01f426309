"""With no setting given, every approximator learns small worlds of any scale of reward."""

import pytest
from builders import grid

import bellmap
from bellmap.agents.registry import METHODS
from bellmap.runs.setup import Setup

CELLS = """[cells]
G = {{ reward = {0}, end = true }}
P = {{ reward = -{0}, end = true }}
g = {{ reward = {1}, end = true }}
"""
WORLDS = {
    "slippery": "slippery",
    "russell-norvig": "russell-norvig",
    "a small prize nearby": grid("S g . ./. # P ./. . . G", CELLS.format(100, 20), slip=0.1),
    "tiny rewards": grid(
        ". . . G/. # # P/S . . .", CELLS.format(0.01, 0), step_reward=-0.0005, gamma=0.99
    ),
}
FAR_PRIZES = {
    "beside a pit": grid(
        ". . . . S/# G # P .", CELLS.format(10, 0), slip=0.2, step_reward=0, gamma=0.99
    ),
    "beyond a pit": grid(
        ". # # . . ./. G . . P S", CELLS.format(10, 0), slip=0.3, step_reward=0, gamma=0.9
    ),
}
QUICK = ["linear-q", "linear-sarsa", "reinforce", "actor-critic"]


def shortfall(world, agent, steps, seed=0):
    best = bellmap.solve(world).start_value
    return (best - bellmap.train(world, agent, steps=steps, seed=seed).greedy_value) / abs(best)


@pytest.mark.parametrize("agent", QUICK)
@pytest.mark.parametrize("world", [*WORLDS, "cat", "two-by-two", "frozen-lake", "teleport"])
def test_a_compiled_agent_gets_85_percent_in_200_000_steps(world, agent):
    assert shortfall(WORLDS.get(world, world), agent, 200_000) <= 0.15


@pytest.mark.parametrize("agent", ["linear-q", "linear-sarsa"])
@pytest.mark.parametrize("world", FAR_PRIZES)
def test_counting_visits_finds_a_prize_that_is_risky_to_reach(world, agent):
    assert shortfall(FAR_PRIZES[world], agent, 200_000) <= 0.15


def test_linear_sarsa_is_not_held_back_by_the_values_of_its_first_policies():
    assert max(shortfall("frozen-lake", "linear-sarsa", 200_000, n) for n in range(30)) <= 0.15


def test_linear_sarsa_explores_little_enough_to_pass_a_deep_pit():
    cells = "[cells]\nP = { reward = -10, end = true }\ng = { reward = 0.1, end = true }"
    world = grid("G . g S/P . # ./P . . .", cells, step_reward=-0.04, gamma=0.99)
    assert shortfall(world, "linear-sarsa", 200_000) <= 0.15


def test_the_cliffs_long_first_episodes_do_not_use_up_the_schedules_of_reinforce():
    runs = (bellmap.train("cliff", "reinforce", steps=2_000_000, seed=n) for n in range(5))
    assert sorted(run.returns[-100:].mean() for run in runs)[2] > -100  # at random, about −30,000


def test_a_network_starts_on_coordinates_where_one_hot_would_be_too_large():
    world = "\n".join(["S" + "." * 59, *["." * 60] * 58, "." * 59 + "G"])
    assert bellmap.train(world, "dqn", steps=1).settings["features"] == "coordinates"
    with pytest.raises(bellmap.InputError, match="too large for a network on one-hot"):
        bellmap.train(world, "dqn", steps=1, features="one-hot")
    setup = Setup.of(bellmap.load(world).definition, METHODS["dqn"])
    assert setup.with_method(METHODS["linear-q"]).values["features"] == "one-hot"


def test_dqn_does_not_settle_for_a_loop_that_costs_nothing():
    cells = CELLS.format(1, 0.2)
    world = grid("G . P g/. . S ./P . . .", cells, slip=0.1, step_reward=0, gamma=0.99)
    assert shortfall(world, "dqn", 20_000) <= 0.15


@pytest.mark.parametrize("agent", ["dqn", "fitted-q"])
@pytest.mark.parametrize("world", ["slippery", "a small prize nearby"])
def test_a_network_gets_85_percent_in_20_000_steps(world, agent):
    assert shortfall(WORLDS[world], agent, 20_000) <= 0.15


def test_reinforce_finds_the_short_corridors_best_chance():
    runs = [bellmap.train("short-corridor", "reinforce", episodes=20_000, seed=n) for n in range(5)]
    chances = sorted(run.policy[0, run.actions.index("right")] for run in runs)
    assert chances[2] == pytest.approx(0.586, abs=0.01)
    assert chances == pytest.approx([0.586] * 5, abs=0.04)  # the top is flat, so one seed wanders


def test_dqn_is_worse_without_replay_and_without_its_target_network(report):
    variants = report(
        "compare russell-norvig --agent dqn --set features=coordinates --set double=off "
        "--vary replay=on,off --vary target=on,off --seeds 8 --steps 3000 --metric error"
    )["variants"]
    whole, *without = variants
    assert whole["label"] == "dqn, replay=on, target=on"
    assert all(whole["high"][-1] < each["mean"][-1] for each in without)
    assert all(whole["high"][-1] < each["low"][-1] for each in without[:2])
