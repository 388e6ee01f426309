"""The commands and the JSON that outside scripts rely on."""

import socket
import subprocess
import sys

import pytest
from builders import AGENTS, CONTROLLERS, NETWORKS, PARALLEL, PLANNERS, RACERS, entry, new_run
from pytest import approx

from bellmap.runs.deep.processes import run_module
from bellmap.runs.edits import SetValue
from bellmap.runs.starting import full_cache_mark
from bellmap.server import serving

TRAIN_KEYS = {"steps", "episodes", "seconds", "returns", "v", "policy", "greedy_value"}


def test_listings(report):
    worlds = {"cat", "two-by-two", "slippery", "cliff", "russell-norvig", "frozen-lake"}
    assert worlds <= {world["name"] for world in report("worlds")}
    assert {"q-learning", "sarsa", "td0"} <= {agent["name"] for agent in report("agents")}


def test_solve_names_every_state_but_the_walls(report):
    solved = report("solve russell-norvig")
    assert {"v", "q", "best", "start_value", "seconds"} <= set(solved)
    states = [f"{row},{column}" for row in range(3) for column in range(4)]
    states.remove("1,1")
    assert list(solved["v"]) == list(solved["q"]) == list(solved["best"]) == states
    assert list(solved["q"]["2,0"]) == ["N", "E", "S", "W"]
    assert (solved["best"]["2,0"], solved["best"]["0,3"]) == (["N"], [])


def test_solve_lists_every_best_action(report):
    assert report("solve cliff")["best"]["0,0"] == ["E", "S"]


def test_unbounded_values_are_strings(report, tmp_path):
    path = tmp_path / "pockets.toml"
    path.write_text('gamma = 1\nstep_reward = -1\nmap = "S . # . G # . P"\ncells.P.reward = 2')
    solved = report("solve", path)
    assert [solved["v"][f"0,{column}"] for column in (0, 3, 6)] == ["-inf", 1, "inf"]
    assert (solved["start_value"], solved["q"]["0,6"]["N"]) == ("-inf", "inf")
    assert report("train --steps 10", path)["greedy_value"] == "-inf"


@pytest.mark.parametrize("agent", AGENTS)
@pytest.mark.parametrize("world", ["cliff", "mdp-game"])
def test_train_reports_on_every_agent(report, world, agent):
    limit = "--set max_steps=100" * (agent in NETWORKS + PARALLEL)
    if agent in PARALLEL:  # or several episodes could stop at the last step
        limit += f" --set {'workers' if agent in RACERS else 'environments'}=1"
    trained = report(f"train {world} --agent {agent} --episodes 5 {limit}")
    assert set(trained) >= TRAIN_KEYS
    learns_q = agent in CONTROLLERS + NETWORKS + PLANNERS or agent.startswith("async")
    assert ("q" in trained) == learns_q
    assert (trained["episodes"], len(trained["returns"])) == (5, 0 if agent in PLANNERS else 5)
    assert all(sum(row.values()) == approx(1) for row in trained["policy"].values() if row)


@pytest.mark.parametrize("steps", [0, 1, 12_345])
def test_train_stops_at_the_step_asked_for(report, steps):
    assert report(f"train cliff --steps {steps}")["steps"] == steps


def test_train_stops_once_its_seconds_are_up(report):
    assert report("train cliff --seconds 0.05")["seconds"] >= 0.05


def test_train_with_edits_is_the_run_that_python_gives(report):
    trained = report(
        "train slippery --agent sarsa --steps 5000 --seed 3 --set alpha=0.2",
        *("--at", "3001:reward.0,3=-4", "--at", "700:epsilon=0.9"),
    )
    run = new_run("slippery", "sarsa", seed=3, alpha=0.2)
    run.advance(700)
    run.apply(SetValue("epsilon", 0.9))
    run.advance(2_301)
    run.apply(SetValue("reward.0,3", -4))
    run.advance(1_999)
    assert trained["returns"] == run.returns().tolist()
    assert trained["q"]["3,0"] == {action: entry(run, "3,0", action) for action in "NESW"}


def test_an_edit_takes_hold_once_its_steps_are_done(report):
    q = report("train cat --script 2:W,N --at 1:alpha=1")["q"]
    assert (q["2"]["W"], q["1"]["N"]) == approx((-0.1, -5))


def test_a_script_stops_where_it_ends(report):
    trained = report("train cliff --script 2,10:e,s;3,0:N")
    assert (trained["steps"], trained["returns"]) == (3, [-2])


