"""Curves stay true and bounded, however long the run."""

import pickle

import numpy as np
from builders import drive, grid, new_run
from pytest import approx

from bellmap.runs.curves import Check, Curves, return_curve
from bellmap.runs.edits import SetValue


def test_each_point_of_the_return_curve_is_the_mean_of_its_episodes():
    run = new_run("slippery")
    run.advance(episodes=3_001)
    last, means, _ = return_curve(run)
    assert 200 < len(last) < 1_000
    assert last[-1] == 3_001
    assert means == approx([part.mean() for part in np.split(run.returns(), last[:-1].astype(int))])


def test_cut_episodes_are_marked():
    run = new_run(grid("S G", step_reward=-1), max_steps=2)
    drive(run, "E" + "NN" + "NE")
    _, means, cut = return_curve(run)
    assert (means.tolist(), cut.tolist()) == ([1, -2, 0], [0, 1, 0])


def test_only_the_last_ten_thousand_returns_are_kept_and_in_order():
    run = new_run("slippery")
    run.advance(episodes=10_000)
    earlier = run.returns()
    run.advance(episodes=123)
    assert len(run.returns()) == 10_000
    assert run.returns()[:-123].tolist() == earlier[123:].tolist()


def test_a_run_does_not_grow_with_its_length():
    run = new_run("two-by-two")
    size = len(pickle.dumps((run.agent, run.history)))
    run.advance(episodes=2_000_000)
    assert len(pickle.dumps((run.agent, run.history))) == size
    assert return_curve(run)[0][-1] == 2_000_000


def test_checks_thin_out_evenly_and_keep_the_latest():
    checks = Curves().checks
    for step in range(20_001):
        checks.add(Check(step, 1.0, 0.0, 0.0))
    steps = [check.step for check in checks.points]
    assert len(steps) <= 400
    assert (steps[0], steps[-1]) == (0, 20_000)
    assert 0 < min(np.diff(steps)) <= max(np.diff(steps)) < 400


def test_a_long_drag_of_a_slider_does_not_crowd_out_an_earlier_mark():
    run, curves = new_run("cat"), Curves()
    curves.mark(run, SetValue("gamma", 0.25))
    for n in range(1_000):
        run.advance(10)
        curves.mark(run, SetValue("alpha", n / 1_000))
    labels = [label for mark in curves.marks.points for label in mark.labels.values()]
    assert len(curves.marks.points) <= 120
    assert (labels[0], labels[-1]) == ("γ → 0.25", "α → 0.999")
