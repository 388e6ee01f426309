"""What a world file means, and what is said about a broken one."""

from pathlib import Path

import pytest
from builders import END, grid, outcomes_of, random_grid
from pytest import approx

import bellmap.worlds
from bellmap.worlds.errors import InputError
from bellmap.worlds.formats.toml_world import read_toml
from bellmap.worlds.loading import load_world

CAT = (Path(bellmap.worlds.__file__).parent / "catalog" / "cat.toml").read_text("utf-8")
N, E, S, W = range(4)


def square(side):
    return "/".join(["S" + " ." * (side - 1), *[". " * side] * (side - 1)])


def test_only_a_map_is_required():
    world = read_toml('map = "S . G"', "corridor.toml")
    assert world.name == "corridor"
    defaults = {"gamma": 0.9, "slip": 0, "step_reward": 0, "bump_reward": 0, "max_steps": 300}
    assert world.values == defaults | {"moves": "4", "paid_on": "entering"}
    assert world.max_steps is None
    assert outcomes_of(world.table)[1][E] == [(1, END, 1)]


def test_a_cells_reward_replaces_the_step_reward_and_a_bump_defaults_to_it():
    start, dog, *_ = outcomes_of(grid("S D #", "cells.D.reward = -10", step_reward=-1).table)
    assert start[E] == [(1, 1, -10)]
    assert dog[W] == [(1, 0, -1)]
    assert dog[E] == dog[N] == [(1, 1, -1)]


def test_a_cell_may_send_the_agent_elsewhere_or_go_unused():
    world = grid("S A . G", '[cells.A]\nreward = 2\nto = "0,2"\n[cells.Z]\nend = true')
    assert outcomes_of(world.table)[0][E] == [(1, 2, 2)]


@pytest.mark.parametrize("seed", range(10))
def test_every_actions_chances_add_up_to_one(seed):
    table = random_grid(seed).table
    totals = [sum(o[0] for o in pair) for state in outcomes_of(table) for pair in state]
    assert totals == approx([1] * table.n_pairs)
    assert table.next_state.max() < table.n_states


@pytest.mark.parametrize(
    "rows",
    ["S.#/..G", "S\t.\t#/.\t.\tG", "  S  .  #  //  _  0  1/", "s . #/. . g", "S . #/. . +1.0"],
)
def test_ways_of_typing_one_map(rows):
    assert outcomes_of(grid(rows).table) == outcomes_of(grid("S . #/. . G").table)


def test_a_single_column_keeps_its_numbers_whole():
    assert outcomes_of(grid("S/−10").table)[0][S] == [(1, END, -10)]


@pytest.mark.parametrize(
    "content",
    [
        pytest.param(CAT.replace("\n", "\r\n").encode(), id="Windows line ends"),
        pytest.param(CAT.encode("utf-8-sig"), id="a byte order mark"),
        pytest.param(CAT.replace(". S .", ".\xa0S\xa0.").encode(), id="no-break spaces"),
        pytest.param(CAT.replace("= 0.5", '= "0.5"').encode(), id="a quoted number"),
    ],
)
def test_ways_of_saving_one_file(report, tmp_path, content):
    path = tmp_path / "my cat.toml"
    path.write_bytes(content)
    assert report("solve", path)["q"] == report("solve cat")["q"]


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ('map = "S G"\ngama = 0.5', 2, "unknown key 'gama'; did you mean 'gamma'"),
        ('map = "S G"\n\ngamma = 1.5', 3, "gamma must be a number from 0 to 1, not 1.5"),
        ('name = "Small, gamma. High"\ngamma = 2\nmap = "S G"', 2, "gamma must be"),
        ('# before, gamma = 1\ngamma = 2\nmap = "S G"', 2, "gamma must be"),
        ('gamma = nan\nmap = "S G"', 1, "gamma must be"),
        ('gamma = true\nmap = "S G"', 1, "gamma must be"),
        ('slip = "0,2"\nmap = "S G"', 1, "slip must be"),
        ('map = "S G"\nstep_reward = -2e9', 2, "from -1,000,000,000 to 1,000,000,000"),
        ('map = "S 1e10"', 1, "reward must be"),
        ('map = "S G"\ngamma = ', 2, "not valid TOML"),
        ("map = 3", 1, "map must be text"),
        ('map = " "', 1, "map is empty"),
        ('map = ". G"', 1, "no start"),
        ('map = """\nS . .\n\n. .\n. . G\n"""', 4, "2 cells, but others have 3"),
        ('gamma = 1\nmap = """S .\n. X"""', 3, "'X', which no [cells] table defines"),
        ('map = """\n....\nS.10\n"""', 3, "Put spaces between the cells"),
        ('map = "S A"\n[cells.A]\nrewad = 1', 3, "did you mean 'reward'"),
        ('map = "S A B"\n[cells.A]\nreward = 1\n[cells.B]\nreward = inf', 5, "reward must be"),
        ('map = "S A"\n[cells]\nA = { end = true, reward = "x" }', 3, "reward must be"),
        ('map = "S A"\n[cells.A]\nend = "false"', 3, "end must be true or false"),
        ('map = "S A"\n[cells.A]\nend = true\ngamma = 1', 4, "belongs above"),
        ('[cells.A]\nend = true\nmap = "S A"', 3, "above any [cells] heading"),
        ('map = "S A"\n[cells.A]\nto = "5,5"', 3, "no cell '5,5'"),
        ('map = "S A #"\n[cells.A]\nto = "0,2"', 1, "sends the agent to a wall"),
        ('map = "S A"\n[cells.A]\nend = true\nto = "start"', 2, "cannot both"),
        ('map = "S G"\nnames = "a a"', 2, "2 cells are named 'a'"),
        ('map = "S G"\nnames = "a b c"', 2, "as the map does"),
        ('map = "S G"\nname = "\\u001b[2J"', 2, "control character"),
    ],
)
def test_a_broken_file_is_refused_with_its_cause_and_line(refusal, tmp_path, text, line, cause):
    path = tmp_path / "mine.toml"
    path.write_text(text + "\n", "utf-8")
    message = refusal("solve", path)
    assert "mine.toml" in message
    assert f"line {line}" in message
    assert cause in message


