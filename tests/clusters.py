"""A real Ray cluster that stays on loopback, and commands whose every process can be found."""

import os
import secrets
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from bellmap.agents.compiled import cache_folder

PATIENCE = 60
ON_LOOPBACK = {
    "RAY_USAGE_STATS_ENABLED": "0",
    # Even so, a head posts one report to say that reporting is off. This is no URL, so it cannot.
    "RAY_USAGE_STATS_REPORT_URL": "nowhere",
    # Ray Client's server forks while gRPC has threads, and gRPC's handling of that can hang.
    "GRPC_ENABLE_FORK_SUPPORT": "0",
    "RAY_AUTH_TOKEN": secrets.token_hex(32),
    # Otherwise Ray finds its own address by routing toward a public DNS server.
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
}


class Head(NamedTuple):
    address: str
    client_address: str
    process: psutil.Process

    def busy(self):
        """The workers that are doing a job, which Ray shows in their titles."""
        return [p for p in self.process.children(recursive=True) if "::do_job" in title(p)]


def title(process):
    with suppress(psutil.Error):
        return " ".join(process.cmdline())
    return ""


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


def gone(processes):
    return not any(each.is_running() and title(each) for each in processes)


def free_ports(count):
    with ExitStack() as stack:
        servers = [
            stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)
        ]
        return [server.getsockname()[1] for server in servers]


def kill_family(process):
    """Never `ray stop`, which ends every Ray on the machine."""
    with suppress(psutil.NoSuchProcess):
        for each in process, *process.children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                each.kill()


@contextmanager
def started(*words, **options):
    with psutil.Popen([sys.executable, *words], start_new_session=True, **options) as process:
        try:
            yield process
        finally:
            kill_family(process)


def bellmap(line):
    return started("-m", "bellmap", *line.split(), stderr=subprocess.PIPE, text=True)


@contextmanager
def ray_head():
    # Not pytest's folder: the path of a socket must be short.
    with tempfile.TemporaryDirectory(prefix="ray", ignore_cleanup_errors=True) as home:
        # Without this file, Ray asks the clouds' metadata addresses, even with reporting off.
        (Path(home) / "ray_bootstrap_config.yaml").write_text("provider: {type: local}")
        own = {"HOME": home, "RAY_TMPDIR": home, "XDG_CACHE_HOME": str(cache_folder().parents[2])}
        port, client_port = free_ports(2)
        line = f"""-m ray.scripts.scripts start --head --block --node-ip-address 127.0.0.1
            --port {port} --ray-client-server-port {client_port} --dashboard-agent-listen-port 0
            --min-worker-port 0 --max-worker-port 0 --disable-usage-stats --include-dashboard false
            --num-cpus 2 --num-gpus 0 --resources {{"TPU":0}} --object-store-memory 80000000"""
        log, env = Path(home) / "log", os.environ | ON_LOOPBACK | own | {"PYTHONUNBUFFERED": "1"}
        with (
            log.open("w") as file,
            started(*line.split(), env=env, stdout=file, stderr=file) as process,
        ):
            until(lambda: "runtime started" in log.read_text() or process.poll() is not None)
            assert process.poll() is None, log.read_text()
            yield Head(f"127.0.0.1:{port}", f"ray://127.0.0.1:{client_port}", process)
