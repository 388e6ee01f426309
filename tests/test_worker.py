"""Networks train in another process, which changes no number, stalls nobody and never lingers."""

import signal
import subprocess
import sys
from contextlib import ExitStack, contextmanager

import psutil
import pytest
from builders import SMALL_NETWORK, new_run, replayed, result, takes
from harness import running_server
from tabs import PATIENCE, Tab
from websockets.sync.client import connect

from bellmap.runs.saving.run_file import read_run, table_checksum, timeline_of
from bellmap.runs.starting import start_run
from bellmap.runs.studies.metrics import METRICS
from bellmap.runs.studies.results import Results
from bellmap.runs.studies.running import run_study
from bellmap.runs.studies.study import Measure, Study
from bellmap.runs.studies.variants import Variant

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it reads the processes' maps")

ENDLESS_REGRESSION = {"width": 512, "batch": 512, "regress": 2_000, "gather": 3}


def options(settings):
    return [word for name, value in settings.items() for word in ("--set", f"{name}={value}")]


@contextmanager
def tabs_of(server, session=""):
    with ExitStack() as sockets:
        address = f"{server.url.replace('http', 'ws')}socket?session={session}"
        unhurried = {"proxy": None, "open_timeout": PATIENCE, "max_queue": None}
        yield lambda: Tab(sockets.enter_context(connect(address, **unhurried)), server.url)


@pytest.fixture(scope="module")
def server():
    with running_server(
        "slippery", "--agent", "dqn", *options(takes("dqn", **SMALL_NETWORK))
    ) as it:
        yield it


@pytest.fixture
def new_tab(server):
    with tabs_of(server) as open_one:
        yield open_one


def has_torch(process):
    return any("libtorch" in each.path for each in process.memory_maps())


def family(server):
    parent = psutil.Process(server.process.pid)
    return parent, parent.children(recursive=True)


def do(tab, type, **fields):
    """Send a command, and wait until the run has come to rest."""
    tab.send(type, **fields)
    return tab.frame(lambda frame: not frame.view["moving"]).view


def play(tab, steps):
    goal = do(tab, "speed", speed=None)["steps"] + steps
    tab.send("play")
    tab.frame(lambda frame: frame.view["steps"] >= goal)
    return do(tab, "pause")["steps"]


def download(tab):
    return read_run(tab.request("GET", "run/file").content, "run.bellmap")


def check_against_this_process(tab):
    run = timeline_of(download(tab)).run
    again = replayed(run)
    assert (result(run), run.facts()) == (result(again), again.facts())
    return run


def test_its_run_is_the_run_in_this_process_to_the_last_bit(server, new_tab):
    tab = new_tab()
    early = play(tab, 100)
    tab.send("play")
    for name, value in ("reward.0,3", -4), ("n", 3), ("double", "on"), ("epsilon", 0.5):
        tab.do("set", name=name, value=value)
    do(tab, "move", action="N")
    do(tab, "place", state=1)
    do(tab, "episode")
    do(tab, "paint", states=[2], brush="wall")
    end = play(tab, 200)
    run = check_against_this_process(tab)
    assert (len(run.edits), run.steps) == (7, end)

    for button in "back", "back", "step":  # with no waiting in between
        tab.send(button)
    assert do(tab, "step")["steps"] == end
    assert download(tab).checksum == table_checksum(run.values)
    do(tab, "seek", step=early - 1)
    then = start_run(run.first_setup)
    then.advance(early - 1)
    assert download(tab).checksum == table_checksum(then.values)
    do(tab, "set", name="gamma", value=0.5)  # which branches
    play(tab, 50)
    check_against_this_process(tab)
    parent, children = family(server)
    assert (tab.errors, has_torch(parent), sum(map(has_torch, children))) == ([], False, 1)


@pytest.mark.parametrize("agent", ["dqn", "actor-critic"])
def test_so_it_is_on_a_simulation(server, new_tab, agent):
    tab = new_tab()
    do(tab, "world", name="gym:CartPole-v1")
    do(tab, "agent", name=agent)
    for name, value in takes(agent, warm_up=8, update_every=8, batch_episodes=2).items():
        do(tab, "set", name=name, value=value)
    play(tab, 60)
    do(tab, "move", action="left")
    do(tab, "set", name="end_bonus", value=-3)
    do(tab, "seek", step=play(tab, 60) - 20)
    do(tab, "set", name="step_bonus", value=1)
    play(tab, 30)
    assert check_against_this_process(tab).updates
    assert (tab.errors, has_torch(family(server)[0])) == ([], False)


