"""What the figures were taken on."""

import platform
import re
import subprocess
from importlib.metadata import version
from pathlib import Path

import psutil


def describe_machine() -> str:
    packages = ", ".join(f"{name} {version(name)}" for name in ("numba", "numpy", "gymnasium"))
    return (
        f"{_cpu_model()}, {psutil.cpu_count()} logical cores; "
        f"{platform.system()}, Python {platform.python_version()}, {packages}"
    )


def _cpu_model() -> str:
    if platform.system() == "Darwin":
        command = ["sysctl", "-n", "machdep.cpu.brand_string"]
        return subprocess.check_output(command, text=True).strip()
    info = Path("/proc/cpuinfo")
    named = info.exists() and re.search(r"model name\s*: (.+)", info.read_text())
    return named[1] if named else platform.processor() or platform.machine()
