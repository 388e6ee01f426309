"""A live class over its sockets: following, questions, copies, and all that students may not do."""

import json
import time
from contextlib import ExitStack
from typing import get_args

import httpx
import psutil
import pytest
from harness import running_server
from tabs import PATIENCE, Student, Teacher, standing
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from bellmap.runs.setup import Setup
from bellmap.server import protocol
from bellmap.server.app import create_app
from bellmap.server.classroom.rules import ALLOWED
from bellmap.server.classroom.venue import Venue


@pytest.fixture(scope="module")
def server(compiled):
    with running_server("cat", "--class", "--host", "127.0.0.1") as server:
        yield server


@pytest.fixture
def hall(server):
    return server.url.partition("teacher/")[0]


@pytest.fixture
def dial():
    with ExitStack() as sockets:
        options = {"proxy": None, "open_timeout": PATIENCE, "max_queue": None}
        yield lambda address, **more: sockets.enter_context(connect(address, **options | more))


@pytest.fixture
def teacher(server, dial):
    teacher = Teacher.enter(server.url, dial)
    teacher.tell("dismiss")
    teacher.do("set", name="epsilon", value=0.25)
    teacher.look(lambda frame: not frame.view["compiling"])
    return teacher


@pytest.fixture
def join(teacher, hall, dial):
    def join(key=""):
        student = Student(dial(f"{hall.replace('http', 'ws')}socket?session={key}"), hall)
        if not key:
            student.until(lambda frame: frame.view["run"] == teacher.last.view["run"])
        return student

    return join


def test_students_see_what_the_teacher_does(teacher, join):
    early = join()
    teacher.do("move", action="W")
    for student in early, join():
        frame = student.until(lambda frame: frame.view["steps"] == 1)
        assert frame.arrays["entries"].tolist() == teacher.last.arrays["entries"].tolist()
        assert frame.view["settings"]["epsilon"] == 0.25
    assert teacher.told("register", lambda it: it["students"] == 2)["leading"]


def test_a_run_that_plays_is_sent_mostly_without_its_curves(teacher, join):
    student = join()
    teacher.do("speed", speed=1000)
    teacher.do("play")
    student.until(lambda frame: "checks" not in frame.arrays)
    student.until(lambda frame: "checks" in frame.arrays and frame.view["moving"])
    steps = teacher.do("pause")["steps"]
    last = student.until(lambda frame: not frame.view["moving"])
    assert (last.view["steps"], "checks" in last.arrays) == (steps, True)


def test_the_real_step_says_which_action_was_right(teacher, join):
    students = [join() for _ in "NESW"]
    teacher.tell("ask", about="action")
    for student, action in zip(students, "NESW", strict=True):
        student.vote("N")
        student.vote(action)
        assert student.poll()["bars"] == []
    teacher.poll(lambda poll: [bar["votes"] for bar in poll["bars"]] == [1, 1, 1, 1])
    teacher.tell("reveal")
    taken = teacher.until(lambda frame: frame.view["steps"] == 1).view["working"]["move"]["slot"]
    polls = [student.poll(lambda poll: poll["closed"]) for student in students]
    right = [slot == taken for slot in range(4)]
    assert [bar["right"] for bar in polls[0]["bars"]] == right
    assert [student.seat()["right"] for student in students] == right
    assert "closed" in students[0].refused("vote", poll=polls[0]["number"], answer="E")


def test_a_vote_drives_the_agent_and_the_class_is_asked_again(teacher, join):
    students = [join() for _ in range(3)]
    teacher.tell("ask", about="action")
    assert "nobody" in teacher.request("POST", "class/drive").json()["message"]
    first = students[0].poll()
    assert "not one of" in students[0].refused("vote", poll=first["number"], answer="up")
    for student, action in zip(students, "WEW", strict=True):
        student.vote(action)
    teacher.tell("drive")
    again = students[0].poll(lambda poll: poll["number"] > first["number"])
    assert (first["prompt"], again["prompt"]) == (
        "Which action in state 2?",
        "Which action in state 1?",
    )


@pytest.mark.parametrize("agent", ["q-learning", "sarsa", "mc-control", "value-iteration"])
def test_a_value_is_withheld_until_it_is_revealed(teacher, join, agent):
    teacher.do("agent", name=agent)
    teacher.look(lambda frame: not frame.view["compiling"])
    student = join()
    teacher.tell("ask", about="value")
    student.vote(1234.0)
    hidden = student.until(lambda frame: frame.view["withheld"])
    assert hidden.view["working"]["updates"][0]["terms"]["result"] is None
    assert "question" in student.refused("copy")

    teacher.send("reveal")
    shown = student.until(lambda frame: not frame.view["look"]["hide_results"])
    result = shown.view["working"]["updates"][0]["terms"]["result"]
    bars = student.poll(lambda poll: poll["closed"])["bars"]
    assert [(bar["votes"], bar["right"]) for bar in bars] == [(0, True), (1, False)]
    assert float(bars[0]["label"].replace("−", "-")) == pytest.approx(result, rel=1e-3)


