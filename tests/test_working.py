"""The numbers on the page add up to the value that was really written."""

import random

import pytest
from builders import PLANNER_TABLES, TABLE_LIKE, random_graph, random_grid, takes
from pytest import approx
from random_edits import edit_at_random
from sessions import Screen


def worth(branch, gamma):
    outcomes = branch["outcomes"]
    assert sum(o["probability"] for o in outcomes) == approx(1)
    assert all(o["value"] == 0 for o in outcomes if o["state"] is None)
    return sum(o["probability"] * (o["reward"] + gamma * o["value"]) for o in outcomes)


def written_value(run, entry):
    if entry["slot"] is None:
        return run.values[entry["state"]]
    return run.values[run.world.table.pairs(entry["state"])[entry["slot"]]]


@pytest.mark.parametrize(("planner", "over"), PLANNER_TABLES)
@pytest.mark.parametrize("sweep", ["synchronous", "in-place"])
@pytest.mark.parametrize("make_world", [random_grid, random_graph])
def test_a_backup_diagram_adds_up(planner, over, sweep, make_world):
    settings = takes(planner, over=over, evaluation_sweeps=2)
    screen = Screen(make_world(5), planner, sweep=sweep, initial_value=2, **settings)
    rng, run, checked = random.Random(0), screen.run, 0
    for _ in range(120):
        run.advance(rng.choice([1, 1, 2, 5]))
        if rng.random() < 0.2:  # the diagram is still that of the backup which was made
            edit_at_random(run, rng)
        view = screen.frame(panel="backup").view
        if view["backup"] is None:
            continue
        (update,), branches = view["working"]["updates"], view["backup"]["branches"]
        values, checked = [branch["value"] for branch in branches], checked + 1
        for branch in branches:
            if branch["outcomes"]:
                assert branch["value"] == approx(worth(branch, view["backup"]["gamma"]))
        if update["symbol"] == "π":
            best = [branch["value"] for branch in branches if branch["best"]]
            assert best == approx([max(values)] * max(len(best), 1))
            continue
        result = update["terms"]["result"]
        assert result == written_value(run, update["written"])
        if branches[0]["chance"] is None:
            assert max(values) == approx(result)
            assert len(branches) == 1 or branches[values.index(max(values))]["best"]
        else:
            assert sum(b["chance"] * b["value"] for b in branches) == approx(result)
    assert checked > 100


@pytest.mark.parametrize("agent", TABLE_LIKE)
@pytest.mark.parametrize("world", ["slippery", "teleport", "max-bias", "random-walk"])
def test_a_learners_formula_adds_up(world, agent):
    screen = Screen(world, agent, initial_value=2, max_steps=9, **takes(agent, replays=2))
    rng, run, checked = random.Random(0), screen.run, 0
    for _ in range(100):
        edit_at_random(run, rng) if rng.random() < 0.2 else run.advance(1)
        view = screen.frame().view
        formula, updates = view["agent"]["formula"], view["working"]["updates"]
        for terms in (update["terms"] for update in updates):
            weight = terms["weight" if "{weight|" in formula else "gamma"]
            shown = terms["reward"] + weight * terms["bootstrap"]
            target = terms["target"] if "{target|" in formula else shown
            rate = terms["alpha"] * (terms["trace"] if "{trace|" in formula else 1)
            assert terms["old"] + rate * (target - terms["old"]) == approx(terms["result"])
            checked += 1
        if updates and agent != "double-q":  # which writes to one of two tables
            assert updates[-1]["terms"]["result"] == written_value(run, updates[-1]["written"])
    assert checked > 2
