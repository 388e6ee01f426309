"""What the shipped lessons say in words is true of their runs.

The browser's test checks the answer to each of their questions.
"""

import numpy as np
import pytest
from sittings import Sitting, shipped

from bellmap.runs.ladder import measure_ladder, play_trial
from bellmap.runs.lessons.course import course
from bellmap.runs.lessons.measures import measure_of
from bellmap.runs.lessons.samples import Sample


def figures(sitting, *names):
    lanes = sitting.session.lanes
    samples = [Sample.of(lane, lanes) for lane in lanes]
    setups = [lane.run.setup for lane in lanes]
    return [measure_of(name, setups).read(samples) for name in names]


def test_the_course_is_twelve_lessons_that_each_say_what_they_teach():
    assert len(course()) == 12 and all(each.title and each.summary for each in course())


def test_the_careful_plan_is_best_at_a_low_discount():
    sitting = Sitting(shipped(1))
    assert figures(sitting.at(2), "score") == [pytest.approx(100, abs=5)]
    assert figures(sitting.at(5, revealed=True), "best(A)") == [("1",)]


def test_greed_misses_the_best_arm_and_exploring_more_knows_more():
    sitting = Sitting(shipped(2))
    assert figures(sitting.at(3, revealed=True), "best*(bandit)", "tries(bandit,6)") == [("6",), 0]
    assert figures(sitting.at(4, revealed=True), "best(bandit) of 2") == [("6",)]
    little, much = figures(sitting.at(5, revealed=True), "distance of 1", "distance of 2")
    assert much < little
    plain, ucb = figures(sitting.at(6, revealed=True), "tries(bandit,6)", "tries(bandit,6) of 2")
    assert ucb > plain


def test_the_cat_ends_on_the_best_path():
    sitting = Sitting(shipped(3))
    assert figures(sitting.at(3, revealed=True), "best(1)") == [("E", "S", "W")]
    learned, best = figures(sitting.at(7, revealed=True), "greedy value", "best value")
    assert learned == pytest.approx(best)


def test_one_improvement_solves_the_corners_and_costly_steps_end_in_the_pit():
    sitting = Sitting(shipped(4))
    assert figures(sitting.at(4), "greedy value") == [pytest.approx(-3)]
    sitting.at(7).do("set", name="step_reward", value=-2)
    assert figures(sitting, "best*(1,2)") == [("E",)]
    sitting.do("set", name="step_reward", value=-0.001)
    assert figures(sitting, "best*(1,2)") == [("W",)]


def test_the_first_walk_ends_on_the_right_and_td_moves_only_e():
    sitting = Sitting(shipped(5))
    assert figures(sitting.at(2, revealed=True), "return") == [1]
    values = figures(sitting.at(3, revealed=True), *(f"V({state})" for state in "ABCDE"))
    assert values == pytest.approx([0.5, 0.5, 0.5, 0.5, 0.55])


def test_q_learning_takes_the_edge_and_sarsa_a_longer_way():
    sitting = Sitting(shipped(6))
    assert figures(sitting.at(3, revealed=True), "greedy value", "greedy value of 2") == [-13, -17]
    assert figures(sitting.at(5), "V(3,0)") == [pytest.approx(-13)]
    assert set(sitting.at(6, revealed=True).run.returns(50)) == {-13}


def test_the_boat_first_finishes_and_then_circles():
    sitting = Sitting(shipped(7))
    learned, best = figures(sitting, "greedy value", "best value")
    assert learned == pytest.approx(best)
    assert figures(sitting.at(3), "return(100)")[0] > 5 * 12


def test_a_table_learns_one_entry_and_tiles_reach_through_a_wall():
    sitting = Sitting(shipped(8))
    assert np.count_nonzero(sitting.run.values) == 1
    believed, world = figures(sitting.at(3), "Q(8,4,E)")[0], sitting.run.world
    assert believed > 0 and world.terrain.wall[world.find_state("8,5")]


@pytest.mark.parametrize(("step", "rung", "before"), [(4, 1, 0), (5, 3, 1), (6, 5, 3)])
def test_each_rung_has_less_variance_than_the_one_before(step, rung, before):
    run = Sitting(shipped(10), step - 1).run
    variances, biases = measure_ladder(run, play_trial(run, 200, 4096))
    assert variances[rung] < 0.8 * variances[before] and (biases[rung] > 0) == (rung == 5)
