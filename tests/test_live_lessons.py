"""A lesson in a session: moving through it, its questions, and copying the screen as a step."""

import json

import numpy as np
import pytest
from sessions import Screen
from sittings import Sitting, lesson_of, text_of

from bellmap.runs.keeping.autosave import Autosave
from bellmap.runs.keeping.keeper import Keeper
from bellmap.runs.keeping.reopening import reopen_tab
from bellmap.runs.keeping.store import Store
from bellmap.runs.lessons import copying
from bellmap.runs.lessons.lesson_file import read_lesson
from bellmap.runs.lessons.live import open_lesson
from bellmap.runs.questions import Question, Truth
from bellmap.worlds.errors import InputError

LESSON = lesson_of(
    'world = "cat"\ndo = "move W"',
    (
        "It is {{Q(1,N)}}.",
        'do = "move N"\n[ask]\nprompt = "And now?"\nanswer = "Q(1,N)"\ndo = "move N"',
        "So it is {{Q(1,N)}}.",
    ),
    'set = { alpha = 0.5 }\ndo = "episodes 40"',
    'world = "cliff"\nagent = ["q-learning", "sarsa"]\ndo = "steps 3000"',
)


def standing(screen):
    return [(each.run.steps, each.run.values.tolist()) for each in screen.session.lanes]


def test_a_step_is_the_same_however_it_is_reached():
    sitting, in_order = Sitting(LESSON), []
    for _ in LESSON.steps:
        in_order.append(standing(sitting))
        if sitting.lesson.asking:
            sitting.do("lesson-next")
        sitting.do("lesson-next")
    for step in 3, 1, 4, 2, 3:
        assert standing(sitting.at(step)) == in_order[step - 1]
    for _ in range(3):  # a clicker that does not wait
        Screen.do(sitting, "lesson-previous")
    for _ in range(3):
        Screen.do(sitting, "lesson-next")
        sitting.session.transport.turn()
    sitting.settle()
    assert standing(sitting) == in_order[2]
    assert not sitting.session.earlier  # what a lesson made can be made again


def test_what_the_reader_did_stays_one_click_away():
    sitting = Sitting(LESSON, 1)
    sitting.do("move", action="S")
    mine = standing(sitting)
    assert sitting.frame().view["lesson"]["changed"]
    sitting.do("lesson-reveal")
    assert sitting.lesson.truth == Truth((pytest.approx(-0.95),))
    for step in 4, 3, 2, 1, 4, 3, 2, 1, 4, 3:
        sitting.at(step)
    sitting.do("earlier")
    assert standing(sitting) == mine


def test_the_truth_is_in_no_frame_until_it_is_revealed():
    sitting = Sitting(LESSON, 1)
    assert (sitting.lesson.question, sitting.lesson.truth) == (Question("And now?"), None)
    frame = sitting.frame()
    assert text_of(frame.view["lesson"]["text"]) == "It is −0.5."
    assert "0.95" not in json.dumps(frame.view) and "So it is" not in json.dumps(frame.view)
    with pytest.raises(InputError, match="not a number"):
        sitting.do("lesson-answer", answer="N")
    sitting.do("lesson-answer", answer=-0.9)
    lesson = sitting.frame().view["lesson"]
    assert lesson["verdict"] == {"truth": ["−0.95"], "answer": "−0.9", "right": False}
    assert text_of(lesson["sequel"]) == "So it is −0.95."


def test_a_question_about_the_exact_answer_hides_it_from_the_picture():
    ask = 'world = "bandit"\n[ask]\nprompt = "Which?"\nanswer = "best*(bandit)"'
    sitting = Sitting(lesson_of(ask))
    frame = sitting.frame(inspected=0)
    assert "exact_entries" not in frame.arrays and not frame.arrays["checks"].size
    assert {each["exact"] for each in frame.view["inspection"]["readings"]} == {None}
    sitting.do("lesson-reveal")
    best = sitting.frame().arrays["exact_entries"].argmax()
    assert sitting.lesson.truth.answers == (sitting.lesson.question.choices[best],)


def test_a_long_advance_is_sliced_and_can_be_paused_but_not_edited():
    screen = Screen("cat")
    open_lesson(screen.session, lesson_of('world = "cliff"\ndo = "steps 1e12"'))
    for _ in range(20):
        screen.session.transport.turn()
    assert 0 < screen.run.steps < 10**8 and screen.frame().view["moving"]
    with pytest.raises(InputError, match="still being set up"):
        screen.do("set", name="alpha", value=1)
    screen.do("pause")
    lesson = screen.frame().view["lesson"]
    assert lesson["changed"] and not lesson["busy"] and "stopped" in lesson["problem"]


def test_an_advance_leaves_a_whole_curve():
    steps, distances, *_ = Sitting(LESSON, 3).frame().arrays["checks"].reshape(4, -1)
    assert len(steps) > 25 and (steps[0], steps[-1]) == (0, 3000) and distances[-1] < distances[0]


