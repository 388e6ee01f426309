"""The exact solver, against independent ones and on the worlds where solvers go wrong."""

from math import inf

import numpy as np
import pytest
from builders import END, grid, random_grid, random_table, table_of
from pytest import approx
from references import in_fractions, linear_program

from bellmap.agents.exact.solver import reachable_states, solve, start_value
from bellmap.agents.policies import epsilon_greedy_policy
from bellmap.worlds.loading import load_world

CORNERS = {"rows": "E . . ./. . . ./. S . ./. . . E", "cells": "cells.E.end = true"}


def assert_exact(table, gamma, epsilon=0, note=""):
    solution = solve(table, gamma, epsilon)
    v, q, best = in_fractions(table, gamma, epsilon)
    assert solution.v == approx(v, rel=1e-7, abs=1e-7), note
    assert solution.q == approx(q, rel=1e-7, abs=1e-7), note
    assert solution.best.tolist() == best, note


@pytest.mark.parametrize("gamma", [0, 0.5, 0.9, 0.99, 0.9999])
def test_agrees_with_a_linear_program(gamma):
    for seed in range(15):
        for table in random_table(seed, size=20), random_grid(seed, side=9).table:
            truth = linear_program(table, gamma)
            assert solve(table, gamma).v == approx(truth, rel=1e-6, abs=1e-6), f"seed {seed}"


@pytest.mark.parametrize(("gamma", "epsilon"), [(1, 0), (1, 0.1), (1, 1), (0.999, 0), (0.9, 0.1)])
def test_agrees_with_exact_arithmetic(gamma, epsilon):
    for seed in range(200 if (gamma, epsilon) == (1, 0) else 40):
        assert_exact(random_table(seed), gamma, epsilon, f"table {seed}")
    for seed in range(12):
        assert_exact(random_grid(seed, side=4).table, gamma, epsilon, f"grid {seed}")


def test_the_random_tables_hold_every_kind_of_value():
    values = np.concatenate([solve(random_table(seed), 1).v for seed in range(40)])
    assert {-inf, -1, 0, 1, inf} <= set(values)


@pytest.mark.parametrize(
    ("states", "values"),
    [
        pytest.param(
            [[[(1, 1, 0)], [(1, END, 5)]], [[(1, 1, 1)]], [[(1, END, 3)]]],
            [inf, inf, 3],
            id="a loop that pays",
        ),
        pytest.param(
            [[[(1, 1, 9)], [(1, END, -2)]], [[(1, 1, -1)]], [[(0.001, 1, 0), (0.999, END, 0)]]],
            [-2, -inf, -inf],
            id="a pocket with no exit",
        ),
        pytest.param([[[(1, END, -1)], [(1, 0, 0)]]], [0], id="a free loop beats a costly end"),
        pytest.param([[[(1, 0, 0)], [(1, END, 1)]]], [1], id="a prize beats a free loop"),
        pytest.param(
            [[[(1, 1, 1)], [(1, 0, 0)]], [[(1, END, -2)]]],
            [0, -2],
            id="a free loop beats a prize with a larger loss behind it",
        ),
        pytest.param([[[(1, 1, 1)]], [[(1, 0, -1)]]], [0.5, -0.5], id="a loop that cancels"),
        pytest.param([[[(0.1, 0, 9), (0.9, 0, -1)]]], [0], id="a fair bet for ever"),
    ],
)
def test_undiscounted_values_are_unbounded_in_just_the_right_states(states, values):
    assert solve(table_of(states), 1).v == approx(values)


def test_a_loop_that_wins_only_in_the_limit_is_found():
    """At γ 1 − 1e-7 the end is still better, and under that policy the two actions look equal."""
    table = table_of([[[(1, END, -1 - 2e-8)], [(1, 1, -2)]], [[(1, 0, 2)]]])
    assert solve(table, 1).v == approx([-1, 1], abs=1e-12, rel=0)


def test_a_walled_off_pocket_leaves_the_rest_exact():
    table = grid("S . G # . .", step_reward=-1).table
    assert solve(table, 1).v == approx([0, 1, 0, 0, -inf, -inf])
    assert reachable_states(table).tolist() == [True, True, False, False, False, False]


