"""However a run is chunked, rewound, branched, saved or shared, it is the same run."""

import json
import random
from contextlib import suppress
from dataclasses import replace
from itertools import cycle, product
from pathlib import Path

import numpy as np
import pytest
from builders import (
    CLIMBERS,
    NETWORKS,
    PARALLEL,
    REPEATABLE,
    grid,
    new_run,
    replayed,
    result,
    scaled,
    takes,
    untimed,
)
from random_edits import random_edit
from test_recipes import random_run

from bellmap.agents.registry import METHODS
from bellmap.runs.curves import Curves
from bellmap.runs.edits import Move, Paint, Place, Replace, SetValue
from bellmap.runs.run import Made, Stretch
from bellmap.runs.saving import run_file
from bellmap.runs.saving.links import LinkTooLong, link_of, read_link
from bellmap.runs.saving.recipe import edit_from_json, edit_to_json
from bellmap.runs.saving.replaying import replay
from bellmap.runs.saving.run_file import (
    read_run,
    saved_at_end,
    saved_of,
    table_checksum,
    timeline_of,
    write_run,
)
from bellmap.runs.timeline import Timeline
from bellmap.worlds.errors import InputError
from bellmap.worlds.loading import load_world

SAMPLES = Path(__file__).with_name("samples") / "runs"
EXPECTED = json.loads((SAMPLES / "expected.json").read_text("utf-8"))
NETWORK_SAMPLES = json.loads((SAMPLES / "networks.json").read_text("utf-8"))
PAIRINGS = [
    (agent, kind)
    for agent, some_grid in zip(REPEATABLE, cycle(["grid", "exits", "continuing"]))
    for kind in (some_grid, "graph", "changing")
]


def arrived(timeline):
    while timeline.goal:
        timeline.travel()
    return timeline


def at(timeline, step):
    timeline.seek(step)
    return arrived(timeline)


def trained(world="cliff", agent="q-learning", steps=300, **settings):
    timeline = Timeline(new_run(world, agent, **settings).setup)
    timeline.cover(Stretch(steps))
    return timeline


def through_a_file(timeline):
    content = write_run(saved_of(timeline, "ε"))
    opened = arrived(timeline_of(read_run(content, "run.bellmap")))
    assert write_run(saved_of(opened, "ε")) == content
    return opened


def through_a_link(timeline):
    link = read_link(f"http://127.0.0.1:8470/#run={link_of(saved_of(timeline))}")
    opened = arrived(link.timeline())
    assert link.matches(opened)
    return opened


def bits(run):
    return run.steps, run.episodes, len(run.edits), run.values.tobytes()