def test_a_question_outlives_a_refused_one_but_not_a_change_of_tab(server, dial, teacher, join):
    student = join()
    teacher.tell("ask", about="value")
    student.poll()
    Teacher.enter(server.url, dial)
    student.seat(poll=None)
    assert not teacher.look().view["look"]["hide_results"]

    teacher.do("world", name="gym:CartPole-v1")
    teacher.do("compare", agents=["dqn"], keep=True)
    teacher.look(lambda frame: not frame.view["compiling"])
    teacher.tell("ask", about="action")
    assert teacher.request("POST", "class/ask", about="value").status_code == 400
    student.vote("left")


def test_a_question_that_the_run_leaves_behind_has_no_truth(teacher, join):
    student = join()
    teacher.tell("ask", about="action")
    student.vote("W")
    teacher.do("world", name="cliff")
    assert not any(bar["right"] for bar in student.poll(lambda poll: poll["closed"])["bars"])
    assert student.seat()["right"] is None


def test_a_lessons_questions_go_to_the_class_by_themselves(server, dial, teacher, join):
    student = join()
    teacher.request("POST", "lessons/03-q-learning.md").raise_for_status()
    teacher.send("lesson-step", index=1)
    assert student.poll()["prompt"] == "What does Q(2, W) become?"
    student.vote(-0.1)
    student.socket.close()
    teacher = Teacher.enter(server.url, dial, session=teacher.hello["session"])  # a duplicate tab
    student = join(student.hello["session"])
    teacher.send("lesson-next")
    bars = student.seat(right=True)["poll"]["bars"]
    assert bars == [{"label": "−0.1", "votes": 1, "right": True}]
    assert student.copy()["lesson"] is None
    teacher.send("lesson-step", index=0)
    student.seat(poll=None)


def test_a_copy_goes_on_as_the_teachers_run_would_and_touches_no_other(teacher, join):
    teacher.do("episode")
    teacher.frame(lambda frame: not frame.view["moving"])
    before, one, other = standing(teacher), join(), join()
    assert one.copy()["steps"] == other.copy()["steps"] == before[0]["steps"]
    other.do("set", name="alpha", value=1)
    other.do("paint", states=[0], brush="wall")
    for _ in range(5):
        one.do("step")
    assert standing(teacher) == before

    for _ in range(5):
        teacher.do("step")
    assert one.last.arrays["entries"].tolist() == teacher.last.arrays["entries"].tolist()
    assert one.do("seek", step=0)["steps"] == 0


def test_a_copy_waits_through_a_return_a_dropped_connection_and_a_new_copy(teacher, join):
    student = join()
    student.copy()
    student.do("move", action="W")
    student.send("follow")
    student.until(lambda frame: frame.view["run"] == teacher.last.view["run"])
    assert student.copy("resume")["steps"] == 1

    student.socket.close()
    student = join(student.hello["session"])
    assert student.frame().view["steps"] == 1
    assert student.copy()["steps"] == 0
    assert student.do("earlier")["steps"] == 1


def test_an_offered_copy_goes_on_the_projector_only_when_the_teacher_says(teacher, join):
    teacher.do("step")
    student, audience = join(), join()
    student.copy()
    student.do("world", name="maze")
    student.do("step")
    student.send("offer", note="<b>mine</b>")
    [offer] = teacher.told("register", lambda it: it["offers"])["offers"]
    assert (offer["note"], teacher.look().view["world"]["name"]) == ("<b>mine</b>", "Cat and dog")
    student.do("step")
    teacher.tell(f"offers/{offer['number']}")
    assert audience.until(lambda frame: "aze" in frame.view["world"]["name"]).view["steps"] == 1
    assert teacher.do("earlier")["world"]["name"] == "Cat and dog"


EXAMPLES = {
    "seek": {"step": 0},
    "visit": {"episode": 1},
    "pause-on": {"event": "episode"},
    "compare": {"agents": ["sarsa"], "keep": True},
    "choose-lane": {"lane": 0},
    "close-lane": {"lane": 0},
    "speed": {"speed": 10},
    "set": {"name": "alpha", "value": 1},
    "paint": {"states": [0], "brush": "wall"},
    "resize": {"height": 400, "width": 400},
    "transitions": {"rows": [["A", "go", "END", "1", "1"]]},
    "place": {"state": 0},
    "move": {"action": "W"},
    "joystick": {"held": "up"},
    "world": {"name": "cliff"},
    "agent": {"name": "sarsa"},
    "lesson-step": {"index": 0},
    "lesson-answer": {"answer": 1.0},
}
TYPES = [
    type
    for command in get_args(protocol.Command)
    for type in get_args(command.model_fields["type"].annotation)
]


def test_no_command_reaches_the_teachers_run(teacher, join):
    before, student = standing(teacher), join()
    for type in TYPES:
        assert "teacher's run" in student.refused(type, **EXAMPLES.get(type, {})), type
    assert standing(teacher) == before


