"""Compiled loops, a real server with its tabs, and the `bellmap` command in this process."""

import json
import os
import signal
from contextlib import ExitStack

import pytest
from harness import running_server
from kernels import compile_all
from tabs import PATIENCE, Tab
from websockets.sync.client import connect

from bellmap.runs.starting import fill_cache, full_cache_mark
from bellmap.server.cli import main


def pytest_configure(config):
    """With `-n`, compile before the workers start, or each would do it all again."""
    # A shell's background job ignores Ctrl-C, and so would every program that a test starts.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    starts_workers = getattr(config.option, "dist", "no") != "no"
    if starts_workers:
        # By default their idle threads spin, on a core that another worker needs.
        os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
        os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")
        if not full_cache_mark().exists():
            compile_all()


@pytest.fixture(scope="session", autouse=True)
def compiled():
    """A server that found the cache incomplete would start a compiler of its own."""
    fill_cache()


@pytest.fixture(scope="session", autouse=True)
def own_home(tmp_path_factory):
    """No test may touch the user's stored runs."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("BELLMAP_HOME", str(tmp_path_factory.mktemp("home")))
        yield


@pytest.fixture(scope="session")
def url(compiled):
    with running_server("cat") as server:
        yield server.url


@pytest.fixture
def open_tab(url):
    with ExitStack() as sockets:

        def open(session="", **options):
            address = f"{url.replace('http', 'ws')}socket?session={session}"
            options = {"proxy": None, "open_timeout": PATIENCE, "max_queue": None, **options}
            return Tab(sockets.enter_context(connect(address, **options)), url)

        yield open


@pytest.fixture
def command(capsys):
    """Runs a command line, followed by any further words. Returns the status, stdout and stderr."""

    def run(line, *words):
        status = 0
        try:
            main([*line.split(), *map(str, words)])
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return run


@pytest.fixture
def report(command):
    """Runs a command line with `--json`, and returns the one strict document that it prints."""

    def run(line, *words):
        status, out, err = command(line, *words, "--json")
        assert status == 0
        assert err == "" or "gym:" in line  # which comes with notes on how it was read
        return json.loads(out, parse_constant=lambda word: pytest.fail(f"{word} is not JSON"))

    return run


@pytest.fixture
def refusal(command):
    """Runs a command line that has a mistake in it, and returns the one line that says so."""

    def run(line, *words):
        status, out, err = command(line, *words)
        assert (status, out, err.count("\n")) == (2, "", 1)
        return err

    return run
