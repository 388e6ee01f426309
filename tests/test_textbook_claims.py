"""What the catalog's worlds are said to teach does happen in them."""

import numpy as np
import pytest
from builders import new_run
from pytest import approx

from bellmap.agents.exact.solver import solve
from bellmap.runs.edits import SetValue


def means(report, line):
    return np.array([variant["mean"] for variant in report(f"compare {line}")["variants"]])


def test_sarsa_earns_more_on_the_cliff_though_q_learning_finds_the_best_path(report):
    line = "cliff --agent sarsa --agent q-learning --episodes 500"
    assert means(report, f"{line} --seeds 200")[:, 400:].mean(1) == approx([-27, -50], abs=2)
    sarsa, q = report(f"compare {line} --seeds 5 --metric greedy-value")["variants"]
    assert float(sarsa["median"][-1]) < q["median"][-1] == -13


def test_exploring_finds_the_best_arm_and_greed_does_not(report):
    line = "bandit --agent q-learning --vary epsilon=0.1,0 --seeds 2000 --steps 1000"
    assert means(report, f"{line} --metric best-action")[:, -1] == approx([0.8, 0.36], abs=0.03)


def test_optimism_and_confidence_bounds_earn_more_than_greed():
    def earned(*changes):
        runs = [new_run("bandit", seed=seed, **dict(changes)) for seed in range(100)]
        for run in runs:
            run.advance(1_000)
        return np.mean([run.returns()[500:] for run in runs])

    greedy = earned(("epsilon", 0))
    assert earned(("epsilon", 0), ("alpha", 0.1), ("initial_value", 5)) > greedy + 0.3
    assert earned(("exploration", "ucb")) > earned(("epsilon", 0.1)) > greedy + 0.2


def test_q_learning_is_lured_left_and_double_q_is_not(report):
    line = "max-bias --agent q-learning --agent double-q --seeds 200 --episodes 100"
    single, double = 1 - means(report, f"{line} --metric best-action").mean(1)
    assert single > 0.6
    assert double < 0.35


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


def test_dyna_q_plus_finds_the_shortcut_and_dyna_q_does_not(report):
    line = "shortcut-maze --agent dyna-q-plus --agent dyna-q --seeds 20 --steps 6000"
    plus, plain = means(report, f"{line} --metric reward")[:, -1_000:].mean(1)
    assert plus > 1 / 16 > plain  # the long way round takes 16 moves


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
