"""A real server, through its socket."""

import json
import socket
import time
from contextlib import ExitStack

import httpx
import numpy as np
import pytest
from builders import entries, new_run
from harness import running_server
from tabs import PATIENCE, Tab
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from bellmap.server.sessions import SECONDS_TO_KEEP_PLAYING

ENDLESS_EPISODES = 'map = "S ."\nmax_steps = 1e12'


@pytest.fixture(scope="module")
def url():
    with running_server("cat") as server:
        yield server.url


@pytest.fixture
def open_tab(url):
    with ExitStack() as sockets:

        def open(session="", **options):
            address = f"{url.replace('http', 'ws')}socket?session={session}"
            options = {"proxy": None, "open_timeout": PATIENCE, "max_queue": None, **options}
            return Tab(sockets.enter_context(connect(address, **options)))

        yield open


def standing(tab):
    """What a command could have changed."""
    frame = tab.look()
    facts = {key: frame.view[key] for key in ("run", "steps", "state", "settings", "world", "look")}
    return facts, frame.arrays["entries"].tolist(), frame.arrays["kinds"].tolist()


def test_the_page_is_served_to_its_own_host_only(url):
    def status(host):
        return httpx.get(url, headers={"Host": host}, trust_env=False, timeout=PATIENCE).status_code

    hosts = "localhost", "127.0.0.1:8470", "other.example", "localhost.other.example"
    assert list(map(status, hosts)) == [200, 200, 400, 400]


def test_the_socket_refuses_another_host(url):
    address = httpx.URL(url)
    with (
        socket.create_connection((address.host, address.port)) as line,
        pytest.raises(InvalidStatus),
    ):
        connect("ws://other.example/socket", sock=line, origin="http://other.example", proxy=None)


@pytest.mark.parametrize("origin", ["http://other.example", "http://127.0.0.1:1", "null"])
def test_the_socket_refuses_another_origin(open_tab, origin):
    with pytest.raises(InvalidStatus, match="403"):
        open_tab(origin=origin)


def test_the_socket_accepts_its_own_page(url, open_tab):
    view = open_tab(origin=url.rstrip("/")).frame().view
    assert (view["world"]["name"], view["steps"], view["moving"]) == ("Cat and dog", 0, False)


def test_playing_flat_out_gives_the_run_that_python_gives(open_tab):
    tab = open_tab()
    tab.send("world", name="slippery")
    tab.send("speed", speed=None)
    tab.send("play")
    tab.frame(lambda frame: frame.view["steps"] > 50_000)
    tab.send("pause")
    frame, run = tab.frame(), new_run("slippery")
    run.advance(frame.view["steps"])
    assert frame.arrays["entries"].tolist() == entries(run).astype(np.float32).tolist()


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("not JSON", "bad command"),
        (b"\x00\x01", "bad command"),
        ([], "bad command"),
        ({"type": "dance"}, "bad command"),
        ({"type": "step", "times": 2}, "times"),
        ({"type": "speed", "speed": 0}, "speed"),
        ({"type": "set", "name": "alpha", "value": 7}, "alpha must be a number from 0 to 1"),
        ({"type": "set", "name": "gamma", "value": float("nan")}, "gamma must be"),
        ({"type": "set", "name": "gamma", "value": None}, "gamma must be"),
        ({"type": "set", "name": "seed", "value": -1}, "seed must be"),
        ({"type": "set", "name": "reward.0", "value": 1}, "no cell"),
        ({"type": "paint", "states": [0, 1], "brush": "wall"}, "needs a start"),
        ({"type": "paint", "states": [0, 2**70], "brush": "wall"}, "no cell"),
        ({"type": "place", "state": 6}, "ends the episode"),
        ({"type": "place", "state": -1}, "state"),
        ({"type": "move", "action": "up"}, "unknown action"),
        ({"type": "agent", "name": "agent.py"}, "unknown agent"),
        ({"type": "world", "name": "../catalog/cat"}, "unknown world"),
        ({"type": "open", "filename": "w.toml", "text": '\nmap = "S X"'}, "w.toml, line 2"),
        ({"type": "open", "filename": "w.toml", "text": " " * 1_000_001}, "limit of 1 MB"),
        ({"type": "earlier"}, "no earlier run"),
    ],
    ids=lambda value: str(value)[:50],
)
def test_a_bad_command_is_refused_and_leaves_the_run_untouched(open_tab, command, cause):
    tab = open_tab()
    tab.send("move", action="W")
    before = standing(tab)
    tab.socket.send(command if isinstance(command, str | bytes) else json.dumps(command))
    assert standing(tab) == before
    [error] = tab.errors
    assert cause in error
    assert tab.do("step")["steps"] == 2


def test_each_tab_has_its_own_run(open_tab):
    first, second = open_tab(), open_tab()
    before = standing(second)
    first.send("set", name="reward.5", value=3)
    assert first.do("step")["steps"] == 1
    assert standing(second) == before


def test_a_duplicated_tab_goes_its_own_way(open_tab):
    first = open_tab()
    first.do("step")
    assert open_tab(first.hello["session"]).do("step")["steps"] == 2
    assert first.look().view["steps"] == 1


