"""Each built-in world against the exact answers in the lectures and books that it comes from."""

from pathlib import Path

import numpy as np
import pytest
from gymnasium.envs.toy_text import FrozenLakeEnv
from pytest import approx

from bellmap.agents.exact.solver import solve
from bellmap.worlds import catalog
from bellmap.worlds.catalog import CATALOG, catalog_world


def edited(name, **settings):
    world = catalog_world(name)
    for setting, value in settings.items():
        world = world.with_value(setting, value)
    return world


def values(world, states, epsilon=0):
    v = solve(world.table, world.gamma, epsilon).v
    return [v[world.find_state(state)] for state in states]


def best(world, state):
    table, flags = world.table, solve(world.table, world.gamma).best
    pairs = table.pairs(world.find_state(state))
    return [world.action_names[table.action[pair]] for pair in pairs if flags[pair]]


def moves_to_the_goal(maze):
    """The goal's 1 is discounted once for every move but the last."""
    return 1 + np.log(solve(maze.table, maze.gamma).start_value) / np.log(maze.gamma)


def test_the_catalog_lists_every_file_and_begins_with_the_cat():
    files = Path(catalog.__file__).parent.glob("*.toml")
    assert sorted(CATALOG) == sorted(path.stem for path in files)
    assert CATALOG[0] == "cat"


@pytest.mark.parametrize("name", CATALOG)
def test_a_world_says_what_it_teaches_and_where_it_is_from(name):
    world = catalog_world(name)
    assert world.name != name
    assert 0 < len(world.teaches) <= 110
    assert world.source
    assert world.continuing == (name in ("mdp-game", "teleport", "baird"))
    assert f"| `{name}` |" in (Path(__file__).parent.parent / "docs/worlds.md").read_text("utf-8")


@pytest.mark.parametrize(
    ("name", "settings", "value"),
    [
        ("slippery", {}, -5.1966),
        ("cliff", {}, -13),
        ("russell-norvig", {}, 0.7453),
        ("russell-norvig", {"paid_on": "leaving"}, 0.7053),
        ("russell-norvig", {"paid_on": "leaving", "step_reward": 0, "gamma": 0.9}, 0.4907),
        ("frozen-lake", {}, 0.5420),
        ("frozen-lake", {"gamma": 1}, 0.8235),
        ("frozen-lake-8x8", {}, 0.4146),
        ("windy", {}, -15),
        ("windy-king", {}, -7),
    ],
)
def test_start_value(name, settings, value):
    world = edited(name, **settings)
    assert solve(world.table, world.gamma).start_value == approx(value, abs=5e-5)


@pytest.mark.parametrize(
    ("name", "epsilon", "states", "expected"),
    [
        ("cat", 0, "1 2 3 4 5 6 8 9", [4, 1, -0.5, 10, 4, 1, 10, 4]),
        ("two-by-two", 0, "1 2", [10, 8]),
        ("two-by-two", 1, "1 2", [-5.2357, -11.6873]),
        ("teleport", 0, "0,1", [24.4194]),
        ("teleport", 1, "0,1", [8.7893]),
        ("corners", 1, "0,0 0,1 0,2 0,3", [0, -14, -20, -22]),
        ("gambler", 0, "0 25 50 75 100", [0, 0.16, 0.4, 0.64, 0]),
        ("random-walk", 0, "A B C D E", np.arange(1, 6) / 6),
        ("random-walk-19", 0, " ".join(map(str, range(1, 20))), np.arange(-9, 10) / 10),
    ],
)
def test_values_of_the_best_or_the_uniform_policy(name, epsilon, states, expected):
    assert values(catalog_world(name), states.split(), epsilon) == approx(expected, abs=5e-5)


def test_two_by_two_goes_south_and_west():
    assert [best(catalog_world("two-by-two"), state) for state in "12"] == [["S"], ["W"]]


def test_the_mdp_game_is_blind_and_noisy():
    game = catalog_world("mdp-game")
    q = solve(game.table, game.gamma).q
    assert q == approx([133.0446, 136.7163, 163.2837, 143.2837], abs=5e-5)
    assert game.blind
    assert game.table.whole_noise
    assert set(game.table.noise[game.table.reward_index]) == {3}


@pytest.mark.parametrize(("gamma", "action"), [(0.668, "1"), (0.669, "2")])
def test_the_mdp_game_turns_on_the_discount(gamma, action):
    assert best(edited("mdp-game", gamma=gamma), "A") == [action]


@pytest.mark.parametrize(("name", "size"), [("frozen-lake", "4x4"), ("frozen-lake-8x8", "8x8")])
def test_the_lakes_have_gymnasiums_maps(name, size):
    letters = FrozenLakeEnv(map_name=size).desc.ravel()
    assert catalog_world(name).terrain.end.tolist() == np.isin(letters, [b"H", b"G"]).tolist()


def test_the_maze_takes_14_moves():
    assert moves_to_the_goal(catalog_world("maze")) == approx(14)


@pytest.mark.parametrize(
    ("name", "step", "before", "after"),
    [("blocking-maze", 1000, 10, 16), ("shortcut-maze", 3000, 16, 10)],
)
def test_a_maze_changes(name, step, before, after):
    maze = catalog_world(name)
    assert maze.suggested == {"alpha": 1, "epsilon": 0.1}
    assert moves_to_the_goal(maze) == approx(before)
    for change in maze.changes:
        assert change.step == step
        maze = maze.painted(change.states, change.brush)
    assert moves_to_the_goal(maze) == approx(after)


def test_max_bias_is_noisy_only_in_b():
    world = catalog_world("max-bias")
    assert solve(world.table, world.gamma).q == approx([-0.1, 0] + [-0.1] * 10)
    assert best(world, "A") == ["right"]
    assert world.table.noise[world.table.reward_index].tolist() == [0, 0] + [1] * 10


def test_the_gambler_has_two_best_stakes_at_51_and_starts_anywhere():
    world = catalog_world("gambler")
    assert best(world, "51") == ["1", "49"]
    assert world.names == tuple(map(str, range(101)))
    assert world.start == approx([0, *[1 / 99] * 99, 0])


def test_the_seed_draws_the_bandits_means():
    bandit = catalog_world("bandit")
    means = np.array([bandit.seeded(seed).table.expect_reward() for seed in range(300)])
    assert bandit.action_names == tuple(map(str, range(1, 11)))
    assert bandit.suggested["step_size"] == "1/k"
    assert (means.mean(), means.std()) == approx((0, 1), abs=0.06)
    assert means.max(axis=1).mean() == approx(1.54, abs=0.1)  # the best of ten normal draws
    assert means[7].tolist() == bandit.seeded(7).table.expect_reward().tolist()
