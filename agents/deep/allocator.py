"""Every update frees large arrays that the next one needs again."""

import ctypes
import platform
from functools import cache

M_TRIM_THRESHOLD, M_MMAP_THRESHOLD = -1, -3
"""glibc's names for two of its options."""
LARGEST_KEPT, MOST_KEPT = 2**25, 2**27
"""Bytes: of one array, and in all."""


@cache
def keep_freed_memory() -> None:
    """glibc hands it back to the system, and faulting it in again can take longer than the sums."""
    if platform.libc_ver()[0] == "glibc":
        set_option = ctypes.CDLL(None).mallopt
        set_option(M_MMAP_THRESHOLD, LARGEST_KEPT)
        set_option(M_TRIM_THRESHOLD, MOST_KEPT)