def test_what_only_the_run_can_refuse_names_its_line():
    sitting = Sitting(lesson_of('world = "gambler"\ndo = ["place 1",\n"move 7"]'))
    assert sitting.lesson.problem.startswith("mine.md, step 1, line 10: unknown action '7'")


def test_a_copy_of_the_session_goes_on_by_itself():
    first, second = Sitting(LESSON, 1), Sitting(LESSON)
    second.session = first.session.copy()
    second._news = first._news
    second.do("lesson-reveal")
    assert second.lesson.truth and first.lesson.truth is None
    assert (first.run.steps, second.run.steps) == (2, 3)


def test_a_restarted_server_has_the_step_and_the_readers_run(tmp_path):
    sitting, keeper = Sitting(LESSON, 2), Keeper(Store(tmp_path), lambda: None)
    intended = standing(sitting)
    sitting.do("step")
    mine = standing(sitting)
    Autosave(keeper, "key", sitting.session).flush()
    keeper.stop()
    sitting.session = reopen_tab(Store(tmp_path), "key", sitting._news.set).session
    sitting.settle()
    assert (sitting.lesson.index, standing(sitting)) == (2, intended)
    sitting.do("earlier")
    assert standing(sitting) == mine


def edited_cat(screen):
    screen.do("set", name="epsilon", value=0.4)
    screen.do("set", name="exploration", value="softmax")
    screen.do("set", name="seed", value=7)
    screen.do("episode")
    for value in 0.2, 0.3:
        screen.do("set", name="alpha", value=value)
    screen.do("place", state=2)
    screen.do("move", action="S")
    screen.do("move", action="N")
    screen.do("set", name="exploration", value="epsilon-greedy")
    screen.do("paint", states=[5, 8], brush="wall")
    screen.do("episode")
    screen.do("undo")
    screen.do("set", name="reward.5", value=-3)
    screen.do("episode")
    screen.do("back")
    screen.do("look", layer="visits", panel="table", arrows=False)


def painted_rivals(screen):
    screen.do("paint", states=[2], brush="goal")
    screen.do("compare", agents=["sarsa", "td0"], keep=True)
    screen.do("episode")
    screen.do("choose-lane", lane=2)
    screen.do("set", name="policy.2", value="W+S")
    screen.do("move", action="E")
    screen.do("set", name="gamma", value=0.8)
    screen.do("episode")
    screen.do("speed", speed=None)


def planned_graph(screen):
    screen.do("world", name="mdp-game")
    screen.do("agent", name="policy-iteration")
    screen.do("phase")
    screen.do("set", name="reward.A.1", value=30)
    screen.do("step")


@pytest.mark.parametrize("work", [edited_cat, painted_rivals, planned_graph])
def test_a_copied_step_sets_up_the_same_screen(work):
    screen = Screen("cat")
    work(screen)
    copy = Sitting(read_lesson(copying.step_of(copying.Screen.of(screen.session)).encode(), "c.md"))
    assert standing(copy) == standing(screen) and screen.run.steps
    for mine, its in zip(screen.frame().lanes, copy.frame().lanes, strict=True):
        for part in "label", "chosen", "world", "settings", "look", "position", "working", "speed":
            assert its.view[part] == mine.view[part]
        for name in mine.arrays.keys() - {"checks", "exact_field", "exact_entries"}:
            np.testing.assert_array_equal(its.arrays[name], mine.arrays[name])


@pytest.mark.parametrize(
    ("world", "name", "value"),
    [("gym:CartPole-v1", "bins", 5), ("atari:pong", "sticky", 0.25), ("pretrained:pong", None, 0)],
)
def test_a_copied_simulation_begins_with_the_same_settings(world, name, value):
    screen = Screen("cat")
    screen.do("world", name=world)
    if name:
        screen.do("set", name=name, value=value)
    step = copying.step_of(copying.Screen.of(screen.session))
    start = read_lesson(step.encode(), "c.md").beginning
    setup = getattr(start, "setup", start)
    assert (setup.method, setup.values) == (screen.run.setup.method, screen.run.setup.values)


def test_lessons_open_and_are_copied_over_http(open_tab):
    tab = open_tab()
    [first, *_] = tab.request("GET", "lessons").json()["course"]
    assert tab.request("POST", f"lessons/{first[0]}").is_success
    assert tab.look().view["lesson"]["title"] == first[1]
    assert tab.request("POST", "lessons/README.md").status_code == 400
    assert tab.request("POST", "lesson/served").status_code == 400
    step = tab.request("GET", "lesson/step").text
    assert 'world = "mdp-game"' in step
    assert tab.request("POST", "lesson/file", step, filename="mine.md").is_success
    assert tab.look().view["lesson"]["titles"] == ["A new step"]
    assert tab.do("lesson-leave")["lesson"] is None