def test_a_copy_refuses_whatever_is_the_teachers_alone(teacher, join, tmp_path):
    (tmp_path / "world.toml").write_text('map = "S G"')
    (tmp_path / "agent.py").write_text("raise SystemExit")
    student = join()
    student.copy()
    before = standing(student)
    for type in set(TYPES) - ALLOWED:
        assert "only the teacher" in student.refused(type, **EXAMPLES.get(type, {})), type
    for name in "gym:CartPole-v1", "atari:pong", "pretrained:pong", str(tmp_path / "world.toml"):
        assert "catalog" in student.refused("world", name=name)
    for name in "dqn", "fitted-q", "paac", "ppo", "a3c":
        assert "network" in student.refused("agent", name=name)
        assert "network" in student.refused("compare", agents=["sarsa", name], keep=True)
    assert "agent" in student.refused("agent", name=str(tmp_path / "agent.py"))
    assert "16 kB" in student.refused("paint", states=[0] * 9_000, brush="wall")
    assert standing(student) == before
    assert "dqn" in student.last.view["unfit"]


def test_every_route_but_the_page_and_the_catalog_is_the_teachers(teacher, join, hall, dial):
    student, start = join(), Setup.__new__(Setup)
    paths = create_app(start, "").openapi()["paths"]
    routes = [(method, path) for path, methods in paths.items() for method in methods]
    routes += [("post", f"/class/{name}") for name in ("lead", "ask", "drive", "offers/1")]
    assert ("get", "/runs") in routes
    for method, path in routes:
        path = path[1:].replace("{number}", "1").replace("{name}", "gym:CartPole-v1")
        keys = {"session": teacher.hello["session"], "key": "guess"}
        assert student.request(method, f"teacher/{path}", **keys).status_code == 403
        if path not in ("", "plotly.js"):
            assert student.request(method, path, **keys).status_code == 404
    assert student.request("get", "static/%2e%2e/pyproject.toml").status_code == 404
    with pytest.raises(InvalidStatus):
        dial(f"{hall.replace('http', 'ws')}teacher/socket")
    with pytest.raises(InvalidStatus):
        dial(f"{hall.replace('http', 'ws')}socket", origin="http://elsewhere.example")
    assert join(teacher.hello["session"]).seat()["following"]


def test_a_hidden_model_stays_hidden_in_a_copy(teacher, join):
    assert teacher.do("world", name="mdp-game")["look"]["blind"]
    student = join()
    assert student.copy()["look"]["blind"]
    assert "hidden" in student.refused("look", blind=False)
    assert "hidden" in student.refused("agent", name="value-iteration")
    assert student.do("reset")["look"]["blind"]


def test_a_simulation_is_followed_but_not_copied(teacher, join):
    teacher.do("world", name="gym:CartPole-v1")
    assert "finite worlds" in join().refused("copy")


def test_a_copy_has_bounded_memory(teacher, join):
    student = join()
    student.copy()
    student.do("agent", name="mc-prediction")
    student.do("paint", states=[6], brush="floor")
    student.do("set", name="max_steps", value=1e9)
    student.do("speed", speed=None)
    assert "outgrew" in student.refused("play")
    assert student.look().view["steps"] == 0
    for _ in range(6):
        student.send("paint", states=[0] * 4_500, brush="wall")
    assert "edits" in student.refused("move", action="W")


def test_a_student_who_reads_nothing_is_sent_little(teacher, join):
    stalled, student = join(), join()
    teacher.do("speed", speed=1000)
    teacher.do("play")
    student.until(lambda frame: frame.view["steps"] > 2_000)
    teacher.do("pause")
    sizes = []
    with pytest.raises(TimeoutError):
        while True:
            sizes.append(len(stalled.socket.recv(0.1)))
    assert sum(sizes[:-1]) < 24_000
    stalled.socket.send(json.dumps({"type": "received", "bytes": sum(sizes)}))
    assert stalled.next_frame().view["steps"] > 2_000


def test_the_class_outlives_the_students_process(server, teacher, join):
    student = join()
    student.copy()
    children = psutil.Process(server.process.pid).children()
    [desks] = [each for each in children if each.nice() > psutil.Process().nice()]
    desks.kill()
    student.seat(following=True, has_copy=False)
    assert teacher.do("step")["steps"] == 1
    time.sleep(1.5)
    assert student.copy()["steps"] == 1


def test_the_secret_link_leaves_a_cookie_and_no_secret_in_the_address(server):
    reply = httpx.get(server.url, trust_env=False)
    assert reply.headers["location"] == "./"
    assert "httponly" in reply.headers["set-cookie"].lower()


def test_addresses():
    assert Venue.of(None, None).teachers_link(80).startswith("http://127.0.0.1:80/teacher/?key=")
    proxied = Venue.of(None, "https://example.org/rl")
    assert (proxied.host, proxied.addresses(80)) == ("127.0.0.1", ["https://example.org/rl/"])


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("serve --host 127.0.0.1", "add --class"),
        ("serve --class --public-url example.org", "https://"),
        ("serve --class --host 203.0.113.1", "not an address of this machine"),
    ],
)
def test_mistakes(refusal, line, cause):
    assert cause in refusal(line)
