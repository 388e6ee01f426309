"""The process that talks to Ray: `python -m bellmap.runs.studies.relay ADDRESS SOURCE`.

Ray ends a process whose cluster dies, and makes one wait minutes for a cluster that is not there,
so the user's own process never imports it. Jobs come in on stdin and news goes out on stdout, as
pickles. When stdin closes, for whatever reason, the jobs are cancelled.
"""

import os
import pickle
import sys
import threading
import time
from contextlib import suppress
from functools import partial
from typing import Any

RETRIES = 3
"""Of a job whose worker or node is lost."""
SECONDS_BETWEEN_COUNTS = 1
SECONDS_TO_LEAVE = 2


def do_job_there(job: bytes, source: str) -> tuple[str, bytes | str]:
    """As part of `__main__` this travels whole, so it runs even where bellmap is missing."""
    other_code = "lost", "has different bellmap code; install the same version on every node"
    try:
        from .fingerprints import SOURCE

        if source != SOURCE:
            return other_code
        from ...worlds.errors import InputError
        from .jobs import do_job
    except ImportError as error:
        if (error.name or "").startswith("bellmap."):
            return other_code
        return "lost", f"lacks {error.name or 'a library'}; install bellmap on every node"
    try:
        return "done", pickle.dumps(do_job(pickle.loads(job)))
    except InputError as error:
        return "refused", str(error)


class _Relay:
    def __init__(self, address: str, source: str) -> None:
        self._address, self._source = address, source
        self._news, self._lock = os.fdopen(os.dup(1), "wb"), threading.Lock()
        os.dup2(2, 1)  # Ray prints
        # On Windows, a library that looks at stdin as it loads would wait for the read under way.
        self._jobs = os.fdopen(os.dup(0), "rb")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        # Under `uv run`, Ray would upload the working folder, and have the nodes run uv in it.
        os.environ.update(RAY_ENABLE_UV_RUN_RUNTIME_ENV="0", RAY_USAGE_STATS_ENABLED="0")
        self._running = dict[int, Any]()
        self._ray: Any = None
        self._task: Any = None

    def run(self) -> None:
        threading.Thread(target=self._watch, daemon=True).start()
        try:
            while True:
                number, job, cores = pickle.load(self._jobs)
                task = self._task.options(num_cpus=cores, max_retries=RETRIES)
                self._running[number] = task.remote(job, self._source)
                self._running[number].future().add_done_callback(partial(self._answer, number))
        finally:
            threading.Timer(SECONDS_TO_LEAVE, os._exit, [0]).start()
            with suppress(Exception):
                for reference in list(self._running.values()):
                    self._ray.cancel(reference, force=True)
                self._ray.shutdown()
            os._exit(0)

    def _watch(self) -> None:
        """Connects, and then counts each node's CPUs, which also shows that the cluster lives."""
        try:
            import ray

            self._tell("connecting")
            ray.init(self._address, log_to_driver=False)
            self._ray, self._task = ray, ray.remote(do_job_there)
            while True:
                nodes = (node for node in ray.nodes() if node["Alive"])
                self._tell("cpus", [int(node["Resources"].get("CPU", 0)) for node in nodes])
                time.sleep(SECONDS_BETWEEN_COUNTS)
        except Exception as error:
            self._tell("lost", f"cannot be used: {_gist(error)}")

    def _answer(self, number: int, future: Any) -> None:  # noqa: ANN401
        del self._running[number]
        try:
            kind, content = future.result()
            self._tell(kind, content, number)
        except Exception as error:
            self._tell("lost", f"could not finish a job: {_gist(error)}")

    def _tell(self, kind: str, content: object = None, number: int = 0) -> None:
        with self._lock, suppress(OSError):
            pickle.dump((kind, content, number), self._news)
            self._news.flush()


def _gist(error: Exception) -> str:
    cause = getattr(error, "cause", None) or error
    return " ".join(str(cause).split())[:500] or type(cause).__name__


if __name__ == "__main__":
    _Relay(*sys.argv[1:]).run()