@pytest.mark.parametrize(("bump", "value"), [(-1, -inf), (0, 0), (1, inf)])
def test_a_policy_that_walks_into_a_wall(bump, value):
    table = grid("S . G", bump_reward=bump).table
    north = (table.action == 0).astype(float)
    assert start_value(table, 1, north) == value
    assert start_value(table, 0.9, north) == approx(10 * bump)


def test_a_policys_value_ignores_loops_that_it_never_reaches():
    table = table_of([[[(1, END, 2)], [(1, 1, 0)]], [[(1, 1, -1)]]])
    assert start_value(table, 1, np.array([1.0, 0.0, 1.0])) == approx(2)


def test_the_start_value_is_the_mean_over_starts():
    assert solve(grid("S S G").table, 0.5).start_value == approx(0.75)


@pytest.mark.parametrize("world", [load_world("frozen-lake"), grid(**CORNERS, step_reward=-1)])
def test_equal_policies_do_not_stop_it_from_finding_one_that_ends(world):
    solution = solve(world.table, 1)
    policy = epsilon_greedy_policy(world.table, solution.best)
    assert solution.start_value != 0
    assert start_value(world.table, 1, policy) == approx(solution.start_value)


def test_the_uniform_policy_on_sutton_and_bartos_corners():
    table = grid(**CORNERS, step_reward=-1).table
    assert solve(table, 1, epsilon=1).v[:4] == approx([0, -14, -20, -22])


@pytest.mark.parametrize("gamma", [0.99, 0.99999])
def test_values_converge_long_after_the_policy_stands_still(gamma):
    assert solve(table_of([[[(1, 0, 1)], [(1, 0, 0)]]]), gamma).v == approx([1 / (1 - gamma)], 1e-9)


def test_the_best_value_is_over_legal_actions_only():
    table = table_of([[[(1, 1, 0)], [(1, END, -7)]], [[(1, END, -5)]]])
    assert solve(table, 1).v == approx([-5, -5])


def test_repeated_outcomes_add_up():
    table = table_of([[[(0.25, 0, 1), (0.25, 0, 1), (0.5, END, 0)]]])
    assert solve(table, 1).v == approx([1])
    assert solve(table, 0.5).v == approx([2 / 3])


def test_rounding_does_not_hide_the_gamblers_tie():
    def bet(capital, stake):
        won, lost = capital + stake, capital - stake
        return [(0.4, END, 1) if won == 100 else (0.4, won, 0), (0.6, lost or END, 0)]

    stakes = [[bet(c, stake) for stake in range(1, min(c, 100 - c) + 1)] for c in range(1, 100)]
    table = table_of([[[(1, END, 0)]], *stakes])
    solution = solve(table, 1)
    assert solution.v[[25, 50, 75]] == approx([0.16, 0.4, 0.64])
    assert (np.flatnonzero(solution.best[table.pairs(51)]) + 1).tolist() == [1, 49]


def test_rounding_does_not_hide_a_tie_at_zero():
    assert_exact(random_table(984), 1)


@pytest.mark.parametrize("gamma", [0.5, 1])
def test_a_fair_bet_ties_with_not_betting(gamma):
    table = table_of(
        [[[(1, END, 0)], [(0.7, END, 3), (0.3, END, -7)], [(0.1, END, 3), (0.9, END, -1 / 3)]]]
    )
    assert solve(table, gamma).best.all()


def test_tiny_values_still_point_the_way():
    table = grid("S" + "." * 200 + "G").table
    solution = solve(table, 0.5)
    assert solution.start_value == approx(0.5**200, rel=1e-9, abs=0)
    assert solution.best[:4].tolist() == [False, True, False, False]


@pytest.mark.parametrize("gamma", [0.9, 1])
def test_solving_can_be_abandoned(gamma):
    def give_up():
        raise TimeoutError

    with pytest.raises(TimeoutError):
        solve(load_world("slippery").table, gamma, checkpoint=give_up)