CHANGED = 'map = "S . G"\n[[changes]]\nstep = 9\nwall = ["0,1"]\n[[changes]]\n'


def test_changes_are_put_in_order_of_step():
    world = read_toml(CHANGED + 'step = 2\npit = ["0,1"]\nfloor = ["0,2"]', "mine.toml")
    assert world.changes == ((2, (1,), "pit"), (2, (2,), "floor"), (9, (1,), "wall"))


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ('map = "S G"\nmoves = 6', 2, "moves must be 4 or 8"),
        ('map = "S G"\npaid_on = "exit"', 2, "entering or leaving"),
        ('map = "S G"\nstep_size = 0.1', 2, "constant or 1/k"),
        ('map = "S G"\nwind = [1]', 2, "but the map has 2 columns"),
        ('map = "S G"\nwind = "0 1"', 2, "wind must be a list"),
        ('map = "S G"\nwind = [\n0,\n0.5]', 4, "wind must be a whole number"),
        ('map = "S G"\nstart = "0,0"', 2, "only for a world that has transitions"),
        ('map = "S A"\n[cells.A]\nstart = true\nend = true', 2, "the start cannot end"),
        ('map = "S G"\n[changes]\nstep = 1', 2, "in two brackets"),
        (CHANGED + 'wall = ["0,1"]', 5, "a change needs a step"),
        (CHANGED + "step = 5", 5, "cells to paint"),
        (CHANGED + 'step = -5\nwall = ["0,1"]', 6, "step must be a whole number"),
        (CHANGED + 'step = 5\nwalls = ["0,1"]', 7, "did you mean 'wall'"),
        (CHANGED + 'step = 5\nwall = ["0,7"]', 7, "no cell '0,7'"),
        (CHANGED + "step = 5\nwall = [[0, 1]]", 7, 'such as "3,8"'),
        (CHANGED + "gamma = 1", 6, "above the first [[changes]] heading"),
    ],
)
def test_a_broken_rule_of_a_grid_is_refused_with_its_cause_and_line(text, line, cause):
    with pytest.raises(InputError, match=f"^mine.toml, line {line}: ") as refusal:
        read_toml(text, "mine.toml")
    assert cause in str(refusal.value)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        pytest.param(b"", "needs a map", id="empty"),
        pytest.param('map = "S"\nname = "Café"'.encode("cp1252"), "line 2: not UTF-8", id="cp1252"),
        pytest.param(CAT.encode("utf-16"), "save it as UTF-8", id="utf-16"),
        pytest.param(b"map = " + b"[" * 50_000, "not valid TOML", id="deep nesting"),
        pytest.param(b"gamma = " + b"9" * 50_000, "not valid TOML", id="a vast integer"),
    ],
)
def test_a_file_that_is_no_world_is_refused(refusal, tmp_path, content, cause):
    path = tmp_path / "mine.toml"
    path.write_bytes(content)
    assert cause in refusal("solve", path)


def test_a_missing_file_or_a_folder_is_refused(refusal, tmp_path):
    assert "cannot read" in refusal("solve", tmp_path / "absent.toml")
    assert "cannot read" in refusal("solve", tmp_path)


def test_the_largest_map_is_read():
    assert grid(square(500)).table.n_states == 250_000


@pytest.mark.parametrize(
    "rows", ["S" + "/." * 500, "S" + " ." * 500, "S" + "." * 500], ids=["tall", "wide", "unspaced"]
)
def test_a_map_past_the_limit_is_refused(rows):
    with pytest.raises(
        InputError, match=r"line \d+: .*(limit is 500|500 cells, which is the limit)"
    ):
        grid(rows)


def test_a_vast_map_is_refused_before_it_is_parsed():
    text = 'gamma = not TOML\nmap = """\n' + (". " * 2_000 + "\n") * 2_000 + '"""'
    with pytest.raises(InputError, match=r"line 2: .*limit of 500×500 cells"):
        read_toml(text, "vast.toml")


def test_a_file_past_the_limit_is_refused(tmp_path):
    path = tmp_path / "vast.toml"
    with path.open("wb") as file:
        file.truncate(50_000_001)
    with pytest.raises(InputError, match="limit of 50 MB"):
        load_world(path)
