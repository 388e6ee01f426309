"""Planners: their answers, their sweeps one by one, and their stopping."""

import random

import numpy as np
import pytest
from builders import (
    PLANNER_TABLES,
    PLANNERS,
    entry,
    graph,
    grid,
    new_run,
    random_graph,
    random_grid,
    takes,
)
from pytest import approx
from random_edits import edit_at_random
from references import linear_program

from bellmap.agents.exact.solver import evaluate, solve, start_value
from bellmap.runs.curves import sweep_curve
from bellmap.runs.edits import Paint, SetValue
from bellmap.runs.run import Stretch
from bellmap.runs.solving import solve_world
from bellmap.worlds.catalog import catalog_world
from bellmap.worlds.formats.toml_world import read_toml

every_variant = pytest.mark.parametrize(("planner", "over"), PLANNER_TABLES)
both_sweeps = pytest.mark.parametrize("sweep", ["synchronous", "in-place"])


def optimiser(world, planner, over="v", **settings):
    return new_run(world, planner, **takes(planner, over=over, policy="optimal"), **settings)


def settle(run):
    run.cover(Stretch(episodes=50_000, until_settled=True))
    assert run.settled
    return run.learned()


def best_at(run, state):
    best = run.learned().best
    return [
        a for a, pair in run.world.legal_pairs(run.world.find_state(state)).items() if best[pair]
    ]


@every_variant
@both_sweeps
def test_it_agrees_with_a_linear_program(planner, over, sweep):
    for seed in range(12):
        gamma = (0, 0.5, 0.9, 0.99)[seed % 4]
        world = random_graph(seed, ends=seed % 3 > 0)
        run = optimiser(world, planner, over, sweep=sweep, gamma=gamma, initial_value=seed - 5)
        learned, truth = settle(run), linear_program(world.table, gamma)
        assert learned.v == approx(truth, abs=1e-6)
        assert learned.q == approx(world.table.lookahead(truth, gamma), abs=1e-6)


@pytest.mark.parametrize("planner", PLANNERS)
def test_solving_by_a_planner_agrees_with_a_linear_program(planner):
    for seed in range(8):
        world = random_graph(seed, ends=seed % 2).with_value("gamma", 0.99)
        solved = solve_world(world, method=planner)
        assert solved.method == planner
        assert solved.solution.v == approx(linear_program(world.table, 0.99), abs=1e-7)
        assert solved.solution.best.tolist() == solve(world.table, 0.99).best.tolist()


@pytest.mark.parametrize("planner", PLANNERS)
@pytest.mark.parametrize("world", ["teleport", "frozen-lake", "gambler", "cliff", "maze"])
def test_the_command_gives_one_answer_by_any_method(report, world, planner):
    exact, swept = report(f"solve {world}"), report(f"solve {world} --method {planner}")
    assert swept["v"] == approx(exact["v"], abs=1e-8)
    assert swept["best"] == exact["best"]


@pytest.mark.parametrize("planner", PLANNERS)
def test_solving_by_a_planner_at_gamma_1_names_just_the_unbounded_states(planner):
    rows = ("up", "go", "up", 1, 1), ("down", "go", "down", 1, -1), ("out", "go", "END", 1, 3)
    solved = solve_world(graph(*rows), [SetValue("gamma", 1)], planner)
    assert solved.solution.v.tolist() == [np.inf, -np.inf, 3]


@both_sweeps
@pytest.mark.parametrize("over", "vq")
def test_policy_evaluation_finds_the_uniform_and_a_painted_policys_values(over, sweep):
    run = new_run("corners", "policy-evaluation", over=over, sweep=sweep)
    learned = settle(run)
    v = run.world.table.row_sum(run.policy(learned) * learned.q)
    assert v[1:4] == approx([-14, -20, -22])
    for state, action in ("0,1", "W"), ("0,2", "W"), ("0,3", "W+S"):
        run.apply(SetValue(f"policy.{state}", action))
    assert run.setup.policy[12:16].tolist() == [0, 0, 0.5, 0.5]
    learned, exact = settle(run), evaluate(run.world.table, 1, run.setup.policy)
    assert exact.v[1:3] == approx([-1, -2])
    assert learned.distance(exact, run.world.table.playable) < 1e-6


def test_two_by_twos_first_synchronous_sweep_of_q():
    run = new_run("two-by-two", "q-iteration")
    run.advance(episodes=1)
    assert (run.steps, run.values[:8].tolist()) == (8, [-5, -1, 10, -5, -5, -5, -10, -1])


def test_a_sweep_in_place_reads_what_it_has_just_written():
    run = new_run("two-by-two", "q-iteration", sweep="in-place")
    run.advance(episodes=1)
    assert entry(run, "2", "W") == -1 + 0.9 * 10


@both_sweeps
@pytest.mark.parametrize("over", "vq")
@pytest.mark.parametrize(
    ("world", "gamma", "value"),
    [
        ("frozen-lake", 1, 0.8235),
        ("frozen-lake-8x8", 1, 1),
        ("corners", 1, None),
        ("cliff", 1, -13),
    ],
)
def test_policy_iteration_stops_with_a_policy_that_reaches_an_end(world, gamma, value, over, sweep):
    run = new_run(world, "policy-iteration", gamma=gamma, over=over, sweep=sweep)
    policy, table = run.policy(settle(run)), run.world.table
    best = solve(table, 1).start_value
    assert run.phases < 60
    assert start_value(table, 1, policy) == approx(best, abs=1e-6)
    assert value is None or best == approx(value, abs=5e-5)
    lengths = evaluate(table._replace(rewards=np.ones_like(table.rewards)), 1, policy).v
    assert np.isfinite(lengths).all()