def test_reconnecting_returns_to_the_run(open_tab):
    tab = open_tab()
    tab.send("set", name="alpha", value=0.7)
    tab.send("step")
    (facts, *arrays), key = standing(tab), tab.hello["session"]
    tab.socket.close()
    again = open_tab(key)
    facts_now, *arrays_now = standing(again)
    assert not again.hello["lost"]
    assert (facts_now | {"run": 0}, arrays_now) == (facts | {"run": 0}, arrays)


def test_a_session_that_is_gone_is_said_to_be(open_tab):
    assert open_tab("from-an-earlier-server").hello["lost"]
    assert not open_tab().hello["lost"]


def test_a_closed_tabs_run_pauses_but_a_hidden_tabs_plays_on(open_tab):
    closed, hidden = open_tab(), open_tab()
    for tab in closed, hidden:
        tab.send("speed", speed=1_000)
        tab.send("play")
        tab.frame(lambda frame: frame.view["steps"] > 0)
    closed.socket.close()
    time.sleep(SECONDS_TO_KEEP_PLAYING + 0.5)  # meanwhile the hidden one draws nothing
    paused, playing = open_tab(closed.hello["session"]).look().view, hidden.look().view
    assert (paused["moving"], playing["moving"]) == (False, True)
    assert 0 < paused["steps"] < playing["steps"]


def test_episode_stops_at_the_end_of_one(open_tab):
    tab = open_tab()
    tab.send("episode")
    view = tab.frame(lambda frame: not frame.view["moving"]).view
    assert (view["episodes"], view["move"]["finish"]) == (1, "ended")


def test_pause_interrupts_an_episode(open_tab):
    tab = open_tab()
    tab.send("open", filename="endless.toml", text=ENDLESS_EPISODES)
    assert tab.do("episode")["moving"]
    paused = tab.do("pause")
    assert (paused["moving"], paused["episodes"]) == (False, 0)
    assert tab.look().view["steps"] == paused["steps"] > 0


def test_at_most_two_frames_are_in_flight_and_the_next_is_the_newest(open_tab):
    tab, other = open_tab(), open_tab()
    tab.next_frame()
    tab.send("step")
    tab.next_frame()
    for _ in range(5):
        tab.send("step")
    tab.send("move", action="up")
    assert "unknown action" in tab.socket.recv(PATIENCE)  # errors do not wait behind frames
    assert other.do("step")["steps"] == 1  # nor do other tabs
    with pytest.raises(TimeoutError):
        tab.socket.recv(0.2)
    tab.acknowledge()
    assert tab.next_frame().view["steps"] == 6


def test_reset_keeps_the_edits_and_the_old_run_is_one_click_away(open_tab):
    tab = open_tab()
    tab.send("set", name="step_reward", value=-3)
    tab.send("step")
    view = tab.do("reset")
    assert (view["steps"], view["settings"]["step_reward"]) == (0, -3)
    assert tab.do("earlier")["steps"] == 1


def test_the_exact_answer_is_never_stale_and_may_be_unbounded(open_tab):
    tab = open_tab()
    solved = tab.look(lambda frame: not frame.view["solving"], inspected=1)
    assert solved.view["inspection"]["exact"][0] == pytest.approx(1)
    tab.send("set", name="step_reward", value=1)
    tab.send("set", name="gamma", value=1)
    exact = tab.frame(lambda frame: frame.view["inspection"]["exact"]).view["inspection"]["exact"]
    assert exact == ["Infinity"] * 5


def numbers_in(value):
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        return [number for each in value for number in numbers_in(each)]
    if isinstance(value, np.ndarray):
        return value.tolist()
    return [value] if isinstance(value, float) else []


@pytest.mark.parametrize("agent", ["q-learning", "sarsa", "td0"])
@pytest.mark.parametrize("layer", ["values", "q", "visits", "error"])
def test_a_hidden_result_is_in_no_part_of_a_frame(open_tab, agent, layer):
    def frames(alpha):
        """One update from 4 to the home: first hidden, then revealed."""
        tab = open_tab()
        tab.send("agent", name=agent)
        tab.send("set", name="alpha", value=alpha)
        tab.send("place", state=3)
        tab.look(
            lambda frame: not frame.view["solving"] and frame.arrays["checks"].size,
            layer=layer,
            table=True,
            inspected=3,
            hide_results=True,
        )
        tab.send("move", action="S")
        hidden = tab.frame()
        tab.send("reveal")
        return hidden, tab.frame()

    # At α 0 nothing is learned, so anything else that differs gives the result away.
    (hidden, revealed), (blank, _) = frames(0.37), frames(0)
    assert revealed.view["updates"][0]["terms"]["result"] == pytest.approx(3.7)
    assert hidden.view["updates"][0]["terms"]["result"] is None
    assert pytest.approx(3.7) not in numbers_in([hidden.view, hidden.arrays])
    np.testing.assert_equal(hidden.arrays, blank.arrays)
    for part in "inspection", "scale":
        assert hidden.view[part] == blank.view[part]