def test_set_changes_what_is_solved(report):
    solved = report("solve two-by-two --set gamma=0.5 --set reward.4=100 --set step_reward=-2")
    assert solved["start_value"] == approx(48)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("worlds", "frozen-lake"),
        ("agents", "sarsa"),
        ("solve cliff", "-13"),
        ("train two-by-two --steps 5000", "greedy policy: 10"),
        ("train two-by-two --agent td0 --steps 0", "Steps: 0"),
    ],
)
def test_without_json_it_prints_tables(command, line, words):
    status, out, err = command(line)
    assert (status, err) == (0, "")
    assert words in out


@pytest.mark.parametrize("verb", ["solve", "train"])
def test_a_long_table_is_cut_to_its_first_states(command, verb, tmp_path):
    (path := tmp_path / "row.toml").write_text(f'map = "S {". " * 248}G"')
    out = command(verb, path)[1]
    assert "0,199 " in out and "0,200 " not in out and "200 of 250 states" in out


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("dance", "dance"),
        ("solve", "WORLD"),
        ("solve clif", "did you mean 'cliff'"),
        ("solve cat --set gamma", "NAME=VALUE"),
        ("solve cat --set gamma=2", "gamma must be a number from 0 to 1"),
        ("solve cat --set gama=1", "did you mean 'gamma'"),
        ("solve cat --set reward.10=1", "no cell '10'"),
        ("solve cat --method sarsa", "unknown method 'sarsa'"),
        ("solve cat --method q-iteration --policy uniform", "policy-evaluation takes a given one"),
        ("train cat --agent value-iteration --script 2:W", "no agent to move"),
        ("train cat --set epsilon=0.2 --set exploration=ucb", "epsilon applies only if"),
        ("train mdp-game --set slip=0.1", "not a grid has no setting slip"),
        ("train cat --agent sarza", "did you mean 'sarsa'"),
        ("train cat --agent td0 --set epsilon=0.1", "td0 has no setting epsilon"),
        ("train cat --steps -1", "--steps"),
        ("train cat --steps 5 --episodes 5", "--episodes"),
        ("train cat --seconds nan", "--seconds"),
        ("train cat --seed 1.5", "seed must be a whole number"),
        ("train cat --at alpha=1", "STEP:NAME=VALUE"),
        ("train cat --steps 1e15 --at 1e14:alpha=7", "alpha must be"),
        ("train cat --at 5:initial_value=1", "cannot change during a run"),
        ("train cat --script W,N", "looks like 2:W,N,S"),
        ("train cat --script 2:X", "unknown action 'X'"),
        ("train cat --script 7:N", "ends the episode"),
        ("train cat --script 4:S,N", "is over after 1"),
        ("serve --no-browser --port 70000", "--port"),
        ("serve nowhere --no-browser", "unknown world"),
    ],
)
def test_a_mistake_exits_with_2_and_one_line_that_names_it(refusal, line, cause):
    assert cause in refusal(line)


def test_the_real_command_prints_no_traceback():
    words = [sys.executable, "-m", "bellmap", "solve", "clif"]
    done = subprocess.run(words, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr == "bellmap: unknown world 'clif'; did you mean 'cliff'?\n"


@pytest.fixture
def busy_port():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        yield taken.getsockname()[1]


def test_a_busy_port_that_was_asked_for_is_refused(refusal, busy_port):
    assert f"{busy_port}: it is already in use" in refusal("serve --no-browser --port", busy_port)


def test_small_messages_are_sent_at_once():
    with (
        serving.listen(serving.LOOPBACK, 0) as listener,
        socket.create_connection(listener.getsockname()),
        listener.accept()[0] as accepted,
    ):
        assert accepted.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)


def test_a_busy_default_port_moves_on_and_stays_on_loopback(monkeypatch, busy_port):
    monkeypatch.setattr(serving, "DEFAULT_PORTS", [busy_port, 0])
    with serving.listen(serving.LOOPBACK, None) as listener:
        host, port = listener.getsockname()
    assert host == "127.0.0.1"
    assert port != busy_port


def test_a_module_that_is_started_imports_nothing_from_the_working_folder(tmp_path, monkeypatch):
    (tmp_path / "random.py").write_text("raise SystemExit(1)")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(filter(None, sys.path)))
    assert run_module("uuid", stdout=subprocess.DEVNULL).wait() == 0


def test_a_new_numba_has_its_cache_filled_again(monkeypatch):
    assert full_cache_mark().exists()
    monkeypatch.setattr("numba.__version__", "99.0")
    assert not full_cache_mark().exists()
