"""Run `python -m benchmarks [NAME...]` from the top of the repository, on an idle machine."""

import argparse
import sys

from bellmap.agents.registry import METHODS
from bellmap.runs.starting import compile_method, compile_solver

from . import (
    atari,
    classroom,
    clicking,
    commands,
    comparing,
    defaults,
    delay,
    editing,
    large,
    learners,
    learning,
    memory,
    networks,
    parallel,
    playing,
    rewinding,
    soak,
    solving,
    starting,
)
from .machine import describe_machine
from .table import HEADER

TOPICS = {
    "learning": learning.measure,
    "learners": learners.measure,
    "solving": solving.measure,
    "playing": playing.measure,
    "delay": delay.measure,
    "rewinding": rewinding.measure,
    "editing": editing.measure,
    "clicking": clicking.measure,
    "comparing": comparing.measure,
    "commands": commands.measure,
    "networks": networks.measure,
    "defaults": defaults.measure,
    "small-grids": defaults.measure_small_grids,
    "pong": atari.measure,
    "pong-page": atari.measure_page,
    "sticky": atari.measure_sticky,
    "nature": atari.measure_nature,
    "other-games": atari.measure_other_games,
    "parallel": parallel.measure_speed,
    "parallel-defaults": parallel.measure_defaults,
    "paac-pong": parallel.measure_pong,
    "a3c-pong": parallel.measure_a3c,
    "class": classroom.measure,
    "soak": soak.measure,
    "large": large.measure,
    "starting": starting.measure,
    "memory": memory.measure,
}
QUICK_SCALE = 0.2


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks",
        description="Prints a Markdown table, and exits with 1 if a target is missed.",
    )
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(TOPICS)}")
    parser.add_argument("--quick", action="store_true", help="short runs, to check that they work")
    arguments = parser.parse_args()
    if strangers := [name for name in arguments.names if name not in TOPICS]:
        parser.error(f"there is no topic {strangers[0]}; choose from {', '.join(TOPICS)}")

    # This fills the disk cache too, so that no server compiles while it is being timed.
    for method in METHODS.values():
        compile_method(method)
    compile_solver()

    caveat = " Quick runs: too short to quote." if arguments.quick else ""
    print(f"{describe_machine()}.{caveat}\n\n{HEADER}", flush=True)
    missed = False
    for name in arguments.names or TOPICS:
        for row in TOPICS[name](QUICK_SCALE if arguments.quick else 1):
            print(row.markdown(), flush=True)
            missed |= row.met is False
    sys.exit(int(missed))


if __name__ == "__main__":
    main()
