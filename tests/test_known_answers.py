"""The catalog against the numbers in the lectures and books that it comes from."""

import numpy as np
import pytest
from builders import END, table_of
from gymnasium.envs.toy_text import FrozenLakeEnv
from pytest import approx

from bellmap.agents.exact.solver import solve
from bellmap.worlds.loading import load_world

CAT_EPISODES = [
    ("2:W,N,S,E,S,W", {"2W": -0.1, "1N": -0.5, "1S": -0.1, "4E": -1, "5S": -0.1, "8W": 1}),
    ("4:W,S", {"4W": -0.5, "4S": 1}),
    ("3:W,S,W,S", {"3W": -0.1, "2S": -1, "5W": -0.05, "4S": 1.9}),
]


@pytest.mark.parametrize(
    ("arguments", "value"),
    [
        ("cat", 1),
        ("two-by-two", 10),
        ("slippery", -5.1966),
        ("cliff", -13),
        ("russell-norvig", 0.7453),
        ("frozen-lake", 0.5420),
        ("frozen-lake --set gamma=1", 0.8235),
    ],
)
def test_start_value(report, arguments, value):
    assert report(f"solve {arguments}")["start_value"] == approx(value, abs=5e-5)


def test_cat_optimal_values(report):
    values = [4, 1, -0.5, 10, 4, 1, 0, 10, 4]
    assert report("solve cat")["v"] == approx(dict(zip("123456789", values, strict=True)))


@pytest.mark.parametrize("episodes", [1, 2, 3])
def test_cat_episodes_give_the_lectures_entries_and_zero_elsewhere(report, episodes):
    scripts, changes = zip(*CAT_EPISODES[:episodes], strict=True)
    trained = report(f"train cat --agent q-learning --script {';'.join(scripts)}")
    q = {s + a: value for s, row in trained["q"].items() for a, value in row.items() if value}
    assert q == approx({name: value for change in changes for name, value in change.items()})
    assert trained["returns"] == [-8, 5, -2][:episodes]


def test_two_by_two_first_sweep():
    table = load_world("two-by-two").table
    q = table.lookahead(np.zeros(4), 0.9)
    assert q[:8].tolist() == [-5, -1, 10, -5, -5, -5, -10, -1]


def test_two_by_two_optimal_and_uniform(report):
    optimal, uniform = report("solve two-by-two"), report("solve two-by-two --policy uniform")
    assert optimal["v"] == approx({"1": 10, "2": 8, "3": 0, "4": 0})
    assert optimal["best"] == {"1": ["S"], "2": ["W"], "3": [], "4": []}
    assert uniform["v"] == approx({"1": -5.2357, "2": -11.6873, "3": 0, "4": 0}, abs=5e-5)


def test_cliff_q_learning_finds_the_edge_and_sarsa_keeps_away(report):
    q_learning = report("train cliff --agent q-learning --episodes 2000")
    sarsa = report("train cliff --agent sarsa --episodes 5000 --set alpha=0.05")
    assert q_learning["greedy_value"] == approx(-13)
    assert sarsa["greedy_value"] in (approx(-15), approx(-17))


@pytest.mark.parametrize("gamma", [0.99, 1])
def test_frozen_lake_is_gymnasiums(gamma):
    theirs = table_of(
        [
            [[(p, END if ends else s, r) for p, s, r, ends in row[a]] for a in (3, 2, 1, 0)]
            for row in FrozenLakeEnv().P.values()
        ]
    )
    assert solve(load_world("frozen-lake").table, gamma).q == approx(solve(theirs, gamma).q)
