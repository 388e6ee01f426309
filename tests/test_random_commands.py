"""Commands in any order: each is carried out or refused, and the run still equals its replay."""

import json
import os
from contextlib import suppress
from random import Random

import numpy as np
import pytest
from random_edits import BRUSHES, random_edit
from sessions import Screen

from bellmap.agents.registry import METHODS
from bellmap.runs.edits import Move, SetValue
from bellmap.runs.saving.run_file import read_run, saved_of, timeline_of, write_run
from bellmap.runs.timeline import Timeline
from bellmap.server.classroom.rules import may_run
from bellmap.worlds.catalog import CATALOG
from bellmap.worlds.errors import InputError

SEEDS = range(int(os.environ.get("BELLMAP_FUZZ", "12")))
"""Set it to some thousands for a long search."""
AGENTS = [name for name, method in METHODS.items() if may_run(method)]
PRESSES = "step step step back back reset earlier reveal undo redo compare-earlier"
ODD = None, True, -1, 0.5, 2**53, 1e308, "", "nan", "−0", "\0", "<b>", "9" * 300, [], [[]], {}


def random_command(screen, rng):
    run, lanes = screen.run, len(screen.session.lanes)
    state = rng.randrange(run.world.n_states)
    edit = random_edit(run, rng)
    commands = [
        *({"type": type} for type in rng.sample(PRESSES.split(), 6)),
        {"type": "seek", "step": rng.randint(0, screen.session.current.timeline.length)},
        {"type": "visit", "episode": rng.choice(["first", "latest", "best", "worst", 2])},
        {"type": "paint", "states": [state], "brush": rng.choice(BRUSHES)},
        {"type": "place", "state": state},
        {"type": rng.choice(["choose-lane", "close-lane"]), "lane": rng.randrange(lanes)},
        {
            "type": "look",
            "layer": rng.choice(["values", "q", "visits", "error"]),
            "panel": rng.choice([None, "table", "backup", "inside"]),
            "inspected": state,
            **{name: rng.random() < 0.3 for name in ("hide_results", "blind", "lookahead")},
        },
        rng.choice(
            [
                {"type": "world", "name": rng.choice(CATALOG)},
                {"type": "agent", "name": rng.choice(AGENTS)},
                {"type": "compare", "agents": [rng.choice(AGENTS)], "keep": True},
                {"type": "resize", "height": rng.randint(1, 6), "width": rng.randint(1, 6)},
            ]
        ),
    ]
    if isinstance(edit, SetValue) and rng.random() < 0.6:
        return {"type": "set", "name": edit.name, "value": edit.value}
    return (
        {"type": "move", "action": edit.action} if isinstance(edit, Move) else rng.choice(commands)
    )


def use(seed, spoil=lambda command, rng: command):
    rng = Random(seed)
    screen = Screen(rng.choice(CATALOG))
    with suppress(InputError):
        screen.do("agent", name=AGENTS[seed % len(AGENTS)])
    for _ in range(80):
        with suppress(InputError):
            screen.do(**json.loads(json.dumps(spoil(random_command(screen, rng), rng))))
        if rng.random() < 0.2:
            with suppress(InputError):  # as Play does, for a moment
                screen.session.current.timeline.seek(screen.run.steps + rng.randint(1, 300))
                screen.do("look")
        assert screen.frame().view["steps"] == screen.run.steps
    return screen


def at_end(timeline):
    timeline.seek(timeline.length)
    while timeline.goal:
        timeline.travel()
    return timeline.run


@pytest.mark.parametrize("seed", SEEDS)
def test_every_run_equals_its_replay_and_its_file(seed):
    for lane in use(seed).session.all_lanes:
        timeline = lane.timeline
        stored = timeline_of(read_run(write_run(saved_of(timeline)), "run.bellmap"))
        replayed = Timeline(timeline.run.first_setup, timeline.edits, timeline.length)
        run = at_end(timeline)
        for other in map(at_end, (stored, replayed)):
            assert (other.steps, other.episodes) == (run.steps, run.episodes)
            np.testing.assert_array_equal(other.values, run.values)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_spoiled_command_is_refused_or_harmless(seed):
    def spoil(command, rng):
        return command | {rng.choice([*command, "id"]): rng.choice(ODD)}

    assert use(seed, spoil).frame().view["chosen"]
