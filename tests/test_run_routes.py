"""Stored runs, files and links, on real servers."""

from contextlib import contextmanager
from dataclasses import replace

import pytest
from harness import running_server
from tabs import PATIENCE, Tab, standing
from websockets.sync.client import connect

from bellmap.runs.saving.links import link_of
from bellmap.runs.saving.run_file import read_run


@contextmanager
def tab_on(server, session=""):
    address = f"{server.url.replace('http', 'ws')}socket?session={session}"
    with connect(address, proxy=None, open_timeout=PATIENCE, max_queue=None) as socket:
        yield Tab(socket, server.url)


def take_steps(tab, steps):
    for _ in range(steps):
        view = tab.do("step")
    return view


def listed(tab):
    return sorted(run["steps"] for run in tab.request("GET", "runs").json()["runs"])


def test_two_servers_share_a_folder_and_a_shutdown_loses_nothing(tmp_path):
    with running_server(home=tmp_path) as one, running_server(home=tmp_path) as two:
        with tab_on(one) as first, tab_on(two) as second:
            number = take_steps(first, 3)["run"]
            assert listed(first) == listed(second) == [3]
            assert second.request("POST", f"runs/{number}/open").is_success
            assert take_steps(second, 1)["steps"] == 4
            take_steps(first, 2)
            one.process.terminate()
            one.process.wait()
            assert listed(second) == [4, 5]
        with tab_on(two, first.hello["session"]) as back:
            assert (back.hello["lost"], back.frame().view["steps"]) == (False, 5)


def test_a_folder_that_cannot_be_made_is_reported_and_the_page_works_on(tmp_path):
    (tmp_path / "file").touch()
    with running_server(home=tmp_path / "file" / "home") as server, tab_on(server, "old") as tab:
        assert take_steps(tab, 3)["steps"] == 3
        [message] = tab.errors
        assert "Runs are not being saved" in message
        assert tab.request("GET", "runs").status_code == 400
        assert tab.request("GET", "run/file").is_success


@pytest.mark.parametrize("kind", ["file", "link"])
def test_serve_begins_with_a_file_or_a_link(open_tab, tmp_path, kind):
    tab, path = open_tab(), tmp_path / "sent.bellmap"
    take_steps(tab, 4)
    path.write_bytes(tab.request("GET", "run/file").content)
    run = path if kind == "file" else f"#run={tab.request('GET', 'run/link').json()['link']}"
    with running_server(run) as server, tab_on(server) as other:
        entries = other.frame(lambda frame: frame.view["steps"] == 4).arrays["entries"]
        assert (entries.tolist(), other.errors) == (standing(tab)[1], [])


def test_an_earlier_run_is_returned_to_as_it_is_and_deleted_from_the_tab_too(open_tab):
    tab = open_tab()
    first = take_steps(tab, 2)["run"]
    tab.do("reset")
    second = take_steps(tab, 1)["run"]
    tab.request("POST", f"runs/{first}/open")
    assert tab.look().view["run"] == first
    tab.request("DELETE", f"runs/{second}")
    assert tab.look().view["earlier"] is None


def test_serve_does_not_change_a_run(refusal):
    assert "its own agent and settings" in refusal("serve a.bellmap --set alpha=0.2")


def test_a_bad_file_or_link_changes_nothing(open_tab):
    tab = open_tab()
    take_steps(tab, 2)
    before, content = standing(tab), tab.request("GET", "run/file").content
    link = tab.request("GET", "run/link").json()["link"]
    for path, body in ("run/file", content[:-9]), ("run/link", link[:-20]):
        reply = tab.request("POST", path, body, filename="a.bellmap")
        assert "cut off" in reply.json()["message"]
    assert standing(tab) == before


def test_a_link_that_replays_differently_opens_and_says_so(open_tab):
    sender, receiver = open_tab(), open_tab()
    take_steps(sender, 2)
    saved = read_run(sender.request("GET", "run/file").content, "a.bellmap")
    receiver.request("POST", "run/link", link_of(replace(saved, checksum="00000000")))
    receiver.frame(lambda frame: frame.view["steps"] == 2)
    receiver.look()
    [message] = receiver.errors
    assert "differ from those of the sender" in message


def test_every_route_needs_the_key_and_nothing_leaves_while_the_model_is_hidden(open_tab):
    tab = open_tab()
    leaving = [("GET", path) for path in ("runs", "runs/1/file", "run/file", "run/link")]
    others = [("POST", path) for path in ("runs/1/open", "runs/1/name", "run/file", "run/link")]
    for route in *leaving, *others, ("DELETE", "runs/1"):
        reply = tab.request(*route, session="guess", name="a", filename="a")
        assert "not connected" in reply.json()["message"]
    assert tab.do("world", name="mdp-game")["look"]["blind"]
    for route in leaving:
        assert "model is hidden" in tab.request(*route).json()["message"]


def test_a_link_is_listed_once_however_often_it_is_opened(open_tab):
    def link_to_three_steps(seed):
        sender = open_tab()
        sender.do("set", name="seed", value=seed)
        take_steps(sender, 3)
        return sender.request("GET", "run/link").json()["link"]

    link, another = link_to_three_steps(1), link_to_three_steps(2)
    with running_server() as server:
        for sent, rows in (link, [3]), (link, [3]), (another, [3, 3]), (link, [3, 3]):
            with tab_on(server) as tab:
                tab.request("POST", "run/link", sent)
                tab.frame(lambda frame: frame.view["steps"] == 3)
                assert listed(tab) == rows
        with tab_on(server) as tab:
            tab.request("POST", "run/link", link)
            tab.frame(lambda frame: frame.view["steps"] == 3)
            take_steps(tab, 1)
            assert listed(tab) == [3, 3, 4]
