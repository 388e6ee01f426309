"""Single updates, at the places where implementations of these methods often slip."""

import numpy as np
import pytest
from builders import drive, entries, entry, grid, new_run, position, visits
from pytest import approx

from bellmap.runs.edits import Paint, Place, SetValue

every_agent = pytest.mark.parametrize("agent", ["q-learning", "sarsa", "td0"])


@pytest.mark.parametrize("agent", ["q-learning", "sarsa"])
@pytest.mark.parametrize("epsilon", [0, 0.5, 1])
def test_tied_actions_are_taken_equally_often(agent, epsilon):
    run = new_run(grid("S"), agent, epsilon=epsilon)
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


@every_agent
@pytest.mark.parametrize(("rows", "target"), [("S .", 5.5), ("S 1", 1)], ids=["limit", "end"])
def test_a_step_limit_bootstraps_and_a_true_end_does_not(agent, rows, target):
    run = new_run(grid(rows, step_reward=1), agent, alpha=1, initial_value=5, max_steps=1)
    drive(run, "E")
    assert entry(run, "0,0", "E") == approx(target)
    assert (run.episodes, position(run)) == (1, 0)


@every_agent
def test_a_cut_episode_bootstraps_from_its_last_state_not_the_next_start(agent):
    run = new_run(grid("S . 8"), agent, alpha=1, gamma=0.5, max_steps=1)
    if agent != "td0":
        run.apply(SetValue("epsilon", 0))
    drive(run, "E", start="0,1")
    drive(run, "E")
    assert entry(run, "0,0", "E") == 4


def test_sarsa_waits_for_the_action_really_taken():
    run = new_run(grid("-6 S 8", bump_reward=-1), "sarsa", alpha=1, gamma=0.5)
    drive(run, "EWN")
    assert entry(run, "0,1", "N") == 0
    drive(run, "W")
    assert entry(run, "0,1", "N") == -1 + 0.5 * -6


@every_agent
def test_falling_off_the_cliff_goes_back_to_the_start_in_the_same_episode(agent):
    run = new_run("cliff", agent)
    drive(run, "NES")
    assert (run.episodes, run.world.state_name(position(run))) == (0, "3,0")
    drive(run, "N" + "E" * 11 + "S")
    assert run.returns().tolist() == [-102 - 13]


@every_agent
def test_nothing_leaks_from_one_episode_into_the_next(agent):
    run = new_run(grid("3 S . 7"), agent, alpha=0.5)
    drive(run, "W")
    drive(run, "E", start="0,2")
    assert (entry(run, "0,1", "W"), entry(run, "0,2", "E")) == (1.5, 3.5)
    assert np.count_nonzero(entries(run)) == 2


@every_agent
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
    run = new_run(grid("S . . . G", step_reward=-1), agent, alpha=1, gamma=0.5, initial_value=4)
    # SARSA updates a move only once the next is taken, so its edit can come one move later.
    drive(run, "EE" if agent == "sarsa" else "E")
    run.apply(SetValue(name, value))
    drive(run, "E")
    assert entry(run, "0,1", "E") == updated


@every_agent
@pytest.mark.parametrize("edit", [Place(0), Paint((1,), "wall"), Paint((1,), "goal")], ids=repr)
def test_moving_or_covering_the_agent_cuts_its_episode_and_records_no_return(agent, edit):
    run = new_run(grid("S . G", step_reward=1), agent, alpha=1, initial_value=5)
    drive(run, "E")
    run.apply(edit)
    assert entry(run, "0,0", "E") == approx(5.5)
    assert (run.episodes, position(run)) == (0, 0)


def test_painting_keeps_what_other_cells_have_learned():
    run = new_run("cliff")
    run.advance(episodes=20)
    before = entries(run)
    run.apply(Paint((5, 17), "wall"))
    assert entries(run).tolist() == before.tolist()
    assert run.world.table.playable[[4, 5, 17]].tolist() == [True, False, False]
