"""The `bellmap` command, called in this process."""

import json

import pytest

from bellmap.server.cli import main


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
        assert (status, err) == (0, "")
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