@pytest.mark.parametrize(("agent", "kind"), PAIRINGS)
def test_edits_chunks_rewinds_saves_and_links_give_the_same_table(agent, kind):
    rng = random.Random(f"{agent} {kind}")
    timeline = Timeline(random_run(agent, kind, rng.randrange(1000)).setup)
    timeline.cover(Stretch(950 * (kind == "changing")))
    for detour in rng.sample([through_a_file, through_a_link, Timeline.branch] * 2, 6):
        for _ in range(4):
            with suppress(InputError):
                timeline.apply(random_edit(timeline.run, rng))
            steps = scaled(agent, rng.choice([0, 1, 3, 50, 120]))
            timeline.cover(Stretch(steps, rng.choice([1, 1_000])))
        length, end = timeline.length, bits(timeline.run)
        at(timeline, rng.choice([length, rng.randint(length * 2 // 3, length)]))
        shown, timeline = bits(timeline.run), detour(timeline)
        assert bits(timeline.run) == shown
        if detour is not Timeline.branch:
            assert bits(at(timeline, timeline.length).run) == end

    resumed, straight = through_a_file(timeline), replayed(timeline.run)
    for chunk in 1, 7, 292:
        resumed.cover(Stretch(chunk))
    straight.advance(300)
    assert bits(resumed.run) == bits(straight)
    whole = [write_run(saved_at_end(untimed(run), Curves())) for run in (resumed.run, straight)]
    assert whole[0] == whole[1]


@pytest.mark.parametrize("name", EXPECTED)
def test_the_stored_samples_open_whole_and_go_on_as_they_did(name):
    expected = EXPECTED[name]
    saved = read_run((SAMPLES / f"{name}.bellmap").read_bytes(), name)
    link = read_link(expected["link"])
    assert saved.name == link.name == name[3:]
    assert saved.curves.marks.points and saved.curves.checks.points[0][1:] == (0.5, -np.inf, -13)
    opened, shared = arrived(timeline_of(saved)), arrived(link.timeline())
    assert link.matches(shared)
    for timeline in opened, shared:
        found = {
            "agent": timeline.run.setup.method.name,
            "cursor": timeline.run.steps,
            "length": timeline.length,
            "edits": len(timeline.edits),
            "table": table_checksum(timeline.run.values),
        }
        timeline.cover(Stretch(500))
        found["table_500_steps_on"] = table_checksum(timeline.run.values)
        assert found | {"link": expected["link"]} == expected


@pytest.mark.parametrize("name", NETWORK_SAMPLES)
def test_the_stored_networks_open_with_their_numbers(name):
    """Only that is pinned, since torch may round differently on another machine."""
    run = timeline_of(read_run((SAMPLES / f"{name}.bellmap").read_bytes(), name)).run
    kept = run.seats if run.setup.method.name in PARALLEL else run.network.replay
    assert NETWORK_SAMPLES[name] == {
        "agent": run.setup.method.name,
        "steps": run.steps,
        "table": table_checksum(run.values),
        "weights": [table_checksum(each) for each in run.network.weights],
        "buffer": table_checksum(kept.next_observations),
    }
    updates = run.updates
    run.advance(100)
    assert run.updates > updates


@pytest.mark.parametrize(
    ("world", "agent"),
    [
        *product(["slippery", "gym:CartPole-v1"], [*NETWORKS, "paac", "ppo"]),
        *product(["gym:CartPole-v1"], CLIMBERS),
    ],
)
def test_a_network_resumes_with_its_optimiser_to_the_last_bit(world, agent):
    straight = trained(world, agent, 203, alpha=0.01, **takes(agent, batch_episodes=2))
    resumed, forgetful = through_a_file(straight), through_a_file(straight)
    assert resumed.run.network.weights.square.any()
    forgetful.run.network.weights.square[:] *= 4
    for timeline in straight, resumed, forgetful:
        timeline.cover(Stretch(100))
        untimed(timeline.run)
    assert write_run(saved_of(resumed)) == write_run(saved_of(straight))
    assert (forgetful.run.network.weights.online != straight.run.network.weights.online).any()


@pytest.mark.parametrize("agent", ["mc-control", "dyna-q", "policy-iteration"])
def test_the_same_run_gives_the_same_bytes(agent):
    whole, pieces = trained("maze", agent, 9_000), trained("maze", agent, 8_950)
    pieces = through_a_file(pieces)
    pieces.cover(Stretch(50))
    assert write_run(saved_of(whole)) == write_run(saved_of(pieces))


def test_a_file_opens_without_a_replay_and_what_was_saved_stays_as_it_was():
    timeline = trained()
    saved = saved_of(timeline)
    content = write_run(saved)
    for each in timeline, timeline_of(saved):
        assert (each.goal, each.run.steps) == (None, 300)
        each.apply(SetValue("gamma", 0.5))
        each.cover(Stretch(100))
    assert write_run(saved) == content


def test_a_link_saved_before_its_replay_ends_keeps_its_future():
    timeline = trained()
    timeline.apply(SetValue("gamma", 0.5))
    timeline.cover(Stretch(100))
    waiting = read_link(link_of(saved_of(timeline))).timeline()
    opened = timeline_of(read_run(write_run(saved_of(waiting)), "run.bellmap"))
    assert bits(arrived(opened).run) == bits(timeline.run)


def test_a_move_at_which_the_values_diverge_is_in_the_recipe():
    timeline = trained("teleport", "q-lambda", 0)
    timeline.run.values[:] = np.arange(len(timeline.run.values)) * 1e40 + 1e40
    with pytest.raises(InputError, match="diverged"):
        timeline.apply(Move("E"))
    assert (timeline.edits, timeline.length) == ([Made(0, Move("E"))], 1)


def test_the_largest_reward_survives_a_world_with_random_rewards():
    timeline = trained("bandit")
    world = timeline.run.world
    for action in world.action_names:
        timeline.apply(SetValue(f"reward.{world.state_name(0)}.{action}", 1e9))
    through_a_file(timeline)


@pytest.mark.parametrize(("agent", "name"), [("n-step-sarsa", "n"), ("dyna-q", "replays")])
def test_the_settings_of_earlier_agents_are_kept(agent, name):
    setup = new_run("cliff", agent, **{name: 9}).setup
    for method in METHODS.values():
        if not any(setting.private and setting.name == name for setting in method.settings):
            setup = setup.with_method(method)
            assert through_a_link(Timeline(setup)).run.setup.own[name] == 9


def test_edits_read_back_from_json():
    edits = SetValue("n", np.int64(3)), SetValue("a", None), Paint((1,), "pit"), Place(2), Move("N")
    for made in (Made(5, edit) for edit in edits):
        assert edit_from_json(json.loads(json.dumps(edit_to_json(made)))) == made
    data = edit_to_json(Made(1, Replace(load_world("cat"), frozenset([2]))))
    assert edit_to_json(edit_from_json(data)) == data
    with pytest.raises(InputError, match="corrupt"):
        edit_from_json({"step": "5", "kind": "move", "action": "N"})


def test_a_link_that_comes_out_differently_opens_and_says_so():
    link = read_link(link_of(replace(saved_of(trained()), checksum="0" * 8)))
    run, _, warning = replay(link)
    assert run.steps == 300 and "differently" in warning


@pytest.mark.parametrize(
    "edit", [Move("up"), Place(10**9), Paint((10**9,), "wall"), SetValue("seed", 1)]
)
def test_a_replay_passes_over_an_edit_that_is_refused(edit):
    link = read_link(link_of(replace(saved_of(trained()), edits=(Made(7, edit),))))
    run, _, warning = replay(link)
    assert run.steps == 300 and "the edit at step 7 was passed over" in warning


def test_a_run_too_big_for_a_link_is_sent_to_a_file():
    timeline, rng = trained(), random.Random(0)
    for _ in range(500):
        timeline.apply(SetValue("gamma", rng.random()))
    with pytest.raises(LinkTooLong, match="as a file"):
        link_of(saved_of(timeline))


def test_the_largest_map_is_stored_sparsely():
    rows = ["S" + " ." * 499, *["." + " ." * 499] * 499]
    timeline = trained(grid("/".join(rows)), "dyna-q", 2_000, replays=1)
    content = write_run(saved_of(timeline))
    assert len(content) < 100_000
    assert result(timeline_of(read_run(content, "large.bellmap")).run) == result(timeline.run)


def test_a_run_too_large_to_open_is_not_written(monkeypatch):
    monkeypatch.setattr(run_file, "MAX_RUN_BYTES", 3_000)
    with pytest.raises(InputError, match="too large to save"):
        write_run(saved_of(trained()))