@every_variant
@both_sweeps
def test_the_gambler_has_two_best_stakes_at_51(planner, over, sweep):
    run = optimiser("gambler", planner, over, sweep=sweep)
    assert settle(run).v[[run.world.find_state(s) for s in ("25", "50", "75")]] == approx(
        [0.16, 0.4, 0.64]
    )
    assert best_at(run, "51") == ["1", "49"]


@every_variant
@both_sweeps
def test_stopping_short_of_the_limit_hides_no_tie(planner, over, sweep):
    lake = catalog_world("frozen-lake").with_value("gamma", 1)
    for world in catalog_world("gambler"), lake, random_grid(13), random_grid(38):
        best, table = settle(optimiser(world, planner, over, sweep=sweep)).best, world.table
        assert (best == solve(table, world.gamma).best)[table.spread(table.playable)].all()


def test_solving_by_policy_iteration_keeps_the_ties_at_a_value_of_0():
    world = random_grid(13)
    solved = solve_world(world, method="policy-iteration")
    assert solved.solution.best.tolist() == solve(world.table, world.gamma).best.tolist()


def test_a_loose_tolerance_ties_no_unequal_actions():
    run = new_run("two-by-two", "value-iteration", tolerance=5)
    assert np.flatnonzero(settle(run).best[:8]).tolist() == [2, 7]


@every_variant
@both_sweeps
def test_it_does_not_stop_just_because_the_policy_stands_still(planner, over, sweep):
    run = optimiser("teleport", planner, over, sweep=sweep, gamma=0.99)
    assert settle(run).v == approx(solve(run.world.table, 0.99).v, abs=1e-6)


@every_variant
def test_a_state_with_one_legal_action_is_worth_that(planner, over):
    rows = ("A", "x", "B", 1, 0), ("A", "y", "END", 1, -9), ("B", "x", "END", 1, -5)
    assert settle(optimiser(graph(*rows), planner, over)).v == approx([-4.5, -5])


@every_variant
def test_an_edit_unsettles_it_and_it_finds_the_new_answer(planner, over):
    run = optimiser("russell-norvig", planner, over, gamma=0.9, paid_on="leaving")
    for edit in SetValue("step_reward", -2), Paint((9,), "goal"), Paint((3,), "floor"):
        settle(run)
        run.advance(3)
        run.apply(edit)
        assert not run.settled
        assert settle(run).v == approx(solve(run.world.table, 0.9).v, abs=1e-6)


@pytest.mark.parametrize(("name", "value", "backed_up"), [("gamma", 0.25, 0), ("reward.0,2", 6, 8)])
def test_the_very_next_backup_uses_an_edit(name, value, backed_up):
    run = new_run(grid("S . . G", step_reward=-1), "value-iteration", gamma=0.5, initial_value=4)
    run.advance(1)
    run.apply(SetValue(name, value))
    run.advance(1)
    assert run.values[:2].tolist() == [1, backed_up]


def test_a_sweep_whose_rest_is_painted_over_does_not_end_without_a_step():
    run = new_run(grid("S . ."), "value-iteration")
    run.advance(2)
    run.apply(Paint((2,), "wall"))
    run.advance(episodes=1)
    assert (run.steps, run.episodes) == (4, 1)


def test_policy_iteration_alternates_its_phases():
    run = new_run("two-by-two", "policy-iteration")
    run.cover(Stretch(phases=1))
    assert run.values[:2] == approx([-5.2357, -11.6873], abs=5e-5)
    assert run.policy(run.learned())[:8].tolist() == [0.25] * 8
    run.cover(Stretch(phases=1))
    assert run.values[:2] == approx([-5.2357, -11.6873], abs=5e-5)
    assert np.flatnonzero(run.policy(run.learned())[:8]).tolist() == [2, 7]


@every_variant
@both_sweeps
def test_the_largest_change_is_recorded_and_never_exceeds_its_bound(planner, over, sweep):
    bounded = 0
    for seed in range(4):
        rng, world = random.Random(seed), (random_grid, random_graph)[seed % 2](seed)
        run = new_run(world, planner, sweep=sweep, **takes(planner, over=over))
        before = run.values.copy()
        run.advance(episodes=1)
        assert sweep_curve(run)[1].tolist() == [np.abs(run.values - before).max()]
        for _ in range(15):
            run.advance(rng.randrange(300), episodes=20)
            edit_at_random(run, rng)
        _, change, bound = sweep_curve(run)
        assert not (change > bound + 1e-11).any()
        bounded += np.count_nonzero(change <= bound)
    assert bounded > 100


def test_the_bound_shrinks_by_gamma_each_sweep():
    run = new_run("teleport", "value-iteration")
    run.advance(episodes=20)
    assert sweep_curve(run)[2] == approx(10 * 0.9 ** np.arange(20))


def test_policy_iteration_never_trades_a_way_out_for_a_free_loop():
    rows = [["A", "stay", "A", 1, 0], ["A", "go", "B", 1, 2]]
    rows += [["B", "x", "END", 0.5, -1], ["B", "x", "B", 0.5, 0]]
    run = new_run(read_toml(f"gamma = 1\ntransitions = {rows}", "loop.toml"), "policy-iteration")
    run.cover(Stretch(100_000, until_settled=True))
    assert run.settled
    assert run.learned().greedy_value() == approx(1)
