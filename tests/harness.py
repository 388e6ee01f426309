"""A real server and a real browser, for the tests and the benchmarks."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from tempfile import TemporaryDirectory
from typing import NamedTuple

from playwright.sync_api import sync_playwright


class Server(NamedTuple):
    url: str
    process: subprocess.Popen


@contextmanager
def running_server(*arguments, port=0, env=None, home=None, program=("-m", "bellmap")):
    """`bellmap serve` with these arguments, on a free port unless one is given.

    It keeps its runs in `home`, or else in a temporary folder: never among the user's own.
    """
    command = [sys.executable, *program, "serve", "--no-browser", *map(str, arguments)]
    if port is not None:
        command += ["--port", str(port)]
    with (
        TemporaryDirectory(ignore_cleanup_errors=True) as temporary,
        subprocess.Popen(
            command,
            stdout=subprocess.PIPE,
            text=True,
            env={**(env or os.environ), "BELLMAP_HOME": str(home or temporary)},
        ) as process,
    ):
        try:
            announced = re.search(r"https?://\S+", process.stdout.readline())
            assert announced, "the server did not start"
            yield Server(announced[0], process)
        finally:
            process.kill()


@contextmanager
def chromium(*flags, programs=("chromium", "chromium-headless-shell")):
    """The first of these programs that is on PATH, or else Playwright's own Chromium."""
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=next(filter(None, map(shutil.which, programs)), None),
            args=["--disable-background-networking", *flags],
        )
