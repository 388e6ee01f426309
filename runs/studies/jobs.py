"""One job, as a thread, a process or a Ray worker does it, and what those have in common."""

import time
from concurrent.futures import Future
from typing import NamedTuple, Protocol

from ...agents.method import Neural
from .answers import Checkpoint
from .fingerprints import SOURCE
from .measuring import run_block
from .study import Block
from .tally import Tally


class Finished(NamedTuple):
    tally: Tally
    seconds: float = 0.0
    """Of its thread's own time."""
    source: str = ""
    """The fingerprint of the code that did it."""


class Pool(Protocol):
    """Somewhere that does jobs."""

    room: int
    """How many cores' worth of jobs it should hold at once."""
    widest: int
    """The most cores that one job can have."""

    def submit(self, block: Block, cores: int) -> Future[Finished]: ...

    def check(self) -> None:
        """Raises if its jobs will never finish."""

    def close(self) -> None:
        """Abandons the jobs that are left."""


def do_job(block: Block, checkpoint: Checkpoint = lambda: None) -> Finished:
    if isinstance(block.variant.setup.method, Neural):
        import torch

        # Threads decide how a large network's sums are rounded, and each machine has its own count.
        torch.set_num_threads(1)
    began = time.thread_time()
    return Finished(run_block(block, checkpoint), time.thread_time() - began, SOURCE)
