"""What a method keeps beside its table: models, counts, held steps and traces."""

import numpy as np
import pytest
from builders import (
    TABULAR,
    drive,
    entries,
    entry,
    graph,
    grid,
    new_run,
    takes,
)
from pytest import approx

from bellmap.runs.edits import Replace, SetValue
from bellmap.worlds.errors import InputError


@pytest.mark.parametrize("agent", ["dyna-q", "dyna-q-plus"])
def test_a_replay_uses_an_edited_reward(agent):
    run = new_run(grid("3 S 7"), agent, alpha=1, **takes(agent, kappa=0))
    drive(run, "W")
    run.apply(SetValue("reward.0,0", 9))
    drive(run, "E")
    assert entry(run, "0,1", "W") == 9


@pytest.mark.parametrize("agent", ["dyna-q", "dyna-q-plus"])
def test_a_model_learned_at_gamma_0_still_knows_an_end(agent):
    world = graph(("A", "x", "END", 1, 1), ("A", "y", "END", 1, 0))
    run = new_run(world, agent, alpha=1, gamma=0, **takes(agent, kappa=0))
    drive(run, "x")
    run.apply(SetValue("gamma", 0.9))
    drive(run, "y")
    assert entry(run, "A", "x") == 1


def test_a_model_does_not_mix_up_rewards_when_a_tables_rows_shift():
    before = ("A", "x", "END", 0.5, 1), ("A", "x", "END", 0.5, 1), ("A", "y", "END", 1, 2)
    after = ("A", "x", "END", 1, 1), ("A", "y", "END", 0.5, 2), ("A", "y", "END", 0.5, 2)
    for seed in range(6):
        run = new_run(graph(*before), "dyna-q", alpha=1, seed=seed)
        drive(run, "x")
        run.apply(Replace(graph(*after)))
        drive(run, "y")
        assert entries(run).tolist() == [1, 2]


@pytest.mark.parametrize("agent", TABULAR)
def test_a_new_action_leaves_the_averages_of_the_others_as_they_were(agent):
    rows = [("A", "x", "END", 1, 0), ("B", "y", "END", 1, 0)]
    run = new_run(graph(*rows), agent, step_size="1/k", **takes(agent, replays=0))
    drive(run, "x" * 100)
    run.apply(Replace(graph(*rows, ("A", "y", "END", 1, 0))))
    run.apply(SetValue("reward.A.x", 101))
    drive(run, "x")
    assert entry(run, "A", "x") == approx(1, abs=0.02)


@pytest.mark.parametrize(
    ("agent", "settings", "values"),
    [
        ("n-step-sarsa", {"n": 2}, [0, 4, 8]),
        ("n-step-sarsa", {"n": 9}, [2, 4, 8]),
        ("mc-control", {}, [2, 4, 8]),
        ("mc-prediction", {}, [2, 4, 8]),
        *(
            (name, {"lambda": 0.5}, [0.5, 2, 8])
            for name in ("td-lambda", "sarsa-lambda", "q-lambda")
        ),
    ],
    ids=str,
)
def test_the_tail_of_an_episode_is_flushed(agent, settings, values):
    run = new_run(grid("S . . 8"), agent, alpha=1, gamma=0.5, **settings)
    drive(run, "EEE")
    assert [entry(run, f"0,{column}", "E") for column in range(3)] == values


def test_traces_that_diverge_stop_the_run_and_say_why():
    run = new_run("corners", "td-lambda", alpha=1, trace="accumulating", **{"lambda": 1})
    with pytest.raises(InputError, match="diverged"):
        run.advance(200_000)
    assert np.isfinite(entries(run)).all()
