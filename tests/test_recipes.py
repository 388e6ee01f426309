"""A run is its recipe: neither chunk sizes, nor watching, nor refused edits change it."""

import random

import numpy as np
import pytest
from builders import (
    PARALLEL,
    REPEATABLE,
    new_run,
    random_graph,
    random_grid,
    replayed,
    result,
    scaled,
    takes,
    visits,
)
from random_edits import edit_at_random

from bellmap.runs.edits import Move, Paint, Place, SetValue
from bellmap.runs.snapshots import resume, take_snapshot
from bellmap.worlds.errors import InputError
from bellmap.worlds.grid import Grid
from bellmap.worlds.loading import load_world

every_agent = pytest.mark.parametrize("agent", REPEATABLE)
WORLDS = {
    "grid": random_grid,
    "exits": lambda seed: random_grid(seed, paid_on="leaving", moves=4 + 4 * (seed % 2)),
    "graph": random_graph,
    "continuing": lambda seed: load_world("teleport"),
    "changing": lambda seed: load_world("blocking-maze"),
}
every_kind_of_world = pytest.mark.parametrize("kind", WORLDS)


def random_run(agent, kind, seed):
    world = WORLDS[kind](seed)
    varied = {"over": "vq"[seed % 2], "initial_value": seed % 3, "dueling": ("off", "on")[seed % 2]}
    if isinstance(world, Grid):
        varied["features"] = ("one-hot", "tiles", "radial")[seed % 3]
    return new_run(world, agent, seed=seed, **takes(agent, **varied))


@every_agent
@every_kind_of_world
def test_any_chunking_gives_the_same_run(agent, kind):
    for seed in range(3):
        rng = random.Random(seed)
        whole, pieces = random_run(agent, kind, seed), random_run(agent, kind, seed)
        for run in (whole, pieces) if seed else ():
            run.apply(SetValue("max_steps", 30))
        for _ in range(40):
            steps = scaled(agent, rng.choice([0, 1, 1, 2, 7, 300]))
            pieces.advance(steps, episodes=rng.choice([1, 2, 1_000]))
        pieces.policy(pieces.learned())
        pieces.learned().greedy_value()
        pieces.advance(50)
        whole.advance(pieces.steps)
        assert result(pieces) == result(whole)


@every_agent
@every_kind_of_world
def test_replaying_the_edits_gives_the_same_run(agent, kind):
    for seed in range(2):
        rng = random.Random(f"{agent} {seed}")
        run, accepted = random_run(agent, kind, rng.randrange(500) * 2 + seed), 0
        for _ in range(80):
            accepted += edit_at_random(run, rng)
            steps = scaled(agent, rng.choice([0, 0, 1, 3, 50, 100]))
            run.advance(steps, episodes=rng.choice([1, 1_000]))
        assert len(run.edits) == accepted > (10 if agent in PARALLEL else 20)
        assert np.isfinite(run.values).all()
        assert result(replayed(run)) == result(run)


@every_agent
@every_kind_of_world
def test_a_copy_goes_on_as_the_original_does_without_touching_it(agent, kind):
    def go_on(run):
        rng = random.Random(1)
        for _ in range(12):
            run.advance(scaled(agent, 90))
            edit_at_random(run, rng)

    run = random_run(agent, kind, 1)
    run.advance(103)
    before, twin = result(run), resume(take_snapshot(run), run.first_setup, run.edits)
    go_on(twin)
    assert result(run) == before
    run.shelve()
    go_on(run)
    assert result(run) == result(twin)


def test_another_seed_gives_another_run():
    runs = [new_run("slippery", seed=seed) for seed in (1, 2)]
    for run in runs:
        run.advance(200)
    assert visits(runs[0]).tolist() != visits(runs[1]).tolist()


def test_editing_a_run_leaves_the_catalogs_world_alone(report):
    run = new_run("cliff")
    for edit in SetValue("reward.2,3", 50), SetValue("slip", 0.5), Paint((24,), "wall"):
        run.apply(edit)
    assert report("solve cliff")["start_value"] == pytest.approx(-13)


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (SetValue("alpha", 1.5), "alpha must be a number from 0 to 1"),
        (SetValue("gamma", float("nan")), "gamma must be"),
        (SetValue("gamma", None), "gamma must be"),
        (SetValue("step_reward", 1e10), "step_reward must be"),
        (SetValue("max_steps", 2.5), "whole number"),
        (SetValue("seed", 1), "cannot change during a run"),
        (SetValue("reward.9,9", 1), "no cell '9,9'"),
        (SetValue("reward.1,1", 1), "is a wall"),
        (Paint((0, 8), "wall"), "needs a start"),
        (Paint((0, 12), "wall"), "no state number 12"),
        (Place(-1), "no state number -1"),
        (Place(5), "is a wall"),
        (Place(3), "ends the episode"),
        (Move("up"), "unknown action 'up'"),
    ],
    ids=str,
)
def test_a_refused_edit_names_its_cause_and_leaves_no_trace(edit, cause):
    run, untouched = new_run("russell-norvig", "sarsa"), new_run("russell-norvig", "sarsa")
    run.advance(3)
    with pytest.raises(InputError, match=cause):
        run.apply(edit)
    run.advance(200)
    untouched.advance(203)
    assert (run.edits, result(run)) == ([], result(untouched))
