"""Rewinding, branching, pausing on events, and runs side by side."""

import random

import pytest
from builders import REPEATABLE, new_run, random_grid, result, scaled
from random_edits import edit_at_random
from sessions import Screen

from bellmap.runs import timeline as timelines
from bellmap.runs.run import Stretch
from bellmap.runs.timeline import Timeline
from bellmap.worlds.errors import InputError


def play(screen, steps):
    screen.session.current.timeline.cover(Stretch(steps))
    screen.do("seek", step=screen.run.steps)


def play_until_paused(screen):
    screen.solve()
    screen.do("speed", speed=None)
    screen.do("play")
    while screen.session.transport.moving:
        screen.session.transport.turn()
        assert screen.run.steps < 1_000_000


@pytest.mark.parametrize("agent", REPEATABLE)
def test_any_step_comes_back_exactly_as_it_was(agent, monkeypatch):
    monkeypatch.setattr(timelines, "SECONDS_APART", 1e-4)
    rng, original = random.Random(1), new_run(random_grid(3), agent)
    seen = {}
    for _ in range(25):
        edit_at_random(original, rng)
        step, was = original.steps, result(original)
        original.advance(scaled(agent, rng.choice([1, 2, 50, 700])))
        seen[step] = was
    timeline = Timeline(original.first_setup, original.edits, original.steps)
    for step in rng.choices(list(seen), k=40):
        timeline.seek(step)
        while timeline.goal:
            timeline.travel()
        assert timeline.run.learned().values.tolist() == seen[step]["entries"]
        assert (timeline.run.episodes, timeline.run.setup.values) == (
            seen[step]["counts"][1],
            seen[step]["settings"],
        )


def test_history_stays_within_its_budget(monkeypatch):
    monkeypatch.setattr(timelines, "SECONDS_APART", 1e-6)
    monkeypatch.setattr(timelines, "BYTES_KEPT", 500_000)
    timeline = Timeline(new_run("cliff").setup)
    for _ in range(500):
        timeline.cover(Stretch(1_000))
    assert 0 < timeline.bytes_kept <= 500_000


def test_back_takes_back_a_move_by_hand_and_step_makes_it_again():
    screen = Screen("cat")
    screen.do("move", action="N")
    screen.do("back")
    assert not screen.run.values.any()
    screen.do("step")
    assert screen.frame().view["working"]["updates"][0]["terms"]["result"] == -0.5


def test_an_edit_in_the_past_branches_and_keeps_the_old_future():
    screen, straight = Screen("cliff"), new_run("cliff")
    play(screen, 1_000)
    straight.advance(1_000)
    screen.do("seek", step=300)
    with pytest.raises(InputError):
        screen.do("set", name="epsilon", value=7)
    assert screen.frame().view["past"]["length"] == 1_000
    screen.do("set", name="epsilon", value=0)
    assert screen.frame().view["past"]["length"] == 300

    screen.do("compare-earlier")
    play(screen, 700)
    branch, old = screen.session.lanes
    assert old.run.values.tolist() == straight.values.tolist() != branch.run.values.tolist()
    labels = [lane.view["label"] for lane in screen.frame().lanes]
    assert labels == ["Q-learning, ε 0", "Q-learning, ε 0.1"]


@pytest.mark.parametrize("which", ["first", "latest", "best", "worst", 17])
def test_an_episode_can_be_visited_and_played_again(which):
    screen = Screen("slippery")
    play(screen, 2_000)
    returns = screen.run.returns().tolist()
    index = {
        "first": 0,
        "latest": len(returns) - 1,
        "best": returns.index(max(returns)),
        "worst": returns.index(min(returns)),
    }.get(which, 16)
    screen.do("visit", episode=which)
    assert (screen.run.episodes, screen.run.now["episode_steps"]) == (index, 0)
    screen.do("episode")
    assert screen.run.returns().tolist() == returns[: index + 1]


def first_step_at_which(agent, happens):
    run = new_run("cat", agent)
    while True:
        before = run.learned()
        run.advance(1)
        if happens(run, before, run.learned()):
            return run.steps


def is_optimal(learned):
    return learned.greedy_value() == pytest.approx(1)


EVENTS = {
    "episode": lambda run, before, after: run.episodes == 1,
    "state": lambda run, before, after: run.now["state"] == 8,
    "policy": lambda run, before, after: (before.best != after.best).any(),
    "optimal": lambda run, before, after: is_optimal(after),
}


@pytest.mark.parametrize("agent", ["q-learning", "mc-control", "td0"])
@pytest.mark.parametrize("event", EVENTS)
def test_play_pauses_at_the_very_step_of_an_event(agent, event):
    screen = Screen("cat", agent)
    screen.do("pause-on", event=event, state="9")
    play_until_paused(screen)
    assert screen.run.steps == first_step_at_which(agent, EVENTS[event])
    assert screen.frame().view["past"]["paused_by_event"]


def test_runs_side_by_side_share_the_world_and_the_scale_but_not_their_settings():
    screen = Screen("cliff")
    screen.do("compare", agents=["sarsa", "value-iteration"], keep=True)
    screen.do("set", name="alpha", value=0.2)
    screen.do("set", name="step_reward", value=-2)
    screen.do("episode")
    screen.do("back")
    views = [lane.view for lane in screen.frame().lanes]
    assert [view["settings"].get("alpha") for view in views] == [0.2, 0.5, None]
    assert len({(v["steps"], v["scale"], v["settings"]["step_reward"]) for v in views}) == 1

    alone = new_run("cliff", "sarsa", step_reward=-2)
    alone.advance(screen.run.steps)
    assert screen.session.lanes[1].run.values.tolist() == alone.values.tolist()


def test_at_most_four_fit_and_a_closed_one_is_kept():
    screen = Screen("cliff")
    screen.do("compare", agents=["sarsa"] * 3, keep=True)
    screen.do("step")
    with pytest.raises(InputError, match="1 to 4"):
        screen.do("compare", agents=["td0"], keep=True)
    screen.do("close-lane", lane=0)
    assert len(screen.session.lanes) == 3
    assert screen.frame().view["earlier"] == "Cliff, Q-learning, 1 step"


def test_a_hidden_result_is_hidden_in_every_run_on_screen():
    screen = Screen("cliff", "sarsa")
    screen.do("compare", agents=["q-learning"], keep=True)
    screen.do("look", hide_results=True)
    screen.do("step")
    beside = screen.frame(layer="q").lanes[1]
    assert beside.view["withheld"] and not beside.arrays["entries"].any()


def test_undo_never_brings_an_edit_from_the_future():
    screen = Screen("cliff")
    for state in 3, 4:
        play(screen, 100)
        screen.do("paint", states=[state], brush="wall")
    screen.do("seek", step=50)
    with pytest.raises(InputError, match="at the run's end"):
        screen.do("undo")
    screen.do("set", name="alpha", value=0.2)
    with pytest.raises(InputError, match="nothing to undo"):
        screen.do("undo")
    assert not screen.run.world.terrain.wall.any()
