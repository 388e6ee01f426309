"""What the catalog's worlds are said to teach does happen in them."""

import numpy as np
import pytest
from builders import new_run, visits
from pytest import approx

from bellmap.agents.exact.solver import solve
from bellmap.runs.edits import SetValue


def test_exploring_finds_the_best_arm_and_greed_does_not():
    best = {0.1: [], 0: []}
    for seed in range(2_000):
        for epsilon, found in best.items():
            run = new_run("bandit", epsilon=epsilon, seed=seed)
            run.advance(999)
            before = visits(run).copy()
            run.advance(1)
            found.append((visits(run) - before)[run.world.rewards.argmax()])
    assert (np.mean(best[0.1]), np.mean(best[0])) == approx((0.8, 0.36), abs=0.03)


def test_optimism_and_confidence_bounds_earn_more_than_greed():
    def earned(*changes):
        runs = [new_run("bandit", seed=seed, **dict(changes)) for seed in range(100)]
        for run in runs:
            run.advance(1_000)
        return np.mean([run.returns()[500:] for run in runs])

    greedy = earned(("epsilon", 0))
    assert earned(("epsilon", 0), ("alpha", 0.1), ("initial_value", 5)) > greedy + 0.3
    assert earned(("exploration", "ucb")) > earned(("epsilon", 0.1)) > greedy + 0.2


def test_q_learning_is_lured_left_and_double_q_is_not():
    def share_left(agent):
        runs = [new_run("max-bias", agent, seed=seed) for seed in range(200)]
        for run in runs:
            run.advance(episodes=100)
        return np.mean([visits(run)[0] for run in runs]) / 100

    assert share_left("q-learning") > 0.6
    assert share_left("double-q") < 0.35


def test_td_nears_the_random_walks_values_sooner_than_monte_carlo():
    def error(agent, alpha):
        runs = [
            new_run("random-walk", agent, alpha=alpha, initial_value=0.5, seed=seed)
            for seed in range(50)
        ]
        for run in runs:
            run.advance(episodes=30)
        return np.mean([(run.values - np.arange(1, 6) / 6) ** 2 for run in runs])

    assert error("td0", 0.1) < 0.6 * min(error("mc-prediction", a) for a in (0.02, 0.05, 0.1))


def after(steps, world, agent):
    runs = [new_run(world, agent, seed=seed) for seed in range(20)]
    for run in runs:
        run.advance(steps)
    return runs


def test_dyna_q_plus_finds_the_shortcut_and_dyna_q_does_not():
    def found(agent):
        runs = after(6_000, "shortcut-maze", agent)
        through_the_gap = runs[0].world.legal_pairs(runs[0].world.find_state("3,8"))["N"]
        return sum(visits(run)[through_the_gap] > 20 for run in runs)

    assert found("dyna-q-plus") == 20
    assert found("dyna-q") <= 2


def test_dyna_q_plus_gets_round_the_block_sooner_than_dyna_q():
    def goals(agent):
        runs = after(3_000, "blocking-maze", agent)
        return np.array([run.episodes - run.changes_made[0][1] for run in runs])

    plus, plain = goals("dyna-q-plus"), goals("dyna-q")
    assert plus.min() > 20
    assert plus.mean() > 1.5 * plain.mean()


def test_replays_shorten_the_learning_of_the_maze():
    def steps(replays):
        runs = [new_run("maze", "dyna-q", replays=replays, seed=seed) for seed in range(10)]
        for run in runs:
            run.advance(episodes=1)
        first = sum(run.steps for run in runs)
        for run in runs:
            run.advance(episodes=10)
        return sum(run.steps for run in runs) - first

    assert steps(50) < steps(5) < steps(0) / 3


@pytest.mark.parametrize(
    ("world", "step", "moves"),
    [("blocking-maze", 1_000, [10, 16]), ("shortcut-maze", 3_000, [16, 10])],
)
def test_a_maze_changes_once_its_steps_are_done(world, step, moves):
    run = new_run(world)
    run.apply(SetValue("alpha", 0.5))
    for steps, shortest in zip((step - 1, 1), moves, strict=True):
        run.advance(steps)
        assert solve(run.world.table, 0.95).start_value == approx(0.95 ** (shortest - 1))
