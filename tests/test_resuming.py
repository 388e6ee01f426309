"""Finished jobs are kept, and a study does only what is missing."""

import os
import signal
import subprocess
import sys
from concurrent.futures import CancelledError, Future
from pathlib import Path

import clusters
import pytest
from clusters import PATIENCE, gone, until

import bellmap
from bellmap.agents.registry import METHODS
from bellmap.runs.studies import fingerprints, running, shelf
from bellmap.runs.studies.jobs import do_job
from bellmap.runs.studies.metrics import METRICS
from bellmap.runs.studies.results import Results
from bellmap.runs.studies.study import Measure, Study
from bellmap.runs.studies.variants import variants_of_agents
from bellmap.worlds.loading import load_world

LINE = "compare cliff --agent sarsa --episodes 5 --seeds 4 --json"


@pytest.fixture(autouse=True)
def folder(monkeypatch, tmp_path):
    monkeypatch.setenv("BELLMAP_HOME", str(tmp_path))
    monkeypatch.setattr(shelf, "SECONDS_WORTH_KEEPING", 0)
    return tmp_path / "jobs"


def study_of(seeds):
    variants = variants_of_agents(load_world("cliff"), [METHODS["sarsa"]], [], [])
    return Study(variants, Measure(METRICS["return"], "episodes", 5), seeds)


class Backwards:
    """A pool that finishes only its latest job, each time that it is checked."""

    def __init__(self, monkeypatch, cores, finishes):
        self.room = self.widest = cores
        self.held, self.loads, self.finishes = [], [], finishes
        monkeypatch.setattr(running, "local_pool", lambda *_: self)
        monkeypatch.setattr(running, "SECONDS_BETWEEN_CHECKS", 0)

    def submit(self, block, cores):
        self.held.append((Future(), block, cores))
        self.loads.append([cores for *_, cores in self.held])
        return self.held[-1][0]

    def check(self):
        if not self.finishes:
            raise CancelledError
        self.finishes -= 1
        future, block, _ = self.held.pop()
        future.set_result(do_job(block))

    def close(self):
        pass


@pytest.mark.parametrize("metric", ["return", "greedy-value"])
def test_more_seeds_reuse_the_earlier_ones_and_give_the_same_bits(command, metric):
    line = f"{LINE} --metric {metric}"
    assert command(line, "--seeds", 20)[2] == ""
    _, resumed, err = command(line, "--seeds", 70)
    assert err.startswith("Reused 18 of ")
    assert command(line, "--seeds", 70, "--fresh") == (0, resumed, "")
    assert command(line, "--set", "seed=2")[2].startswith("Reused 4 of 4")


@pytest.mark.parametrize(
    "change",
    [
        "--set alpha=0.3",
        "--set gamma=0.9",
        "--set slip=0.1",
        "--set seed=4",
        "--episodes 6",
        "--metric reward",
        "--set reward.3,11=5",
    ],
)
def test_nothing_is_reused_after_a_change(command, change):
    command(LINE)
    assert command(f"{LINE} {change}")[::2] == (0, "")


def test_nor_after_a_change_to_the_map_or_the_code(command, monkeypatch, capsys):
    for text in "S . .\n. # G", "S # .\n. . G":
        bellmap.compare(text, "sarsa", seeds=2, steps=9)
    assert capsys.readouterr().err == ""
    command(LINE)
    monkeypatch.setattr(fingerprints, "SOURCE", "of another version")
    assert command(LINE)[2] == ""


def test_every_process_gives_a_world_the_same_fingerprint():
    script = """
import sys
from bellmap.runs.studies.fingerprints import fingerprint
from bellmap.worlds.catalog import CATALOG, catalog_world
for world in map(catalog_world, CATALOG):
    if sys.argv[1] == "1":
        world.table, world.senses
    print(fingerprint(world))
"""
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", script, salt], env=os.environ | {"PYTHONHASHSEED": salt}
        ).split()
        for salt in "12"
    )
    assert first == second and len(set(first)) == len(first)


def test_quick_jobs_are_not_kept(command, folder, monkeypatch):
    monkeypatch.setattr(shelf, "SECONDS_WORTH_KEEPING", 60)
    command(LINE)
    assert not folder.exists()


