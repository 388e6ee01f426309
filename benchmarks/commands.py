"""Each command and each function of the Python API, on a usual input and on one ten times as large.

Commands are called in this process, so that the wait for Python's imports, which is timed apart,
does not hide how they grow. The Peer column holds the usual input, and the Ratio is the growth.
"""

import io
import math
import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import redirect_stderr, redirect_stdout
from functools import partial
from pathlib import Path
from shutil import copy
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import NamedTuple
from unittest.mock import patch

import numpy as np
from openpyxl import Workbook

import bellmap
from bellmap.runs.exports import csv_text, table_csv, table_latex
from bellmap.runs.learned import Learned
from bellmap.runs.saving.disk import load_run
from bellmap.runs.saving.links import link_of
from bellmap.runs.saving.replaying import replay
from bellmap.runs.saving.run_file import read_run
from bellmap.server.cli import main
from bellmap.worlds.formats.writing import world_toml
from tests.own_agents import Q_LEARNING

from .maps import random_world
from .table import Figure, Peer, Row, Target

GROWTH, TARGET = 10, Target("≤", 15)
SECONDS_OF_REPEATS, MOST_REPEATS = 0.5, 5
ACTIONS, OUTCOMES = 4, 3

Work = Callable[[], object]


class Task(NamedTuple):
    name: str
    usual: int
    unit: str
    prepare: Callable[[int, Path], Work]
    """Given a size and a folder for its files. Only the work that it returns is timed."""


def measure(scale: float) -> Iterator[Row]:
    with TemporaryDirectory() as home, patch.dict(os.environ, BELLMAP_HOME=home):
        for task in TASKS:
            usual = math.ceil(task.usual * scale)
            small, large = (
                _least_ms(task.prepare(size, Path(home))) for size in (usual, GROWTH * usual)
            )
            name = f"{task.name}, {GROWTH * usual:,} {task.unit}"
            yield Figure(name, large, "ms", TARGET, Peer(f"{usual:,} {task.unit}", small))

        _own_agent(Path(home))
        for line in WHOLE_COMMANDS:
            words = [sys.executable, "-m", "bellmap", *line.split()]
            whole = partial(subprocess.run, words, cwd=home, check=True, capture_output=True)
            yield Figure(f"`bellmap {line}`, with its imports", _least_ms(whole) / 1000, "s")


def _least_ms(work: Work) -> float:
    times: list[float] = []
    while len(times) < 2 or (len(times) < MOST_REPEATS and sum(times) < SECONDS_OF_REPEATS):
        began = perf_counter()
        work()
        times.append(perf_counter() - began)
    return 1000 * min(times)


def _run(line: str, *words: object) -> None:
    with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
        main([*line.split(), *map(str, words)])


def _command(line: str, *makers: Callable[[int, Path], object]) -> Callable[[int, Path], Work]:
    """The size fills any `{}` in the line, and what the makers make of it follows the line."""
    return lambda size, folder: partial(
        _run, line.format(size), *(make(size, folder) for make in makers)
    )


def _call[T](
    function: Callable[[T], object], make: Callable[[int, Path], T]
) -> Callable[[int, Path], Work]:
    return lambda size, folder: partial(function, make(size, folder))


def _map(cells: int, folder: Path) -> Path:
    with random_world(round(math.sqrt(cells))) as path:
        return Path(copy(path, folder / "map.toml"))


def _rows(count: int) -> list[tuple[object, ...]]:
    """A table of transitions, in which each state leads to a few of the next twenty."""
    rng, states = np.random.default_rng(0), count // (ACTIONS * OUTCOMES)
    return [("state", "action", "next_state", "probability", "reward")] + [
        (f"s{state}", f"a{action}", f"s{(state + jump) % states}", 1 / OUTCOMES, jump % 3 - 1)
        for state in range(states)
        for action in range(ACTIONS)
        for jump in rng.choice(20, OUTCOMES, replace=False).tolist()
    ]


def _csv(rows: int, folder: Path) -> Path:
    (path := folder / "table.csv").write_bytes(csv_text(_rows(rows)).encode())
    return path


def _workbook(rows: int, folder: Path) -> Path:
    book = Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in _rows(rows):
        sheet.append(row)
    book.save(path := folder / "table.xlsx")
    return path


def _arrays(entries: int, folder: Path) -> tuple[np.ndarray, np.ndarray]:
    rng, states = np.random.default_rng(0), round(math.sqrt(entries / ACTIONS))
    return rng.dirichlet(np.ones(states), (ACTIONS, states)), rng.random((states, ACTIONS))


def _own_agent(folder: Path) -> Path:
    (path := folder / "agent.py").write_text(Q_LEARNING, "utf-8")
    return path


