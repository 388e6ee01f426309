"""DQN and fitted Q on examples worked by hand, with networks that are set to hold a table."""

import sys

import numpy as np
import pytest
from builders import NETWORKS, drive, entries, entry, graph, grid, new_run, takes
from pytest import approx

from bellmap.runs.edits import Paint, Place, SetValue
from bellmap.runs.snapshots import resume, take_snapshot
from bellmap.worlds.errors import InputError

WIDTH = 8
EACH_STEP_AS_IT_COMES = {
    **{"features": "one-hot", "width": WIDTH, "alpha": 0, "epsilon": 0, "n": 1},
    **{"replay": "off", "target": "on", "double": "off", "dueling": "off"},
    **{"warm_up": 1, "update_every": 1, "freeze_steps": 10**9},
}
FORK = graph(
    ("A", "x", "B", 1, 1), ("B", "x", "END", 1, 0), ("B", "y", "END", 1, 0), ("A", "y", "END", 1, 0)
)


def holding(world, online=0, frozen=None, agent="dqn", **settings):
    """A run whose networks give these outputs, by state and action. A dueling head's V is last."""
    run = new_run(world, agent, **(takes(agent, **EACH_STEP_AS_IT_COMES) | settings))
    network, states, actions = run.network, run.world.n_states, len(run.world.action_names)
    frozen = online if frozen is None else frozen
    for weights, table in (network.weights.online, online), (network.frozen, frozen):
        last = np.zeros((WIDTH, actions + 1))
        last[:states, : actions + (settings.get("dueling") == "on")] = table / network.unit
        layers = np.eye(states, WIDTH), np.eye(WIDTH), last
        weights[:] = np.concatenate([np.append(each, np.zeros(len(each.T))) for each in layers])
    return run


def samples(run):
    return run.network.lessons.samples[: run.network.lessons.tally["samples"][0]]


def targets(run):
    """Of the latest update, once its loss has shown that they are what it was trained on."""
    terms = samples(run)
    found = terms["reward"] + terms["discount"] * terms["bootstrap"]
    loss = np.mean((found - terms["old"]) ** 2)
    assert run.network.lessons.tally["loss"][0] == approx(loss, rel=1e-4, abs=1e-9)
    return found.round(4).tolist()


@pytest.mark.parametrize(("rows", "target"), [("S .", 5.5), ("S 1", 1)], ids=["limit", "end"])
def test_a_step_limit_bootstraps_and_a_true_end_does_not(rows, target):
    run = holding(grid(rows, step_reward=1), 5, gamma=0.9, max_steps=1)
    drive(run, "E")
    assert (targets(run), run.episodes) == ([target], 1)


def test_a_cut_episode_bootstraps_from_its_last_state_not_the_next_start():
    run = holding(grid("S . ."), [[100], [8], [0]], gamma=0.5, max_steps=1)
    drive(run, "E")
    assert targets(run) == [4]


@pytest.mark.parametrize(
    ("switches", "bootstrap"),
    [({}, 30), ({"double": "on"}, 20), ({"target": "off"}, 4)],
    ids=["frozen", "double", "no target"],
)
def test_which_network_picks_the_next_action_and_which_values_it(switches, bootstrap):
    run = holding(FORK, [[7, 0], [2, 4]], [[0, 0], [30, 20]], gamma=0.5)
    for name, value in switches.items():
        run.apply(SetValue(name, value))
    drive(run, "x")
    assert (targets(run), samples(run)["old"][0]) == ([1 + 0.5 * bootstrap], approx(7))


def test_a_dueling_head_adds_centred_advantages_to_the_value():
    run = holding(FORK, [[1, 3, 10], [8, 2, 20]], gamma=0.5, dueling="on")
    drive(run, "x")
    assert entries(run) == approx([9, 11, 23, 17])
    assert targets(run) == [1 + 0.5 * 23]


def test_the_target_network_is_a_copy_that_is_taken_on_time():
    run = holding(FORK, 1, 2, alpha=0.01, freeze_steps=3)
    online, frozen = run.network.weights.online, run.network.frozen
    first = frozen.copy()
    drive(run, "xx")
    assert frozen.tolist() == first.tolist()
    before = online.copy()
    drive(run, "x")
    assert frozen.tolist() == before.tolist() != online.tolist()


def test_an_update_moves_the_value_toward_its_target():
    run = holding(grid("-3 S 3"), 1, alpha=0.01)
    drive(run, "EW" * 150)
    assert [entry(run, "0,1", action) for action in "WE"] == approx([-3, 3], abs=0.1)


def chain(steps, **settings):
    """Steps that pay 1, 2 and 4, and then an end. One update is made of the last `steps`."""
    world = graph(("A", "x", "B", 1, 1), ("B", "x", "C", 1, 2), ("C", "x", "END", 1, 4))
    return holding(world, [[800], [80], [8]], gamma=0.5, update_every=steps, **settings)


@pytest.mark.parametrize(
    ("n", "expected"), [(1, [41, 6, 4, 41]), (2, [4, 4, 4, 41]), (9, [3, 4, 4, 41])]
)
def test_n_steps_stop_at_an_end_and_at_the_newest_step(n, expected):
    run = chain(4, n=n)
    drive(run, "xxxx")
    assert targets(run) == expected


