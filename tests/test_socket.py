"""A real server, through its socket."""

import json
import socket
import time

import httpx
import numpy as np
import pytest
from builders import entries, new_run
from tabs import PATIENCE, standing
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from bellmap.server.sessions import SECONDS_TO_KEEP_PLAYING

ENDLESS_EPISODES = 'map = "S ."\nmax_steps = 1e12'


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
        ({"type": "paint", "states": [0, 2**70], "brush": "wall"}, "no state"),
        ({"type": "place", "state": 6}, "ends the episode"),
        ({"type": "place", "state": -1}, "state"),
        ({"type": "move", "action": "up"}, "unknown action"),
        ({"type": "agent", "name": "agent.py"}, "command line"),
        ({"type": "world", "name": "../catalog/cat"}, "unknown world"),
        ({"type": "move", "action": " " * 1_000_001}, "limit of 1 MB"),
        ({"type": "accept"}, "no world is waiting"),
        ({"type": "undo"}, "nothing to undo"),
        ({"type": "resize", "height": 501, "width": 3}, "from 1 to 500"),
        ({"type": "resize", "height": 3, "width": 1}, "cut off the start"),
        ({"type": "transitions", "rows": []}, "this world has no table"),
        ({"type": "set", "name": "wind.3", "value": 1}, "column"),
        ({"type": "set", "name": "teleport.1", "value": "7"}, "sends the agent to a wall, an end"),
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
    assert (view["episodes"], view["working"]["move"]["ended"]) == (1, True)


def test_pause_interrupts_an_episode(open_tab):
    tab = open_tab()
    tab.offer("endless.toml", ENDLESS_EPISODES)
    tab.send("accept")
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
    def exact(frame):
        return [reading["exact"] for reading in frame.view["inspection"]["readings"]]

    tab = open_tab()
    solved = tab.look(lambda frame: not frame.view["solving"], inspected=1)
    assert exact(solved)[0] == pytest.approx(1)
    tab.send("set", name="step_reward", value=1)
    tab.send("set", name="gamma", value=1)
    assert exact(tab.frame(lambda frame: any(exact(frame)))) == ["Infinity"] * 5