def _script(moves: int, folder: Path) -> str:
    return ";".join(["3,0:N,E,E,E,E,W,W,W,W,S"] * (moves // 10))


def _saved(*words: object, folder: Path) -> Path:
    _run("train --force --save", path := folder / "run.bellmap", *words)
    return path


def _long_run(steps: int, folder: Path) -> Path:
    return _saved("cliff", "--steps", steps, folder=folder)


def _wide_run(cells: int, folder: Path) -> Path:
    return _saved(_map(cells, folder), folder=folder)


def _solved_run(cells: int, folder: Path) -> Path:
    return _saved(_map(cells, folder), "--agent", "value-iteration", folder=folder)


def _edits(count: int) -> list[str]:
    return [f"--at={100 * n}:epsilon=0.{n % 9}" for n in range(count)]


def _edited_run(edits: int, folder: Path) -> Path:
    return _saved("cliff", "--steps", 100 * edits, *_edits(edits), folder=folder)


def _learned(cells: int, folder: Path) -> Learned:
    return replay(load_run(str(_wide_run(cells, folder)))).run.learned()


def _link(steps: int, folder: Path) -> str:
    return link_of(read_run(_long_run(steps, folder).read_bytes(), "run"))


def _rewind(path: Path) -> None:
    """To the step before the last, which takes the longest replay."""
    saved = read_run(path.read_bytes(), path.name)
    replay(saved, saved.length - 1)


def _play(steps: int) -> None:
    environment = bellmap.make_env("slippery")
    environment.reset(seed=0)
    for step in range(steps):
        if any(environment.step(step % ACTIONS)[2:4]):
            environment.reset()


def _size(size: int, folder: Path) -> int:
    return size


_COMPARE = "compare cliff --agent sarsa --agent q-learning --fresh"
TASKS = [
    Task("Import a map", 10_000, "cells", _call(bellmap.load, _map)),
    Task("Import a CSV table", 12_000, "rows", _call(bellmap.load, _csv)),
    Task("Import a workbook", 1_200, "rows", _call(bellmap.load, _workbook)),
    Task("Import arrays", 100_000, "entries", _call(bellmap.load, _arrays)),
    Task("`bellmap.solve` a map", 2_500, "cells", _call(bellmap.solve, _map)),
    Task("`bellmap.solve` arrays", 100_000, "entries", _call(bellmap.solve, _arrays)),
    Task("`solve` a map", 2_500, "cells", _command("solve", _map)),
    Task("`solve --json` a map", 2_500, "cells", _command("solve --json", _map)),
    Task("`solve` a map at γ 1", 900, "cells", _command("solve --json --set gamma=1", _map)),
    Task("`solve --json` a table", 12_000, "rows", _command("solve --json", _csv)),
    Task("`bellmap.train` on a map", 2_500, "cells", _call(bellmap.train, _map)),
    Task("`train` on a map", 2_500, "cells", _command("train", _map)),
    Task("`train --json` on a map", 2_500, "cells", _command("train --json", _map)),
    Task("`train`", 10**6, "steps", _command("train cliff --json --steps {}")),
    Task("`train` DQN", 500, "steps", _command("train gym:CartPole-v1 --agent dqn --steps {}")),
    Task("`train --script`", 500, "moves", _command("train cliff --json --script", _script)),
    Task(
        "`train --at`",
        100,
        "edits",
        lambda edits, _: partial(_run, f"train cliff --json --steps {100 * edits}", *_edits(edits)),
    ),
    Task(
        "`train --save`",
        2_500,
        "cells",
        lambda cells, folder: partial(_saved, _map(cells, folder), folder=folder),
    ),
    Task("Open a file", 2_500, "cells", _command("replay", _wide_run)),
    Task("Rewind a file", 100, "edits", _call(_rewind, _edited_run)),
    Task("Rewind a file", 10**6, "steps", _call(_rewind, _long_run)),
    Task("Open a link", 10**6, "steps", _command("replay --json", _link)),
    Task("`evaluate`", 2_500, "cells", _command("evaluate", _solved_run)),
    Task(
        "`evaluate`",
        1_000,
        "episodes",
        _command("evaluate --episodes {}", lambda _, folder: _long_run(100_000, folder)),
    ),
    Task("`compare`", 100, "seeds", _command(f"{_COMPARE} --episodes 500 --seeds {{}}")),
    Task("`compare`", 10_000, "steps", _command(f"{_COMPARE} --seeds 10 --steps {{}}")),
    Task(
        "`compare --metric error`",
        4,
        "seeds",
        _command(f"{_COMPARE} --metric error --episodes 500 --seeds {{}}"),
    ),
    Task(
        "`compare --plot`",
        1_000,
        "episodes",
        _command(f"{_COMPARE} --seeds 10 --episodes {{}} --plot", lambda _, f: f / "plot.html"),
    ),
    Task("Export a table as CSV", 2_500, "cells", _call(table_csv, _learned)),
    Task("Export a table as LaTeX", 2_500, "cells", _call(table_latex, _learned)),
    Task(
        "Export a world",
        12_000,
        "rows",
        _call(world_toml, lambda rows, folder: bellmap.load(_csv(rows, folder)).definition),
    ),
    Task("`bellmap.make_env`", 5_000, "steps", _call(_play, _size)),
]
WHOLE_COMMANDS = [
    "worlds",
    "agents",
    "solve cliff",
    "train cliff",
    "train cliff --agent agent.py --steps 10000",
    "check agent.py --like q-learning",
]