@pytest.mark.parametrize("cut", ["limit", "place"])
def test_n_steps_stop_at_a_cut_and_bootstrap_there(cut):
    run = chain(3, n=3, max_steps=2 if cut == "limit" else 99)
    drive(run, "xx")
    drive(run, "x", start="A" if cut == "place" else None)
    assert targets(run) == [1 + 0.5 * 2 + 0.25 * 8, 2 + 0.5 * 8, 1 + 0.5 * 80]


def test_n_steps_go_round_the_ring_but_never_on_into_its_oldest_step():
    run = chain(5, n=3, buffer=4)
    drive(run, "xxxxx")
    assert samples(run)["slot"].tolist() == [1, 2, 3, 0]
    assert targets(run) == [4, 4, 1 + 0.5 * 2 + 0.25 * 8, 2 + 0.5 * 8]


@pytest.mark.parametrize("double", ["off", "on"])
def test_only_legal_actions_count(double):
    world = graph(("A", "x", "B", 1, 0), ("A", "y", "END", 1, -9), ("B", "y", "END", 1, -5))
    run = holding(world, [[0, -1], [99, -5]], gamma=0.9, double=double)
    drive(run, "x")
    assert (targets(run), run.learned().v[1]) == ([-4.5], approx(-5))
    run.apply(SetValue("epsilon", 0.5))
    run.advance(100)
    replay = run.network.replay
    assert set(replay.slots["action"][replay.observations == 1]) == {1}


@pytest.mark.parametrize("epsilon", [0, 1])
def test_tied_actions_are_taken_equally_often(epsilon):
    run = new_run(grid("S"), "dqn", epsilon=epsilon, warm_up=10**9)
    run.advance(1_600)
    assert run.history.visits / run.steps == approx([0.25] * 4, abs=0.04)


def test_replay_draws_from_the_whole_buffer_until_it_is_switched_off():
    run = holding(grid("S"), replay="on", batch=200, update_every=5, warm_up=6)
    run.advance(10)
    assert (run.updates, set(samples(run)["slot"])) == (1, set(range(10)))
    run.apply(SetValue("replay", "off"))
    run.advance(5)
    assert samples(run)["slot"].tolist() == [10, 11, 12, 13, 14]


@pytest.mark.parametrize(
    ("world", "name", "actions"),
    [
        (grid("3 S 7"), "reward.0,0", "WE"),
        (grid("S 7", bump_reward=3), "bump_reward", "WE"),
        (graph(("A", "x", "END", 1, 3), ("A", "y", "END", 1, 7)), "reward.A.x", "xy"),
    ],
)
def test_an_edited_reward_applies_to_what_is_in_the_buffer(world, name, actions):
    run = holding(world, update_every=2)
    drive(run, actions[0])
    run.apply(SetValue(name, 9))
    drive(run, actions[1])
    assert targets(run) == [9, 7]


def test_painting_keeps_the_buffer_and_the_network():
    run = new_run("cliff", "dqn")
    run.advance(50)
    before = entries(run)
    run.apply(Paint((5,), "wall"))
    run.apply(Place(0))
    assert (run.network.replay.size, entries(run).tolist()) == (50, before.tolist())


def test_fitted_q_regresses_on_targets_that_were_frozen_before_it_began():
    world = graph(("A", "x", "A", 1, 1))
    settings = {"gamma": 0.5, "alpha": 0.01, "gather": 3, "regress": 150, "batch": 2}
    run = holding(world, 8, 0, "fitted-q", **settings)
    run.advance(2)
    assert (run.updates, entries(run)) == (0, approx([8]))
    run.advance(1)
    assert (targets(run), entries(run)) == ([5, 5], approx([5], abs=0.05))
    run.advance(3)
    assert (run.updates, entries(run)) == (2, approx([3.5], abs=0.05))


@pytest.mark.parametrize(
    ("world", "features", "shape"),
    [("cliff", "one-hot", (48,)), ("cliff", "coordinates", (3,)), ("catch", "pixels", None)],
)
def test_one_dqn_learns_from_any_features(world, features, shape):
    run = new_run(world, "dqn", features=features, alpha=0.01, epsilon=1, update_every=2)
    first = run.network.weights.online.copy()
    run.advance(200)
    assert run.inputs.shape == (shape or (1, *run.world.senses.pixels[:2]))
    assert (run.network.weights.online[:24] != first[:24]).any()  # down to the first layer
    assert len(set(run.learned().v)) > 5


@pytest.mark.parametrize("agent", NETWORKS)
def test_divergence_stops_with_a_message_and_no_nan(agent):
    settings = takes(agent, alpha=1, gamma=1, gather=1, regress=3, target="off", update_every=1)
    run = new_run("teleport", agent, **settings)
    run.apply(SetValue("step_reward", 1e9))  # far beyond the unit that the network began with
    for _ in range(2):
        with pytest.raises(InputError, match="diverged"):
            run.advance(500)
    numbers = [array for array in run.arrays().values() if array.dtype.kind == "f"]
    assert all(np.isfinite(array).all() for array in numbers)
    assert resume(take_snapshot(run), run.first_setup, run.edits).steps == run.steps


def test_a_call_of_the_loop_leaves_nothing_behind():
    """Each bit that did would pin down one of torch's buffers."""
    run = new_run("cliff", "q-learning")
    run.advance(1)
    before = [sys.getrefcount(stream) for stream in run.streams]
    for _ in range(100):
        run.advance(1)
    assert [sys.getrefcount(stream) for stream in run.streams] == before
