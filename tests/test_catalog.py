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


def test_four_rooms_has_104_cells_and_a_goal_two_doors_away():
    rooms = catalog_world("four-rooms")
    assert (rooms.terrain.height, rooms.terrain.width, len(rooms.states())) == (11, 11, 104)
    assert moves_to_the_goal(rooms) == approx(16)


def test_baird_has_the_books_weights_and_its_expected_td_update_diverges():
    world = catalog_world("baird")
    senses, x = world.senses, world.senses.features
    assert (world.names, world.action_names) == (tuple("1234567"), ("dashed", "solid"))
    assert world.start == approx([1 / 7] * 7)
    assert senses.off_policy == ("solid", 6 / 7)
    assert (x @ senses.weights).tolist() == [3] * 6 + [12]
    assert values(world, world.names) == [0] * 7
    assert world.table.lookahead(np.arange(7.0), 1) == approx([2.5, 6] * 7)

    weights = senses.weights.copy()
    for _ in range(1000):  # figure 11.2, right
        weights += 0.01 / 7 * x.T @ (world.gamma * x[6] @ weights - x @ weights)
    assert 300 < weights[7] < 400


def test_the_short_corridor_is_best_walked_at_random():
    world = catalog_world("short-corridor")
    assert world.senses.features.tolist() == [[1], [1], [1], [0]]
    assert values(world, "123") == approx([-3, -2, -1])

    def start_value(right):
        moves, rows = np.zeros((4, 4)), world.transitions
        moves[rows.state, rows.next_state] = np.where(rows.action, right, 1 - right)
        return np.linalg.solve(np.eye(4) - moves, [-1, -1, -1, 0])[0]

    right = max(np.arange(1, 1000) / 1000, key=start_value)
    assert (right, start_value(right)) == approx((0.586, -11.657), abs=5e-4)


def test_catch_can_always_be_won_in_nine_moves():
    world = catalog_world("catch")
    starts = [f"0,{ball},2" for ball in range(5)]
    assert world.action_names == ("left", "stay", "right")
    assert world.start[[*map(world.find_state, starts)]] == approx([0.2] * 5)
    assert values(world, starts) == approx([0.99**8] * 5)
    assert solve(world.table, 1).start_value == approx(1)
    assert solve(world.table, 1, 1).start_value == approx(-0.6)  # one ball in five, by luck
    assert best(world, "8,0,1") == ["left"]


def test_catch_shows_the_ball_and_the_paddle():
    world = catalog_world("catch")
    senses, falling, caught = world.senses, world.find_state("3,4,1"), world.find_state("9,2,2")
    assert senses.axes == ("ball row", "ball column", "paddle")
    assert senses.coordinates[falling].tolist() == [3, 4, 1]
    assert senses.pixels[:2] == (10, 5)
    assert senses.pixels.lit[[falling, caught]].tolist() == [[19, 46], [47, -1]]
