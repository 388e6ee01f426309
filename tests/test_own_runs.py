"""A user's own agent in runs: its steps, rewinding, faults, and what is stored of it."""

import json
import subprocess
import sys

import numpy as np
import pytest
from own_agents import Q_LEARNING, SARSA_IN_LEARN, UPDATE, WITH_LISTS, changed, write

import bellmap
from bellmap.runs.edits import Move, Place, SetValue
from bellmap.runs.own import method as own
from bellmap.runs.run import Stretch
from bellmap.runs.saving.links import link_of, read_link
from bellmap.runs.saving.replaying import replay
from bellmap.runs.saving.run_file import read_run, saved_of, timeline_of, write_run
from bellmap.runs.setup import Setup
from bellmap.runs.timeline import Timeline
from bellmap.runs.views.arithmetic import learner_working
from bellmap.worlds.catalog import catalog_world


def forget_agents():
    own.GIVEN.clear()
    own._versions.clear()


@pytest.fixture(autouse=True)
def no_agents_left():
    yield
    forget_agents()


def timeline_with(folder, source, world="cliff"):
    return Timeline(Setup.of(catalog_world(world), own.give(write(folder, source))))


def go_to(timeline, step):
    timeline.seek(step)
    while timeline.goal:
        timeline.travel()
    return timeline.run.values.tolist()


@pytest.mark.parametrize(
    ("source", "like"), [(Q_LEARNING, "q-learning"), (SARSA_IN_LEARN, "sarsa")]
)
def test_by_hand_it_matches_the_built_in_method(source, like, tmp_path):
    plan = {"script": "2:W,N,S,S;4:W,S", "at": {2: {"alpha": 0.7, "gamma": 0.8}}}
    mine, theirs = (bellmap.train("cat", a, **plan) for a in (write(tmp_path, source), like))
    assert np.nansum(np.abs(mine.q)) > 0
    np.testing.assert_allclose(mine.q, theirs.q)


def test_it_learns_where_states_have_different_actions(tmp_path):
    learned = bellmap.train("russell-norvig", write(tmp_path, Q_LEARNING), steps=4_000, slip=0)
    assert learned.greedy_value == pytest.approx(bellmap.solve(learned.world).start_value)


@pytest.mark.parametrize("extra", ["", "; self.f = lambda: 0"], ids=["copied", "replayed"])
def test_any_chunking_and_any_rewind_give_the_same_run(extra, tmp_path):
    source = changed(WITH_LISTS, "Memory(), random", f"Memory(), random{extra}")
    whole, chunked = (timeline_with(tmp_path, source, "blocking-maze") for _ in range(2))
    for timeline, chunks in (whole, [400]), (chunked, [1, 99, 150, 150]):
        for edit in SetValue("epsilon", 0.5), Place(0), Move("E"):
            for steps in chunks:
                timeline.cover(Stretch(steps))
            timeline.apply(edit)
    end = whole.run.values.tolist()
    assert chunked.run.values.tolist() == end
    assert go_to(chunked, 950) == go_to(whole, 950) != end
    assert go_to(chunked, 1_201) == end and not chunked.run.unrepeatable


def test_a_cut_reaches_learn_as_a_truncation(tmp_path):
    timeline = timeline_with(tmp_path, SARSA_IN_LEARN, "cat")
    timeline.apply(Move("W"))
    assert not timeline.run.values.any()
    timeline.apply(Place(3))
    [update] = learner_working(timeline.run, False).updates
    assert (update.argument, update.terms["result"]) == ("2,W", -0.1)


def test_a_stored_run_holds_no_code_and_goes_on_only_with_its_file(tmp_path):
    timeline = timeline_with(tmp_path, Q_LEARNING)
    timeline.cover(Stretch(300))
    saved, learned = saved_of(timeline), timeline.run.values.tolist()
    content, link = write_run(saved), link_of(saved)
    timeline.cover(Stretch(100))
    forget_agents()

    opened = timeline_of(read_run(content, "run"))
    assert opened.run.method.file is None and not saved_of(opened).head.arrays["checkpoint"].size
    assert go_to(opened, 10) == learned and write_run(saved_of(opened)) == content
    for go_on in lambda: opened.cover(Stretch(1)), lambda: replay(read_link(link)):
        with pytest.raises(bellmap.InputError, match=r"--agent my_agent\.py"):
            go_on()
    with pytest.raises(bellmap.InputError, match="only be given on the command line"):
        own.offered_agent(str(tmp_path / "my_agent.py"))

    own.give(write(tmp_path, Q_LEARNING + "# another version"))
    assert "another version" in timeline_of(read_run(content, "run")).run.stranded
    own.give(write(tmp_path, Q_LEARNING))
    assert go_to(timeline_of(read_run(content, "run")), 400) == timeline.run.values.tolist()


def test_a_comparison_is_redone_when_an_imported_module_changes(tmp_path):
    path = write(tmp_path, changed(Q_LEARNING, "self.alpha", "rates.RATE") + "import rates")
    curves = []
    for rate in 0.5, 0:
        write(tmp_path, f"RATE = {rate}", "rates.py")
        study = bellmap.compare("cat", [path, "sarsa"], seeds=1, steps=300, metric="error")
        assert [variant["label"] for variant in study["variants"]] == ["my_agent.py", "sarsa"]
        curves.append(study["variants"][0]["mean"])
    assert curves[0][-1] < curves[1][-1] == curves[1][0]


def test_an_exception_is_one_line(refusal, tmp_path):
    path = write(tmp_path, changed(Q_LEARNING, UPDATE, f"{UPDATE}        1 / (not terminated)\n"))
    line = refusal("train cat --agent", path)
    assert "my_agent.py, line 19, `1 / (not terminated)`: ZeroDivisionError" in line
    assert "terminated=True" in line


def test_printing_leaves_the_json_whole(tmp_path):
    noisy = f"{UPDATE}        print('torch' in __import__('sys').modules)\n"
    path = write(tmp_path, changed(Q_LEARNING, UPDATE, noisy))
    words = [
        sys.executable,
        "-m",
        "bellmap",
        "train",
        "cat",
        "--steps=3",
        "--json",
        "--agent",
        path,
    ]
    done = subprocess.run(words, capture_output=True, text=True, check=True)
    assert (json.loads(done.stdout)["steps"], done.stderr) == (3, "False\n" * 3)
