"""How much can be done at once."""

import os

_affinity = getattr(os, "sched_getaffinity", None)
CORES = len(_affinity(0)) if _affinity else os.cpu_count() or 1
"""Those that this process may use, where the system can tell."""
