"""Every world in the catalog works with every agent, and can be looked at in every way."""

import json
import random
from contextlib import suppress
from itertools import product

import numpy as np
import pytest
from builders import AGENTS, PARALLEL, PLANNERS, random_graph, random_grid, scaled, takes
from pytest import approx
from random_edits import random_edit
from sessions import Screen

from bellmap.runs.reports import run_report
from bellmap.worlds.catalog import CATALOG
from bellmap.worlds.errors import InputError

LAYERS = "values", "q", "visits", "error"
SWITCHES = "arrows", "lookahead", "hide_results", "blind"


def check_frame(frame):
    """The arrays fit the world that the frame describes."""
    view, arrays = frame.view, frame.arrays
    world = view["world"]
    in_sight = world["stop"] - world["first"]
    assert len(arrays["kinds"]) == in_sight
    assert len(arrays.get("field", arrays["kinds"])) == in_sight
    if world["picture"] == "grid":
        for name in arrays.keys() & {"entries", "arrows"}:
            assert len(arrays[name]) == in_sight * world["moves"]
    for name, width in ("trail", 4), ("glow", 3), ("dots", 3):
        assert (arrays.get(name, np.zeros(0)).reshape(-1, width)[:, 0] < world["states"]).all()
    assert 0 < view["scale"] < np.inf
    assert view["working"]["story"]
    assert "nan" not in view["working"]["aside"]
    for update in view["working"]["updates"]:
        assert update["written"]["state"] < world["states"]
        assert (update["terms"]["result"] is None) == view["withheld"] or update["symbol"] == "π"


@pytest.mark.parametrize(
    ("world", "agent"),
    [
        (world, agent)
        for row, world in enumerate(CATALOG)
        for column, agent in enumerate(AGENTS)
        if agent not in PARALLEL or (row + column) % 3 == 0  # they share their loop and views
    ],
)
def test_it_runs_and_reports_and_can_be_drawn(world, agent):
    turn = CATALOG.index(world) + AGENTS.index(agent)
    screen = Screen(world, agent, **takes(agent, over="vq"[turn % 2], replays=3))
    run = screen.run
    check_frame(screen.frame(inspected=int(run.world.table.starts[0]), panel="backup"))
    run.advance(steps := scaled(agent, 1_200))
    assert run.steps == steps
    assert np.isfinite(run.values).all()
    report = json.loads(json.dumps(run_report(run, 0.0), allow_nan=False))
    assert len(report["v"]) == len(run.world.states())
    assert all(sum(row.values()) == approx(1) for row in report["policy"].values() if row)

    screen.solve()
    # Over the agents, each world meets every combination; so does each agent over the worlds.
    for n, (layer, panel) in enumerate(product(LAYERS, (None, "table", "backup"))):
        switches = {name: bool((turn + n) >> bit & 1) for bit, name in enumerate(SWITCHES)}
        screen.do("look", layer=layer, panel=panel, **switches)
        screen.do("step")
        frame = screen.frame()
        check_frame(frame)
        assert frame.view["steps"] == steps + (1 + n) * run.stride
        assert (frame.view["position"] is None) == (agent in PLANNERS)
    # A second signature would mean that some world waits for the compiler again.
    assert len(run.setup.method.advance.overloads) == 1


@pytest.mark.parametrize("agent", AGENTS)
@pytest.mark.parametrize("kind", ["grid", "exits", "graph", "blocking-maze"])
def test_it_can_be_drawn_after_any_edit_and_any_undo(agent, kind, seed=0):
    rng = random.Random(f"{agent} {kind} {seed}")
    world = {
        "grid": random_grid(rng.random()),
        "exits": random_grid(rng.random(), paid_on="leaving"),
        "graph": random_graph(rng.random()),
    }.get(kind, kind)
    screen = Screen(world, agent, **takes(agent, over=rng.choice("vq")))
    for _ in range(50):
        with suppress(InputError):
            match rng.randrange(14):
                case 0 | 1:
                    screen.do(rng.choice(["undo", "undo", "redo"]))
                case 2:
                    screen.do(rng.choice(["reset", "earlier", "reveal"]))
                case 3:
                    screen.do("resize", height=rng.randint(2, 6), width=rng.randint(2, 6))
                case 4 | 5 | 6:
                    screen.do("step")
                case 7:
                    screen.do("reveal")
                    screen.run.advance(scaled(agent, rng.choice([7, 100, 1_000])))
                case _:
                    screen.session.edit(random_edit(screen.run, rng))
        look = {name: rng.random() < 0.7 for name in SWITCHES}
        look |= {"layer": rng.choice(LAYERS), "panel": rng.choice(["table", "backup"])}
        check_frame(screen.frame(inspected=rng.randrange(40), **look))
