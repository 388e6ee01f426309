"""A task with no end is one long stream, whatever the laps in which its rewards are counted."""

import numpy as np
import pytest
from builders import (
    CLIMBERS,
    LEARNERS,
    RACERS,
    TABLE_LIKE,
    drive,
    entries,
    entry,
    graph,
    grid,
    new_run,
    position,
    takes,
)
from pytest import approx
from sessions import Screen

from bellmap.runs.edits import Paint, Place, SetValue

NEED_EPISODES = "mc-control", "mc-prediction", *CLIMBERS
RING = graph(("A", "go", "B", 1, 3), ("B", "go", "C", 1, 0), ("C", "go", "A", 1, 0))


@pytest.mark.parametrize("agent", LEARNERS)
def test_a_lap_does_not_send_the_agent_back_to_the_start(agent):
    run = new_run(RING, agent, **takes(agent, environments=1, workers=1))
    run.advance(episodes=2)
    assert (run.steps, position(run), run.returns().tolist()) == (200, 200 % 3, [102, 99])


@pytest.mark.parametrize("agent", TABLE_LIKE)
def test_a_lap_is_not_taken_for_an_end(agent):
    run = new_run(RING, agent, alpha=0.5, gamma=0.99, **takes(agent, kappa=0, replays=1))
    run.advance(100_000)
    assert entries(run) == approx(3 / (1 - 0.99**3) * 0.99 ** np.array([0, 2, 1]))


@pytest.mark.parametrize("agent", [a for a in LEARNERS if a not in (*NEED_EPISODES, *RACERS)])
def test_laps_change_nothing_that_is_learned(agent):
    alone = takes(agent, environments=1)
    lapped = new_run("teleport", agent, **alone)
    unbroken = new_run("teleport", agent, max_steps=1e9, **alone)
    for run in lapped, unbroken:
        run.advance(1_050)
    assert (lapped.episodes, unbroken.episodes) == (10, 0)
    assert entries(lapped).tolist() == entries(unbroken).tolist()


def test_episode_takes_a_hundred_steps_and_the_curve_is_reward_per_step():
    screen = Screen(RING)
    screen.do("episode")
    screen.do("episode")
    frame = screen.frame()
    assert frame.arrays["progress"].reshape(3, -1) == approx(
        np.array([[100, 200], [1.02, 0.99], [0, 0]])
    )
    assert (frame.view["position"]["score"], frame.view["position"]["last_return"]) == (201, 0.99)
    assert not frame.view["working"]["move"]["ended"]


def test_a_step_limit_or_an_end_makes_it_episodic():
    for edit in SetValue("max_steps", 7), Paint((0,), "goal"):
        run = new_run("teleport")
        run.advance(150)
        run.apply(edit)
        assert not run.world.continuing
        run.advance(episodes=1)
        assert run.world.state_name(position(run)) == "2,2"


def test_painting_the_start_between_two_laps_leaves_the_agent_where_it_is():
    run = new_run(grid("S . ."))
    drive(run, "E" * 100)
    run.apply(Paint((1,), "start"))
    assert position(run) == 2


@pytest.mark.parametrize(
    "agent", ["sarsa", "n-step-sarsa", "td-lambda", "sarsa-lambda", "q-lambda"]
)
@pytest.mark.parametrize("edits", [[], [SetValue("max_steps", 50)]], ids=["endless", "limited"])
def test_nothing_leaks_past_placing_the_agent_between_two_laps(agent, edits):
    run = new_run(grid("S # . P", "cells.P.reward = 8"), agent, alpha=1, initial_value=0)
    drive(run, "E", start="0,2")
    drive(run, "N" * 100, start="0,0")
    for edit in *edits, Place(2):
        run.apply(edit)
    run.apply(SetValue("reward.0,3", 16))
    drive(run, "ENNNN")
    assert entry(run, "0,0", "N") == 0
