"""Worlds in the forms in which people already have them."""

import io
import json
import random
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import gymnasium
import numpy as np
import openpyxl
import pytest
from openpyxl.styles import PatternFill

from bellmap.agents.exact.solver import solve
from bellmap.worlds.errors import InputError
from bellmap.worlds.formats.importing import import_world
from bellmap.worlds.loading import load_world, read_world

SAMPLES = Path(__file__).with_name("samples")
EXPECTED = json.loads((SAMPLES / "expected.json").read_text("utf-8"))
FOREST = json.loads((SAMPLES / "forest.json").read_text("utf-8"))
P, R = np.array(FOREST["P"]), np.array(FOREST["R"])
HEADER = "state,action,next_state,probability,reward\n"


def read(content):
    return import_world(content.encode() if isinstance(content, str) else content, "pasted")


def value(world, gamma=None):
    return pytest.approx(solve(world.table, gamma or world.gamma).start_value, abs=1e-6)


def refusal(content):
    with pytest.raises(InputError) as error:
        read(content)
    assert "\n" not in str(error.value)
    return str(error.value)


def npz(**arrays):
    np.savez_compressed(file := io.BytesIO(), **arrays)
    return file.getvalue()


def xlsx(rows, *merges):
    """With an empty first sheet, and a coloured cell far from the rest."""
    book = openpyxl.Workbook()
    sheet = book.create_sheet("World")
    for row in rows:
        sheet.append(row)
    for merge in merges:
        sheet.merge_cells(merge)
    sheet["Z700"].fill = PatternFill("solid", "FFFF00")
    book.save(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize("name", EXPECTED)
def test_samples_read_the_same_as_files_and_pasted(name):
    content = (SAMPLES / name).read_bytes()
    if "start_value" in EXPECTED[name]:
        for world, notes in read_world(SAMPLES / name), read(content.replace(b"\n", b"\r\n")):
            assert value(world) == EXPECTED[name]["start_value"]
            assert "gamma 0.9" in " ".join(notes)
    else:
        assert all(word in refusal(content) for word in EXPECTED[name]["refused_naming"])


def test_our_own_worlds_have_no_notes():
    assert read_world("cliff").notes == read('gamma = 0.5\nmap = "S . G"').notes == []
    assert read('transitions = [["A", "go", "END", 1, 2]]').notes == []


@pytest.mark.parametrize(
    "text",
    [
        "S # G\n. . .",
        "s#g\n...",
        "\tS  #  +1\n\t0  0   0\n\n",
        "Week 3\n\nS # 1,0\n_ _ _\n\nDrawn in class",
        "# my first maze\nS#G\n...",
        "```text\nS#G\n...\n```",
        "S\t#\tG\n\t.\t",
        "S, #, G\n0, 0, 0",
        'sep=;\n;;;\n;"S";#;1,0\n;0;0;0\n;;;',
        "| S | # | G |\n|---|---|---|\n| . | . | . |",
        '["S#G", "   "]',
        '// exported\n{"name": "x", "grid": [["S", null, 1], ["", "", ""]]}',
        "import numpy as np\nm = np.array([['S', '#', 1],  # top\n [0, 0, 0]], dtype=object)",
        "  grid: list[str] = ('S # G', '. . .')",
        'maze = """\nS#G\n...\n"""',
        xlsx([["My maze"], [], [None, "S", "#", 1], [None, 0, 0, 0]], "A1:D1"),
    ],
    ids=lambda text: text[:20] if isinstance(text, str) else "xlsx",
)
def test_one_map_however_it_is_written(text):
    world = read(text).world
    assert world.terrain.wall.tolist() == [False, True, False, False, False, False]
    assert value(world) == 0.9**3


@pytest.mark.parametrize(
    "text",
    [
        HEADER + "a,go,a,1/4,-1.5\n\na,go,END,75%,2\n",
        "Homework 2\n\nREWARD;Next State;Prob.;action;State\n-1,5;a;0,25;go;a\n2;end;0,750;go;a",
        "s\ta\ts′\tP(s'|s,a)\tr\tnote\na\tgo\ta\t.25\t−1.5\tx\na\tgo\tdone\t.75\t+2",
        "|state|action|next|p|r|\n|:-|-|-|-|-:|\n|a|go|a|0.25|-1.5|\n|a|go|END|0.75|2|",
        "state action next  p    r\na     go     a     0.25 -1.5\na go END 0.75 2",
        repr([HEADER.strip().split(","), ("a", "go", "a", 0.25, -1.5), ("a", "go", "b", 0.75, 2)]),
        "{0: {0: [(np.float64(0.25), np.int64(0), -1.5, np.False_), (3/4, 0, 2, True)]}}",
        xlsx(
            [HEADER.split(","), ["a", "go", "a", 0.25, -1.5], [None, None, "END", "3/4", 2]],
            "A2:A3",
            "B2:B3",
        ),
    ],
    ids=lambda text: text[:20] if isinstance(text, str) else "xlsx",
)
def test_one_table_however_it_is_written(text):
    assert value(read(text).world) == (0.25 * -1.5 + 0.75 * 2) / (1 - 0.25 * 0.9)


def test_a_merged_wall_fills_its_block():
    world = read(xlsx([["S", "#", None, "G"], [], [0, 0, 0, 0]], "B1:C2")).world
    assert np.flatnonzero(world.terrain.wall).tolist() == [1, 2, 5, 6]


def test_accents_name_one_state_however_they_are_composed():
    assert read(HEADER + "caf\u00e9,go,cafe\u0301,1,1").world.n_states == 1


@pytest.mark.parametrize(
    ("p", "r"),
    [(P, R), (P, R.T), (P, np.repeat(R.T[:, :, None], 3, axis=2)), (P.swapaxes(0, 1), R)],
)
def test_arrays_in_each_shape(p, r):
    for content in npz(P=p, R=r), f"P = np.{p!r}\nR = {r.tolist()}":
        assert value(read(content).world) == 26.244


def test_a_row_of_zeros_is_an_illegal_action_and_equal_axes_are_mentioned():
    world, notes = read(npz(P=[[[0, 0], [0, 1]], [[0, 1], [0, 0]]], R=[-5, 0], gamma=0.5))
    assert (value(world), world.gamma) == (-5, 0.5)
    assert "illegal" in " ".join(notes) and "cannot tell" in " ".join(notes)


@pytest.mark.parametrize(
    ("id", "start_value", "limit"), [("Taxi-v4", 7.93, 200), ("CliffWalking-v1", -13, None)]
)
def test_gymnasium_ids(id, start_value, limit):
    world = load_world(f"gym:{id}")
    assert (value(world, gamma=1), world.max_steps, world.gamma) == (start_value, limit, 0.9)


def test_gymnasiums_lake_is_the_same_by_id_by_dump_and_by_letters():
    model = gymnasium.make("FrozenLake-v1").unwrapped.P
    for text in repr(model), json.dumps(model), "SFFF\nFHFH\nFFFH\nHFFG":
        assert value(read(text).world) == 0.068891
    assert value(load_world("gym:FrozenLake-v1")) == 0.068891


@pytest.mark.parametrize(
    ("id", "cause"),
    [("Taxi-v3", "Taxi-v4"), ("Pendulum-v1", "continuous"), ("this:A", "unknown")],
)
def test_gymnasium_ids_that_cannot_be_read(id, cause):
    with pytest.raises(InputError, match=cause):
        load_world(f"gym:{id}")


REFUSED = {
    "found no world": "",
    "no start": "0 0\n0 1",
    "line 2: 'Q'": "SFFF\nHFQG",
    "line 2: 'X'": "S..G\nXXXX",
    "line 1: 'H' has a meaning only": "S . H 5",
    "line 2: is '10' one cell or more": "S..#\n..10",
    "thousands or decimals": "S;0;1,000",
    "'.' in '1.000'": "S;0;1.000",
    "numbering or rewards": ",0,1,2\n0,S,.,G",
    "floor or margin": "S,#,G\n,,",
    "1,000,000,000": "S 2e9",
    "row 2 has 1 cell": "[['S', 0], [1], [0, 0]]",
    "line 1: the header has no column reward": "state,action,next,prob\na,b,a,1",
    "2 columns for reward": HEADER.strip() + ",r\na,b,a,1,1,1",
    "line 2 has more cells": HEADER + "a,b,a,1,2,5",
    "line 3: state 'b'": HEADER + "a,go,b,1,0\nb,go,a,0.5,0",
    "line 3: the action": HEADER + "a,go,b,1,0\nb;go;a;1;0",
    "line 2: 'Worn' has no actions": HEADER + "worn,run,Worn,1,1",
    "no array R": "P = [[[1]]]",
    "R must have the shape": npz(P=P, R=np.zeros(5)),
    "P must have the shape": npz(P=P.T, R=R),
    "equal length": '{"P": [[[1], [1, 0]]], "R": [0]}',
    "given twice": '{"P": [[[1]]], "R": [0], "R": [1]}',
    "pickled": npz(P=P.astype(object), R=R),
    "next state, 7,": "{0: {0: [(1, 7, 0, False)]}}",
    "never run": "grid = [[print(1)]]",
    "nests too deeply": "[" * 100_000,
    "the data nests": "x = " + "-" * 100_000 + "1",
    "not UTF-8": "S . G".encode("utf-16"),
    "not a readable": xlsx([["S"]])[:500],
    "cell B1 has no value": xlsx([["S", "=1+1"]]),
    "500×500 cells, and this one is 501×2": "S .\n" * 501,
    "line 1: a map is limited": "S" + ",0" * 100_000,
    "5,000,000 outcomes": npz(P=np.ones((1, 2300, 2300), bool), R=[0]),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_what_is_unclear_or_wrong_is_refused_by_its_cause(cause):
    assert cause in refusal(REFUSED[cause])


def test_the_size_limit_holds_once_unpacked():
    with ZipFile(file := io.BytesIO(), "w", ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("P.npy", bytes(50_000_001))
    assert "50 MB" in refusal(file.getvalue())


def test_the_largest_map_is_read():
    assert (
        read("S" + ("0," * 499 + "G\n")[1:] + ("0," * 499 + "0\n") * 499).world.n_states == 500**2
    )


@pytest.mark.parametrize("name", EXPECTED)
def test_a_damaged_file_is_read_or_refused_in_one_line(name):
    draws = random.Random(0)
    for _ in range(100):
        text = list((SAMPLES / name).read_text("utf-8"))
        for _ in range(draws.randint(1, 3)):
            at = draws.randrange(len(text) + 1)
            text[at : at + draws.choice([0, 1, 5])] = draws.choice(
                ["", "[]", "{}", *"[]{},;|\t\n \"'#S0-.e"]
            )
        try:
            assert read("".join(text)).world.table.n_pairs
        except InputError as error:
            assert "\n" not in str(error)


def test_a_done_column_ends_the_episode():
    table = "state,action,next_state,probability,reward,Done\nA,go,B,1,0,False\nB,go,B,1,1,True\n"
    assert value(read(table).world) == 0.9


def test_a_row_that_is_commented_out_is_a_remark():
    assert value(read(HEADER + "#A,stay,A,1,9\nA,go,END,1,2\n").world) == 2


@pytest.mark.parametrize(
    ("content", "named"),
    [
        (HEADER + "A,go,END,1,1 1/2\n", "1 1/2"),
        (HEADER + "0,go,1.0,1,0\n1,go,0.0,1,1\n", "1.0"),
        ("trap,.,exit\nS,.,G\n", "trap"),
    ],
)
def test_a_slip_is_never_read_as_something_else(content, named):
    assert named in refusal(content)
