"""Each compiled method against a few lines of plain Python that draw the same numbers."""

import pytest
from builders import (
    EXPLORERS,
    TABLE_LIKE,
    TABULAR,
    entries,
    grid,
    new_run,
    random_graph,
    random_grid,
    takes,
)
from pytest import approx
from twins import TWINS, streams

from bellmap.runs.edits import SetValue

TABULAR_FORMS = {"linear-q": "q-learning", "linear-sarsa": "sarsa", "linear-td": "td0"}


def check_twin(agent, seed, steps, **settings):
    world = random_grid(seed) if seed else grid("S . 1/S S -1", slip=0.3)
    world = random_graph(seed) if seed % 4 == 3 else world
    varied = {
        "alpha": 0.3,
        "epsilon": 0.2,
        "n": 2 + seed,
        "visits": ("first", "every")[seed % 2],
        "trace": ("replacing", "accumulating")[seed % 2],
        "lambda": 0.6,
        "replays": 3,
        "kappa": 0.01,
    }
    run = new_run(world, agent, seed=seed, initial_value=seed % 3, max_steps=25)
    for name, value in (takes(agent, **varied) | settings).items():
        run.apply(SetValue(name, value))
    run.advance(steps)
    twin = TWINS[TABULAR_FORMS.get(agent, agent)](run.world.table, run.setup.values)
    assert run.returns() == approx(twin.run(steps))
    assert entries(run) == approx(twin.entries(), rel=1e-12)


@pytest.mark.parametrize("agent", TABLE_LIKE)
@pytest.mark.parametrize("seed", range(8))
def test_the_compiled_method_matches_its_twin(agent, seed):
    check_twin(agent, seed, 2_000)


@pytest.mark.parametrize("agent", EXPLORERS)
@pytest.mark.parametrize(
    "settings", [{"temperature": 0.7}, {"confidence": 1.5}, {"decay_steps": 100}], ids=str
)
def test_so_does_each_way_of_exploring(agent, settings):
    for seed in 0, 3:
        check_twin(agent, seed, 600, **settings)


@pytest.mark.parametrize("agent", TABULAR)
def test_so_does_a_step_size_of_one_over_k(agent):
    for seed in 0, 3:
        check_twin(agent, seed, 600, step_size="1/k")


@pytest.mark.parametrize(
    ("agent", "setting", "simpler"),
    [
        ("n-step-sarsa", {"n": 1}, "sarsa"),
        ("sarsa-lambda", {"lambda": 0}, "sarsa"),
        ("q-lambda", {"lambda": 0}, "q-learning"),
        ("td-lambda", {"lambda": 0}, "td0"),
        ("dyna-q", {"replays": 0}, "q-learning"),
        ("dyna-q-plus", {"replays": 0}, "q-learning"),
    ],
    ids=str,
)
@pytest.mark.parametrize("world", ["slippery", "teleport", "mdp-game", "gambler"])
def test_a_method_at_its_limit_is_the_simpler_one_to_the_last_bit(world, agent, setting, simpler):
    runs = new_run(world, agent, **setting), new_run(world, simpler)
    for run in runs:
        run.advance(3_000)
        run.apply(SetValue("max_steps", 4))
        run.advance(3_000)
    assert entries(runs[0]).any()
    assert entries(runs[0]).tolist() == entries(runs[1]).tolist()


def test_expected_sarsa_without_exploration_is_q_learning():
    runs = [new_run("slippery", agent, epsilon=0) for agent in ("expected-sarsa", "q-learning")]
    for run in runs:
        run.advance(3_000)
    assert entries(runs[0]).tolist() == entries(runs[1]).tolist()


def test_numpys_streams_have_not_changed():
    """If they do, every saved recipe replays differently."""
    assert [rng.random() for rng in streams(0)] == [0.5484188289858579, 0.9154380682102005]


@pytest.mark.parametrize(
    ("agent", "returns"),
    [
        ("q-learning", [-12, -15, -30, -15, -25, -24, -33, -17]),
        ("sarsa", [-12, -22, -23, -18, -38, -21, -20, -24]),
        ("td0", [-15, -35, -12, -43, -15, -14, -36, -27]),
    ],
)
def test_a_seed_gives_the_run_that_it_always_has(agent, returns):
    run = new_run("slippery", agent, seed=7)
    run.advance(episodes=8)
    assert run.returns().tolist() == returns
