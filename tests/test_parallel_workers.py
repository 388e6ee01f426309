"""The asynchronous methods' processes: what they share, and what is left when one is stopped."""

import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
from builders import RACERS, new_run
from test_saving import through_a_file, trained

from bellmap.runs.parallel import crew
from bellmap.runs.parallel.crew import CREW
from bellmap.runs.parallel.sharing import laid_over
from bellmap.runs.run import Stretch
from bellmap.worlds.errors import InputError

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="it sends signals")

PATIENCE = 90
SCRIPT = """
import bellmap
print("begun", flush=True)
bellmap.train("cliff", "a3c", steps=50, workers=1)
print("trained", flush=True)
bellmap.train("cliff", "a3c", seconds=120, workers=1)
"""


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_one_workers_update_is_seen_by_another():
    """In one shift, with nothing copied in between. The second is held back for the first."""
    run = new_run("cliff", "a3c", alpha=0.01)
    run.advance(2)
    board = laid_over(run._training._plan, CREW.block).team
    second, seen = psutil.Process(CREW.workers[1].process.pid), []

    def let_it_go():
        try:
            wait_until(lambda: board.seats.records["updates"][0] == 1)
            seen.append(board.seats.records["steps"].tolist())
        finally:
            second.resume()

    second.suspend()
    (watcher := threading.Thread(target=let_it_go)).start()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(crew, "LONGEST_SHIFT", PATIENCE)
        run.advance(6)
    watcher.join()
    assert seen == [[4, 1]]
    # Each has made one update, after its fourth step. A new network's V is 0.
    assert (run.seats.steps["value"] < 0).tolist() == [[False] * 4, [False, True, True, True]]


@pytest.mark.parametrize("agent", RACERS)
def test_it_resumes_with_its_weights_and_its_optimiser(agent):
    straight = trained("cliff", agent, 200)
    resumed = through_a_file(straight)
    for kept, read in zip(straight.run.team.weights, resumed.run.team.weights, strict=True):
        assert (kept == read).all()
    resumed.cover(Stretch(10))
    before, after = straight.run.team.weights, resumed.run.team.weights
    assert before.square.any() and (after.square >= 0.9 * before.square).all()
    assert 0 < abs(after.online - before.online).max() < 0.05


def test_runs_take_turns_with_the_same_workers_and_do_not_mix():
    runs = [new_run("cliff", "a3c", alpha=0), new_run("gym:CartPole-v1", "async-q")]
    first = runs[0].team.weights.online.copy()
    runs[0].advance(0)
    workers = CREW.workers.copy()
    for run in runs * 3:
        run.advance(100)
    assert CREW.workers == workers and (runs[0].team.weights.online == first).all()
    assert all(run.seats.records["updates"].all() for run in runs)


def test_what_another_run_left_in_the_shared_memory_is_not_saved():
    timeline = trained("gym:CartPole-v1", "a3c", 2)
    laid_over(timeline.run._training._plan, CREW.block).team.seats.actions[:] = 999
    for _ in range(12):
        timeline.cover(Stretch(10))
        through_a_file(timeline)


def test_a_fault_in_a_worker_is_raised_and_not_retried_for_ever():
    run = new_run("cliff", "a3c")
    run.seats.records["state"][1] = 10**6
    with pytest.raises(RuntimeError, match=r"(?s)worker 2 failed.*IndexError"):
        run.advance(10)


def test_too_many_workers_for_the_memory_are_refused(monkeypatch):
    monkeypatch.setattr(crew, "BYTES_A_WORKER", 10**15)
    with pytest.raises(InputError, match="set fewer workers"):
        new_run("cliff", "a3c", workers=16).advance(1)


def test_killing_a_worker_at_work_loses_no_learning_and_is_reported(caplog):
    run, seen = new_run("cliff", "a3c"), []
    run.advance(2)
    records = laid_over(run._training._plan, CREW.block).team.seats.records

    def kill():
        wait_until(lambda: records["updates"][1] > 5)
        seen.append(records["updates"][1])
        os.kill(CREW.workers[1].process.pid, signal.SIGKILL)

    (killer := threading.Thread(target=kill)).start()
    while killer.is_alive():
        run.advance(2_000)
    run.advance(10)
    seats = run.seats.records
    assert seats["restarts"].tolist() == [0, 1] and seats["updates"][1] >= seen[0]
    assert caplog.messages == [crew.STOPPED.format(2)]
    steps = seats["steps"][1]
    wait_until(lambda: run.advance(2) or seats["steps"][1] > steps)


def check_nothing_is_left(parent, stop):
    family = psutil.Process(parent.pid).children(recursive=True)
    assert family
    stop()
    _, errors = parent.communicate(timeout=PATIENCE)  # its pipes close with the last of them

    def gone(process):
        try:
            return process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    wait_until(lambda: all(map(gone, family)))
    assert not [*Path("/dev/shm").glob(f"*-{parent.pid}-*")]
    return errors


@pytest.fixture
def start():
    started = []

    def start(*words):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        started.append(subprocess.Popen([sys.executable, *words], start_new_session=True, **pipes))
        return started[-1]

    yield start
    for process in started:
        process.kill()


def test_a_script_needs_no_main_guard_and_leaves_nothing_if_it_is_killed(start, tmp_path):
    (script := tmp_path / "script.py").write_text(SCRIPT)
    parent = start(script)
    assert [parent.stdout.readline() for _ in range(2)] == ["begun\n", "trained\n"]
    assert check_nothing_is_left(parent, parent.kill) == ""


def test_ctrl_c_is_quiet_and_leaves_nothing_even_while_a_worker_starts(start):
    line = "-m bellmap train cliff --agent a3c --set workers=1 --seconds 120"
    parent = start(*line.split())

    def has_worker():
        with suppress(psutil.NoSuchProcess):  # libraries run brief commands as they load
            children = psutil.Process(parent.pid).children()
            return any("spawn_main" in " ".join(child.cmdline()) for child in children)

    wait_until(has_worker)
    time.sleep(0.3)
    errors = check_nothing_is_left(parent, lambda: os.killpg(parent.pid, signal.SIGINT))
    assert (parent.returncode, "Traceback" in errors) == (130, False)