def test_jobs_that_finish_out_of_order_are_kept(command, monkeypatch):
    results = Results(study_of(4))
    with monkeypatch.context() as patch, pytest.raises(CancelledError):
        Backwards(patch, cores=4, finishes=2)
        running.run_study(results, shelf=shelf.Shelf(results.study))
    assert results.share_done == 0
    assert command(LINE)[2].startswith("Reused 2 of 4")


@pytest.mark.parametrize(("cores", "most"), [(7, [3, 3]), (2, [2])])
def test_a_job_reserves_a_core_for_each_of_its_workers(monkeypatch, cores, most):
    study, pool = study_of(4), Backwards(monkeypatch, cores, finishes=4)
    study.variants[0].setup.values["workers"] = 3
    running.run_study(Results(study))
    assert study.costly and max(pool.loads) == most


def test_a_damaged_file_is_redone(command, folder):
    whole = command(LINE)[1]
    empty, flipped, swapped, sound = folder.iterdir()
    empty.write_bytes(b"")
    flipped.write_bytes(flipped.read_bytes()[:-9] + bytes(9))
    swapped.write_bytes(sound.read_bytes())
    for reused in 1, 4:
        _, out, err = command(LINE)
        assert out == whole and err.startswith(f"Reused {reused} of 4")


def test_a_disk_that_takes_nothing_stops_nothing(command, folder, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    folder.touch()
    status, out, err = command(LINE)
    assert status == 0 and "could not be kept" in err
    folder.unlink()
    monkeypatch.setattr(os, "fsync", full)
    assert command(LINE)[1:] == (out, err.replace("File exists", "No space left on device"))
    assert not list(folder.iterdir())


def test_the_folder_stays_small(command, folder, monkeypatch):
    monkeypatch.setattr(shelf, "MOST_BYTES", 10 * shelf.SMALLEST_FILE)
    command(LINE, "--seeds", 100)
    assert 8 <= len(list(folder.iterdir())) <= 10


def test_a_seed_that_diverges_ends_only_its_variant(command, refusal):
    line = "compare baird --agent linear-td --metric error --steps 20000 --seeds 3"
    problem = refusal(line, "--vary", "alpha=0.5,0")
    assert "alpha=0.5, seed 0: the weights diverged" in problem and "are kept" in problem
    assert command(line, "--set", "alpha=0")[2].startswith("Reused 3 of 3")


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL], ids=lambda each: each.name)
def test_an_interrupted_command_leaves_only_its_finished_jobs(folder, ending):
    line = "compare gym:CartPole-v1 --agent sarsa --episodes 20 --seeds 1e6"
    with clusters.bellmap(line) as process:
        until(lambda: list(folder.glob("*.job")))
        family = process.children(recursive=True)
        maps = Path(f"/proc/{process.pid}/maps")  # by inode, since a semaphore is renamed
        rows = maps.read_text().splitlines() if maps.exists() else []
        inodes = {int(row.split()[4]) for row in rows if "/dev/shm" in row}
        process.send_signal(ending)
        process.wait(PATIENCE)
        until(lambda: gone(family))
    assert not inodes or not inodes & {each.inode() for each in os.scandir("/dev/shm")}


def test_python_gives_what_the_command_gives(report):
    given = report(
        "compare cliff --agent sarsa --vary alpha=0.1,1 --set gamma=.9 --seeds 3 --steps 9"
    )
    asked = {"vary": {"alpha": [0.1, 1]}, "gamma": 0.9, "seeds": 3, "steps": 9, "fresh": True}
    assert bellmap.compare("cliff", "sarsa", **asked) == given
    for mistake in {"episodes": 1}, {"metric": "luck"}, {"vary": {"alpha": 1}}, {"seeds": 0.5}:
        with pytest.raises(bellmap.InputError):
            bellmap.compare("cliff", ["sarsa"], **asked | mistake)


def test_a_script_needs_no_main_guard(tmp_path):
    script = tmp_path / "plain.py"
    script.write_text("import bellmap; print(bellmap.compare('cat', 'dqn', seeds=1, steps=9)['x'])")
    assert subprocess.check_output([sys.executable, script], text=True) == f"{[*range(1, 10)]}\n"