def test_a_killed_worker_gives_a_message_and_play_goes_on_with_nothing_lost(server, new_tab):
    tab, paused = new_tab(), new_tab()
    play(paused, 20)  # which may leave it awaiting an answer from the worker that is killed
    before = play(tab, 50)
    tab.do("play")
    (worker,) = filter(has_torch, family(server)[1])
    worker.kill()
    stopped = tab.frame(lambda frame: not frame.view["moving"]).view["steps"]
    (message,) = tab.errors
    assert "Nothing is lost" in message and f"step {stopped:,}" in message and stopped >= before

    play(tab, 50)
    play(paused, 20)
    for each in tab, paused:
        check_against_this_process(each)
    assert (tab.errors, paused.errors) == ([message], [])


@pytest.mark.parametrize(
    ("button", "ending"),
    [("play", signal.SIGTERM), ("step", signal.SIGINT), ("episode", signal.SIGKILL)],
)
def test_a_long_update_stalls_nobody_and_does_not_outlive_the_server(button, ending, capfd):
    arguments = "cliff", "--agent", "fitted-q", *options(ENDLESS_REGRESSION)
    with running_server(*arguments) as server, tabs_of(server) as new_tab:
        tab, other = new_tab(), new_tab()
        do(other, "agent", name="q-learning")
        for _ in range(2):
            do(tab, "step")
        tab.send(button)
        # All of this is answered while the third step is still being taken.
        for steps in range(1, 11):
            assert other.do("step")["steps"] == steps
            view = tab.look().view
            assert (view["steps"], view["moving"]) == (2, True)

        _, children = family(server)
        assert any(map(has_torch, children))
        server.process.send_signal(ending)
        server.process.wait(PATIENCE)
    for _ in range(300):
        _, children = psutil.wait_procs(children, 0.1)
        if not (children := [each for each in children if not is_over(each)]):
            break
    assert children == []
    assert capfd.readouterr().err == ""


def test_a_move_by_hand_that_sets_off_a_long_update_stalls_no_other_tab():
    arguments = "cliff", "--agent", "fitted-q", *options(ENDLESS_REGRESSION)
    with running_server(*arguments) as server, tabs_of(server) as new_tab:
        tab, other = new_tab(), new_tab()
        do(other, "agent", name="q-learning")
        assert [do(tab, "move", action="N")["steps"] for _ in range(2)] == [1, 2]
        tab.send("move", action="N")
        assert [other.do("step")["steps"] for _ in range(10)] == list(range(1, 11))
        assert (download(tab).length, tab.errors) == (2, [])


def test_what_a_closing_tab_asked_for_behind_such_a_move_still_counts():
    arguments = "cliff", "--agent", "fitted-q", *options(ENDLESS_REGRESSION)
    with running_server(*arguments) as server:
        with tabs_of(server) as new_tab:
            tab = new_tab()
            assert [do(tab, "move", action="N")["steps"] for _ in range(2)] == [1, 2]
            tab.send("move", action="N")
            tab.send("set", name="gamma", value=0.25)
        with tabs_of(server, tab.hello["session"]) as new_tab:
            view = new_tab().frame(lambda frame: True).view
            assert (view["steps"], view["settings"]["gamma"]) == (2, 0.25)


def is_over(process):
    """An orphan that has ended stays listed wherever the first process reaps none."""
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_gridworld_server_never_imports_torch():
    with running_server("cliff") as server, tabs_of(server) as new_tab:
        tab = new_tab()
        for agent in "q-learning", "linear-q", "reinforce":
            do(tab, "agent", name=agent)
            play(tab, 1_000)
        parent, children = family(server)
        assert (has_torch(parent), children, tab.errors) == (False, [], [])


def test_nor_do_the_commands_that_need_no_network():
    script = """
import sys
from bellmap.server.cli import main
main(["agents"])
for agent in "q-learning", "linear-q", "reinforce":
    main(["train", "cliff", "--steps", "100", "--agent", agent])
sys.exit("torch" in sys.modules)
"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).returncode == 0


def test_a_comparison_gives_each_seeds_run_with_any_number_of_processes():
    runs = [new_run("slippery", "dqn", seed=seed, max_steps=20) for seed in range(3)]
    for run in runs:
        run.advance(episodes=6)
    variants = [Variant("dqn", runs[0].first_setup, "dqn", {})]
    reports = []
    for workers in 1, 2:
        results = Results(Study(variants, Measure(METRICS["return"], "episodes", 6), 3))
        run_study(results, workers=workers)
        reports.append(results.report())
    assert reports[0] == reports[1]
    means = sum(run.returns() for run in runs) / 3
    assert reports[0]["variants"][0]["mean"] == pytest.approx(means, rel=1e-12)
