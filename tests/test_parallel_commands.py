"""The parallel methods from the command line, on each kind of world."""

import json

import pytest
from builders import PARALLEL, RACERS

from bellmap.runs.saving.disk import load_run


def two(agent):
    return f"--agent {agent} --set {'workers' if agent in RACERS else 'environments'}=2"


@pytest.mark.parametrize("agent", PARALLEL)
@pytest.mark.parametrize("world", ["catch", "gym:CartPole-v1", "atari:pong"])
def test_train_edit_save_replay_and_evaluate(command, tmp_path, world, agent):
    def report(line):
        status, out, err = command(line, "--json")
        assert status == 0 and "exactly" not in err
        return json.loads(out) | {"seconds": 0}

    path, short = tmp_path / "run.bellmap", "--set max_steps=40 --set n=8"
    edit = "--at 30:gamma=0.5"
    trained = report(f"train {world} {two(agent)} {short} --steps 101 {edit} --save {path}")
    assert trained["steps"] == 101 and trained["returns"]
    assert ("greedy_value" in trained) == (world == "catch")
    head = load_run(str(path)).head
    assert head.setup.world.gamma == 0.5
    assert report(f"replay {path}") == trained
    assert len(report(f"evaluate {path} --episodes 2")["returns"]) == 2


@pytest.mark.parametrize("agent", ["ppo", "a3c"])
def test_only_a_race_says_that_it_cannot_be_replayed_exactly(command, report, tmp_path, agent):
    path = tmp_path / "run.bellmap"
    report(f"train catch {two(agent)} --steps 200 --save {path}")
    status, out, err = command(f"replay {path} --to 150 --json")
    assert (status, "cannot be replayed exactly" in err) == (0, agent in RACERS)
    if agent not in RACERS:
        assert json.loads(out)["v"] == report(f"train catch {two(agent)} --steps 150")["v"]


@pytest.mark.parametrize("agent", ["paac", "async-q"])
def test_it_stops_after_its_episodes_or_its_seconds(command, report, agent):
    assert report(f"train catch {two(agent)} --episodes 7")["episodes"] in (7, 8)
    timed = report(f"train catch {two(agent)} --seconds 0.1")
    assert timed["steps"] and 0.1 <= timed["seconds"] < 5
    assert "Exact value of the greedy policy" in command(f"train cliff {two(agent)} --steps 9")[1]


def test_a_comparison_by_steps_follows_the_latest_episode(report, refusal):
    line = "compare catch --agent paac --seeds 1 --steps 480"
    [variant] = report(line)["variants"]
    returns = report("train catch --agent paac --steps 480 --seed 0")["returns"]
    assert len(variant["mean"]) == 480 and variant["mean"][-1] == returns[-1]
    assert variant["mean"][0] == returns[0] and set(variant["mean"]) == {-1, 1}
    assert "keeps no record of single steps" in refusal(f"{line} --metric best-action")


@pytest.mark.parametrize("agent", ["q-learning", "paac"])
def test_a_saved_run_is_trained_further_as_if_it_had_not_stopped(report, refusal, tmp_path, agent):
    first, second = tmp_path / "first.bellmap", tmp_path / "second.bellmap"
    report(f"train catch --agent {agent} --steps 500 --save {first}")
    further = report(f"train {first} --steps 300 --set alpha=0.01 --save {second}")
    whole = report(f"train catch --agent {agent} --steps 800 --at 500:alpha=0.01")
    for found in further, report(f"replay {second}"):
        assert [found[key] for key in ("steps", "v", "returns")] == [
            whole[key] for key in ("steps", "v", "returns")
        ]
    assert "cannot change during a run" in refusal(f"train {first} --seed 3")
    assert "before the run's end" in refusal(f"train {first} --at 9:alpha=0.1")
