"""World files and lessons, mangled at random, are read or refused. Nothing else may happen."""

import os
import re
from pathlib import Path
from random import Random

import pytest

import bellmap
from bellmap.runs.lessons.lesson_file import read_lesson
from bellmap.worlds.errors import InputError
from bellmap.worlds.formats.importing import import_world

ROOT = Path(bellmap.__file__).parent
TRIES = int(os.environ.get("BELLMAP_FUZZ", "12"))
"""For each file. Set it to some thousands for a long search."""
WORLDS = {path.name: path.read_text("utf-8") for path in ROOT.glob("worlds/catalog/*.toml")} | {
    "map.txt": "S . #\n. -1 G",
    "lake.txt": "SFF\nFHF\nFFG",
    "list.txt": "[[0, None, 1], ['S', 0, -1]]",
    "table.csv": "state,action,next_state,probability,reward\nA,a,B,1/2,1\nA,a,END,.5,0\nB,b,A,1,2",
}
LESSONS = {path.name: path.read_text("utf-8") for path in ROOT.glob("lessons/*.md")}
ODD = [
    *("", "0", "-1", "1e999", "nan", "inf", "1/0", "true", "[]", "[[]]", "{}", '""', "1979-05-27"),
    *("9" * 5_000, "\0", "\n", "²", "٣", "$", "$$", "{{", "\\", "\\frac", "```", "##", "END"),
]


def mangled(text, rng):
    pieces = re.findall(r'"[^"\n]{0,30}"|[\w.-]+|.', text, re.S)
    for _ in range(rng.randint(1, 2)):
        # Mostly a value, since broken syntax is refused before any of our own code sees it.
        values = [n + 2 for n, piece in enumerate(pieces[:-2]) if piece in "=,"]
        place = rng.choice(values) if values and rng.random() < 0.7 else rng.randrange(len(pieces))
        pieces[place] = rng.choice(
            [rng.choice(ODD), rng.choice(pieces), pieces[rng.choice(values or [0])]]
        )
    return "".join(pieces).encode()


@pytest.mark.parametrize("name", sorted(WORLDS))
def test_a_mangled_world(name):
    for seed in range(TRIES):
        try:
            world = import_world(mangled(WORLDS[name], Random(seed)), name).world
        except InputError as error:
            assert 0 < len(str(error)) < 500, seed
        else:
            assert world.table.playable.any(), seed


@pytest.mark.parametrize("name", sorted(LESSONS))
def test_a_mangled_lesson(name):
    for seed in range(TRIES // 3):
        try:
            assert read_lesson(mangled(LESSONS[name], Random(seed)), name).steps, seed
        except InputError as error:
            assert name in str(error) and len(str(error)) < 600, seed
