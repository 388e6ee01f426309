"""Single updates, at the places where implementations of these methods often slip."""

from itertools import product

import numpy as np
import pytest
from builders import (
    CONTROLLERS,
    DRIVABLE,
    EXPLORERS,
    TABLE_LIKE,
    drive,
    entries,
    entry,
    graph,
    grid,
    new_run,
    position,
    takes,
    visits,
)
from pytest import approx

from bellmap.runs.edits import Paint, Place, SetValue
from bellmap.worlds.errors import InputError

every_table = pytest.mark.parametrize("agent", TABLE_LIKE)


def plain_run(world, agent, **settings):
    """Without replays, which would repeat the update that is being looked at."""
    return new_run(world, agent, **takes(agent, replays=0), **settings)


def learned_entry(run, state, action):
    """An entry that was updated once. Double Q shows the mean of two tables, and only one moved."""
    value = entry(run, state, action)
    halved = run.setup.method.name == "double-q"
    return 2 * value - run.setup.values["initial_value"] if halved else value


@pytest.mark.parametrize(
    ("agent", "settings"),
    [
        *product(CONTROLLERS, [{"epsilon": 0}, {"epsilon": 0.5}, {"epsilon": 1}]),
        *product(EXPLORERS, [{"temperature": 1}, {"confidence": 0}]),
    ],
    ids=str,
)
def test_tied_actions_are_taken_equally_often(agent, settings):
    run = plain_run(grid("S"), agent, **settings)
    run.advance(40_000)
    assert visits(run) / run.steps == approx([0.25] * 4, abs=0.01)
    assert run.learned().best.all()


def test_exploring_picks_among_all_actions_and_exploiting_among_the_best():
    run = new_run(grid("1 S 1"), epsilon=0.2, alpha=1, max_steps=1)
    drive(run, "EW")
    run.advance(40_000)
    assert visits(run)[4:8] / run.steps == approx([0.05, 0.45, 0.05, 0.45], abs=0.01)
    assert run.policy(run.learned())[4:8] == approx([0.05, 0.45, 0.05, 0.45])


def test_a_slip_goes_to_each_side_equally_and_never_back():
    run = new_run(grid(". 1 ./4 S 2/. 3 .", slip=0.4))
    drive(run, "N" * 3_000)
    shares = np.bincount(run.returns().astype(int), minlength=5)[1:] / 3_000
    assert shares == approx([0.6, 0.2, 0, 0.2], abs=0.03)


@every_table
@pytest.mark.parametrize(("rows", "target"), [("S .", 5.5), ("S 1", 1)], ids=["limit", "end"])
def test_a_step_limit_bootstraps_and_a_true_end_does_not(agent, rows, target):
    run = plain_run(grid(rows, step_reward=1), agent, alpha=1, initial_value=5, max_steps=1)
    drive(run, "E")
    assert learned_entry(run, "0,0", "E") == approx(target)
    assert (run.episodes, position(run)) == (1, 0)


@pytest.mark.parametrize("agent", [agent for agent in TABLE_LIKE if agent != "double-q"])
def test_a_cut_episode_bootstraps_from_its_last_state_not_the_next_start(agent):
    run = plain_run(
        grid("S . 8"), agent, alpha=1, gamma=0.5, max_steps=1, **takes(agent, epsilon=0)
    )
    drive(run, "E", start="0,1")
    drive(run, "E")
    assert entry(run, "0,0", "E") == 4


@pytest.mark.parametrize("agent", ["sarsa", "n-step-sarsa", "sarsa-lambda", "linear-sarsa"])
def test_sarsa_waits_for_the_action_really_taken(agent):
    run = new_run(grid("-6 S 8", bump_reward=-1), agent, alpha=1, gamma=0.5, **takes(agent, n=1))
    drive(run, "EWN")
    assert entry(run, "0,1", "N") == 0
    drive(run, "W")
    assert entry(run, "0,1", "N") == -1 + 0.5 * -6


@pytest.mark.parametrize("agent", DRIVABLE)
def test_falling_off_the_cliff_goes_back_to_the_start_in_the_same_episode(agent):
    run = new_run("cliff", agent)
    drive(run, "NES")
    assert (run.episodes, run.world.state_name(position(run))) == (0, "3,0")
    drive(run, "N" + "E" * 11 + "S")
    assert run.returns().tolist() == [-102 - 13]


@every_table
def test_nothing_leaks_from_one_episode_into_the_next(agent):
    run = plain_run(grid("3 S . 7"), agent, alpha=0.5)
    drive(run, "W")
    drive(run, "E", start="0,2")
    assert (learned_entry(run, "0,1", "W"), learned_entry(run, "0,2", "E")) == (1.5, 3.5)
    assert np.count_nonzero(entries(run)) == 2


@every_table
@pytest.mark.parametrize(
    ("name", "value", "updated"),
    [
        ("alpha", 0.25, 4 + 0.25 * (-1 + 0.5 * 4 - 4)),
        ("gamma", 0.25, -1 + 0.25 * 4),
        ("step_reward", -3, -3 + 0.5 * 4),
        ("reward.0,2", 6, 6 + 0.5 * 4),
    ],
)
def test_the_very_next_update_uses_an_edit(agent, name, value, updated):
    run = plain_run(grid("S . . . G", step_reward=-1), agent, alpha=1, gamma=0.5, initial_value=4)
    # Some methods update a move only once they know what follows, so their edit can come later.
    one_step_late = agent in ("sarsa", "linear-sarsa")
    waits = one_step_late or agent in (
        "sarsa-lambda",
        "n-step-sarsa",
        "mc-control",
        "mc-prediction",
    )
    drive(run, "EE" if waits else "E")
    run.apply(SetValue(name, value))
    if not waits or one_step_late:
        drive(run, "E")
    else:
        run.apply(Place(0))
    assert learned_entry(run, "0,1", "E") == approx(updated)


@pytest.mark.parametrize(
    ("agent", "exploring"),
    [
        *product(CONTROLLERS, [{"epsilon": 0.1}]),
        *product(EXPLORERS, [{"exploration": "softmax"}, {"exploration": "ucb"}]),
    ],
    ids=str,
)
def test_only_legal_actions_count(agent, exploring):
    rows = ("A", "x", "B", 1, 0), ("A", "y", "END", 1, -9), ("B", "y", "END", 1, -5)
    run = plain_run(graph(*rows), agent, alpha=0.5, **exploring)
    run.advance(5_000)
    assert (entry(run, "A", "x"), run.learned().v[1]) == approx((-4.5, -5))
    with pytest.raises(InputError, match="unknown action 'x'"):
        drive(run, "x", start="B")


@every_table
@pytest.mark.parametrize("edit", [Place(0), Paint((1,), "wall"), Paint((1,), "goal")], ids=repr)
def test_moving_or_covering_the_agent_cuts_its_episode_and_records_no_return(agent, edit):
    run = plain_run(grid("S . G", step_reward=1), agent, alpha=1, initial_value=5)
    drive(run, "E")
    run.apply(edit)
    assert learned_entry(run, "0,0", "E") == approx(5.5)
    assert (run.episodes, position(run)) == (0, 0)


def test_painting_keeps_what_other_cells_have_learned():
    run = new_run("cliff")
    run.advance(episodes=20)
    before = entries(run)
    run.apply(Paint((5, 17), "wall"))
    assert entries(run).tolist() == before.tolist()
    assert run.world.table.playable[[4, 5, 17]].tolist() == [True, False, False]
