"""A run is its recipe: neither chunk sizes, nor watching, nor refused edits change it."""

import random

import pytest
from builders import AGENTS, edit_at_random, new_run, random_grid, replayed, result

from bellmap.runs.edits import Move, Paint, Place, SetValue
from bellmap.worlds.errors import InputError

every_agent = pytest.mark.parametrize("agent", AGENTS)


@every_agent
@pytest.mark.parametrize("seed", range(5))
def test_any_chunking_gives_the_same_run(agent, seed):
    rng, world = random.Random(seed), random_grid(seed, max_steps=30)
    whole, pieces = new_run(world, agent, seed=seed), new_run(world, agent, seed=seed)
    for _ in range(60):
        pieces.advance(rng.choice([0, 1, 1, 2, 7, 300]), episodes=rng.choice([1, 2, 1_000]))
    pieces.learned().greedy_value()
    pieces.advance(50)
    whole.advance(pieces.steps)
    assert result(pieces) == result(whole)


@every_agent
@pytest.mark.parametrize("seed", range(8))
def test_replaying_the_edits_gives_the_same_run(agent, seed):
    rng, run = random.Random(seed), new_run(random_grid(seed), agent, seed=seed)
    accepted = 0
    for _ in range(80):
        accepted += edit_at_random(run, rng)
        run.advance(rng.choice([0, 0, 1, 3, 50]))
    assert len(run.edits) == accepted > 20
    assert result(replayed(run)) == result(run)


@every_agent
def test_a_copy_goes_on_as_the_original_does_without_touching_it(agent):
    run = new_run("slippery", agent)
    run.advance(103)
    before, twin = result(run), run.copy()
    twin.advance(500)
    assert result(run) == before
    run.advance(500)
    assert result(run) == result(twin)


def test_another_seed_gives_another_run():
    runs = [new_run("slippery", seed=seed) for seed in (1, 2)]
    for run in runs:
        run.advance(200)
    assert result(runs[0])["visits"] != result(runs[1])["visits"]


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
        (Paint((0, 12), "wall"), "no cell number 12"),
        (Place(-1), "no cell number -1"),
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
