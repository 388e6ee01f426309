"""Worlds going to and from a real server over HTTP."""

import pytest
from tabs import decode_frame, standing

from bellmap.worlds.catalog import CATALOG, catalog_world
from bellmap.worlds.formats.importing import MAX_FILE_BYTES
from bellmap.worlds.formats.toml_world import read_toml

CORRIDOR = 'name = "A corridor / é"\nmap = "S . G"'


def refused(response):
    assert response.status_code == 400
    return response.json()["message"]


def test_every_world_in_the_catalog_has_a_thumbnail(open_tab):
    tab = open_tab()
    for name in CATALOG:
        world = decode_frame(tab.request("GET", f"thumbnail/{name}").content).view["world"]
        assert world["name"] == catalog_world(name).name
    assert "unknown world" in refused(tab.request("GET", "thumbnail/cat.toml"))


def test_a_file_is_previewed_and_replaces_nothing_until_it_is_accepted(open_tab):
    tab = open_tab()
    tab.send("step")
    before = standing(tab)
    assert tab.offer("w.toml", CORRIDOR).json()["name"] == "A corridor / é"
    assert decode_frame(tab.request("GET", "offer").content).view["world"]["width"] == 3
    assert standing(tab) == before
    assert tab.do("accept")["world"]["name"] == "A corridor / é"
    assert "no world is waiting" in refused(tab.request("GET", "offer"))
    assert tab.do("earlier")["steps"] == 1


@pytest.mark.parametrize(
    ("filename", "content", "picture", "states"),
    [
        ("map.txt", "S..\n.#G", "grid", 6),
        ("t.csv", "state,action,next_state,probability,reward\nA,x,B,1,0\nB,x,A,1,2", "graph", 2),
        ("", " gym:Taxi-v4\n", "chart", 500),
    ],
)
def test_other_kinds_of_file_say_how_they_were_read(open_tab, filename, content, picture, states):
    tab = open_tab()
    assert tab.offer(filename, content).json()["notes"]
    tab.send("accept")
    view = tab.do("step")
    assert (view["world"]["picture"], view["world"]["states"], view["steps"]) == (
        picture,
        states,
        1,
    )


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('\nmap = "S X"', "w.toml, line 2"),
        (b"\xff\x00\xfe", "w.toml"),
        ("", "w.toml"),
        ("gym:Nowhere-v0", "Nowhere"),
        (MAX_FILE_BYTES + 1, "limit of 50 MB"),
    ],
    ids=str,
)
def test_a_bad_file_is_refused_and_leaves_nothing_to_accept(open_tab, content, cause):
    tab = open_tab()
    before = standing(tab)
    tab.offer("good.toml", CORRIDOR)
    content = b" " * content if isinstance(content, int) else content
    assert cause in refused(tab.offer("w.toml", content))
    tab.send("accept")
    assert standing(tab) == before
    assert tab.errors == ["no world is waiting to be opened"]


@pytest.mark.parametrize("key", ["", "not-a-key"])
def test_each_route_needs_the_tabs_key(open_tab, key):
    tab = open_tab()
    tab.offer("w.toml", CORRIDOR)
    for path in "offer", "world.toml", "transitions":
        assert "not connected" in refused(tab.request("GET", path, session=key))
    assert "not connected" in refused(tab.offer("w.toml", 'map = "S"', session=key))
    assert tab.do("accept")["world"]["width"] == 3


def test_an_offer_is_for_its_own_tab_only(open_tab):
    first, second = open_tab(), open_tab()
    first.offer("w.toml", CORRIDOR)
    assert "no world is waiting" in refused(second.request("GET", "offer"))


def test_the_download_is_the_world_as_edited(open_tab):
    tab = open_tab()
    tab.offer("w.toml", CORRIDOR)
    tab.send("accept")
    tab.do("set", name="reward.0,1", value=-2.5)
    response = tab.request("GET", "world.toml")
    assert response.headers["content-disposition"].endswith("''a-corridor-%C3%A9.toml")
    assert read_toml(response.text, "w.toml").cell_rewards[1:].tolist() == [-2.5, 1]


def test_a_graphs_table_goes_out_and_comes_back_edited(open_tab):
    tab = open_tab()
    assert "this world has no table" in refused(tab.request("GET", "transitions"))
    tab.send("world", name="random-walk")
    tab.do("step")
    table = tab.request("GET", "transitions").json()
    assert (table["start"], table["rows"][-1]) == ("C", ["E", "step", "END", 0.5, 1, 0])
    table["rows"][-1][4] = 6
    typed = [list(map(str, row)) for row in table["rows"]]
    assert tab.do("transitions", rows=typed, start="C")["steps"] == 1
    assert tab.request("GET", "transitions").json() == table
    tab.do("world", name="gambler")
    assert "up to 1,000 transitions" in refused(tab.request("GET", "transitions"))


def test_no_route_gives_a_hidden_model_away(open_tab):
    tab = open_tab()
    tab.do("world", name="mdp-game")
    for path in "world.toml", "transitions":
        assert "hidden" in refused(tab.request("GET", path))
    tab.look(blind=False)
    tab.offer("game.toml", tab.request("GET", "world.toml").content)
    for path in "thumbnail/mdp-game", "offer":
        response = tab.request("GET", path)
        assert decode_frame(response.content).view["world"]["drawing"]["edges"] == []
        assert b"0.99" not in response.content
