"""`train --save` and `replay`."""

import os

import pytest
from test_saving import EXPECTED, trained

from bellmap.runs import training
from bellmap.runs.saving.disk import load_run, save_run
from bellmap.runs.saving.links import link_of
from bellmap.runs.saving.run_file import saved_of
from bellmap.runs.saving.signs import is_run
from bellmap.worlds.errors import InputError


def untimed(report):
    return report | {"seconds": 0}


@pytest.mark.parametrize("agent", ["sarsa-lambda", "td0", "value-iteration"])
def test_a_file_and_its_link_replay_to_what_was_trained(report, tmp_path, agent):
    path, train = tmp_path / "a.bellmap", f"train cliff --agent {agent} --at 40:gamma=0.5 --steps"
    first = untimed(report(train, 900, "--save", path))
    saved = load_run(str(path))
    assert (saved.name, [mark.step for mark in saved.curves.marks.points]) == ("a", [40])
    for run in path, link_of(saved), f"http://127.0.0.1:8470/#run={link_of(saved)}":
        assert untimed(report("replay", run)) == first
        assert untimed(report("replay --to 123", run)) == untimed(report(train, 123))
    assert list(tmp_path.iterdir()) == [path]


def test_a_script_replays(report, tmp_path):
    first = report("train cliff --script 2,1:W,N,S;0,4:W,S --save", tmp_path / "a")
    assert untimed(report("replay", tmp_path / "a")) == untimed(first)


def test_a_bad_destination_is_refused_before_training(refusal, tmp_path, monkeypatch):
    monkeypatch.setattr(training, "train", lambda *_: pytest.fail("it trained"))
    (notes := tmp_path / "notes.txt").write_text("mine")
    assert "exists" in refusal("train cliff --save", notes)
    assert "cannot save" in refusal("train cliff --save", tmp_path / "missing" / "a.bellmap")
    assert "folder" in refusal("train cliff --force --save", tmp_path)
    assert (list(tmp_path.iterdir()), notes.read_text()) == ([notes], "mine")


def test_force_replaces_a_file(report, tmp_path):
    for steps in 5, 9:
        report("train cliff --force --steps", steps, "--save", tmp_path / "a.bellmap")
    assert report("replay", tmp_path / "a.bellmap")["steps"] == 9


def test_a_save_that_fails_leaves_what_was_there(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    (path := tmp_path / "a.bellmap").write_text("appeared during training")
    with pytest.raises(InputError, match="exists"):
        save_run(saved_of(trained()), path)
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="No space"):
        save_run(saved_of(trained()), path, overwrite=True)
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "appeared during training")


def test_replay_says_what_is_wrong(refusal, tmp_path):
    link = EXPECTED["v1-planner"]["link"]
    assert "no step 1,000" in refusal("replay --to 1000", link)
    assert "cut off" in refusal("replay", link[:300])
    assert "cannot read" in refusal("replay", tmp_path / "missing.bellmap")


def test_a_run_is_told_from_a_world(tmp_path):
    save_run(saved_of(trained()), tmp_path / "plain")
    runs = "a.bellmap", str(tmp_path / "plain"), EXPECTED["v1-graph"]["link"], "http://x/#run="
    assert all(map(is_run, runs))
    assert not any(map(is_run, ["cliff", "gym:Taxi-v3", "1.toml", __file__, str(tmp_path)]))
