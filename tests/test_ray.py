"""`compare --ray`, against a real cluster."""

import json
import signal
import socket
import sys
from contextlib import ExitStack
from functools import cache
from pathlib import Path

import clusters
import pytest
from clusters import ON_LOOPBACK, PATIENCE, free_ports, gone, kill_family, ray_head, until

import bellmap
from bellmap.runs.studies import cluster

SHORT = "compare cliff --agent sarsa --seeds 2 --steps 5"
ENDLESS = "compare cliff --agent sarsa --seeds 9 --steps 1e9 --metric greedy-value"


@pytest.fixture(autouse=True)
def environment(monkeypatch, tmp_path):
    for name, value in (ON_LOOPBACK | {"BELLMAP_HOME": str(tmp_path)}).items():
        monkeypatch.setenv(name, value)


@pytest.fixture(scope="module")
def shared_head():
    with ExitStack() as heads:
        yield cache(lambda: heads.enter_context(ray_head()))


@pytest.fixture
def head(shared_head):
    return shared_head()


def test_networks_give_the_same_numbers_and_resume_without_the_cluster(head, command):
    line = "compare slippery --agent dqn --set max_steps=20 --episodes 12 --json"
    status, there, err = command(line, "--seeds", 2, "--ray", head.address)
    assert (status, err) == (0, "")
    _, resumed, err = command(line, "--seeds", 2)
    assert resumed == there and "Reused 2 of 2 jobs" in err
    assert command(line, "--seeds", 2, "--fresh") == (0, there, "")


def test_tables_give_the_same_numbers_through_ray_client(head):
    asked = {"seeds": 20, "episodes": 10, "vary": {"alpha": [0.1, 0.5]}, "fresh": True}
    there = bellmap.compare("cliff", "sarsa", ray=head.client_address, **asked)
    assert json.dumps(there) == json.dumps(bellmap.compare("cliff", "sarsa", **asked))
    assert "ray" not in sys.modules


def test_a_killed_worker_is_replaced_and_ctrl_c_leaves_nothing(head):
    with clusters.bellmap(f"{ENDLESS} --seeds 2 --ray {head.address}") as process:
        until(lambda: len(head.busy()) == 2)
        (victim := head.busy()[0]).kill()
        until(lambda: len(set(head.busy()) - {victim}) == 2)
        family = [*process.children(recursive=True), *head.busy()]
        process.send_signal(signal.SIGINT)
        assert (process.wait(PATIENCE), process.stderr.read()) == (130, "")
        until(lambda: gone(family) and not head.busy())


def test_a_killed_command_leaves_nothing(head):
    with clusters.bellmap(f"{ENDLESS} --ray {head.address}") as process:
        family = [*until(head.busy), *process.children(recursive=True)]
        process.kill()
        until(lambda: gone(family) and not head.busy())


def test_a_cluster_with_other_code_is_refused(head, refusal, monkeypatch):
    monkeypatch.setattr(cluster, "SOURCE", "of another version")
    assert "different bellmap code" in refusal(SHORT, "--ray", head.address)


def test_a_cluster_without_bellmap_is_refused(head, refusal, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)  # where Ray's workers look first
    Path("bellmap.py").write_text("raise ModuleNotFoundError(name='bellmap')")
    assert "lacks bellmap" in refusal(SHORT, "--ray", head.address)


@pytest.mark.parametrize("address", ["local", "", "127.0.0.1", "127.0.0.1:99999"])
def test_what_is_no_address_starts_no_cluster(refusal, address):
    assert "HOST:PORT" in refusal(SHORT, "--ray", address)


def test_auto_starts_no_cluster(refusal, monkeypatch):
    monkeypatch.setenv("RAY_ADDRESS", "local")
    assert "HOST:PORT" in refusal(SHORT, "--ray", "auto")


def test_an_address_that_does_not_answer_is_refused(refusal, monkeypatch):
    assert "no Ray cluster answers" in refusal(SHORT, "--ray", f"127.0.0.1:{free_ports(1)[0]}")
    monkeypatch.setattr(cluster, "SECONDS_OF_SILENCE", 0.5)
    with socket.create_server(("127.0.0.1", 0)) as mute:
        assert "does not answer" in refusal(SHORT, "--ray", f"127.0.0.1:{mute.getsockname()[1]}")


def test_without_ray_the_extra_is_named(refusal, monkeypatch):
    monkeypatch.setitem(sys.modules, "ray", None)
    assert "bellmap[ray]" in refusal(SHORT, "--ray", "127.0.0.1:1")


def test_a_cluster_that_dies_is_reported(head, shared_head):
    shared_head.cache_clear()  # any later test needs another
    with clusters.bellmap(f"{ENDLESS} --ray {head.address}") as process:
        until(head.busy)
        family = process.children(recursive=True)
        kill_family(head.process)
        assert process.wait(PATIENCE) == 2
        (line,) = process.stderr.readlines()
        assert "stopped answering" in line and gone(family)
