"""The command line's grammar."""

import argparse
from importlib.metadata import version
from pathlib import Path
from typing import NoReturn

from ..runs.checking import RULES
from ..runs.edits import SetValue
from ..runs.studies.metrics import METRICS
from ..worlds.errors import InputError, shown
from ..worlds.settings import Setting

WORLD_HELP = "a name from `bellmap worlds`, a world file, gym:ID or atari:GAME"
AGENT_HELP = "a name from `bellmap agents`, or your own FILE.py"


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(message)


def parse_arguments(words: list[str]) -> argparse.Namespace:
    parser = _Parser(prog="bellmap", description="A visual reinforcement-learning playground.")
    parser.add_argument("--version", action="version", version=f"bellmap {version('bellmap')}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")

    serve = commands.add_parser("serve", help="open the playground in a browser (the default)")
    start_help = f"{WORLD_HELP}; or a .bellmap file, a share link or a lesson's .md file"
    serve.add_argument("world", nargs="?", default="cat", metavar="WORLD | RUN", help=start_help)
    _add_number(serve, "port", 65535, "listen here; by default, on the first free port from 8470")
    serve.add_argument("--no-browser", action="store_true", help="only print the address")
    serve.add_argument(
        "--class", action="store_true", dest="in_class", help="let students on the network join"
    )
    serve.add_argument("--host", metavar="IP", help="hold the class on this one of your addresses")
    serve.add_argument("--public-url", metavar="URL", help="the class's address behind a proxy")

    worlds = commands.add_parser("worlds", help="list the built-in worlds")
    agents = commands.add_parser("agents", help="list the agents and their settings")

    solve = commands.add_parser("solve", help="print a world's exact values and best actions")
    solve.add_argument("world", metavar="WORLD", help=WORLD_HELP)
    solve.add_argument(
        "--policy", choices=["optimal", "uniform"], default="optimal", help="whose values"
    )

    solve.add_argument(
        "--method", default="exact", metavar="M", help="a planner, in place of the exact solver"
    )

    train = commands.add_parser("train", help="run an agent and print what it learned")
    train.add_argument("world", metavar="WORLD", help=f"{WORLD_HELP}; or a run to train further")
    length = train.add_mutually_exclusive_group()
    _add_number(length, "steps", 1e15, "stop after this many steps (a learner's default: 100,000)")
    _add_number(length, "episodes", 1e15, "stop after this many episodes")
    _add_number(length, "seconds", 1e9, "stop after this long", whole=False)
    train.add_argument("--seed", metavar="S", help="fixes every random choice (by default 0)")
    train.add_argument(
        "--at",
        action="append",
        default=[],
        type=_timed_change,
        metavar="STEP:K=V",
        help="change a setting once STEP steps are done",
    )
    train.add_argument("--script", help='take these actions and stop, as in "2:W,N,S;4:W,S"')

    compare = _add_compare(commands)
    train.add_argument("--save", type=Path, metavar="RUN", help="write the run to a .bellmap file")
    train.add_argument("--force", action="store_true", help="let --save replace a file")

    replay = commands.add_parser("replay", help="print what a saved or shared run had learned")
    replay.add_argument("run", metavar="RUN", help="a .bellmap file, or a share link")
    _add_number(replay, "to", 1e15, "at this step; by default, the one that was on show")

    evaluate = commands.add_parser("evaluate", help="score a saved agent on fresh episodes")
    evaluate.add_argument("run", metavar="RUN", help="a .bellmap file, a link or pretrained:NAME")
    _add_number(evaluate, "episodes", 1e15, "play this many (by default 100)").default = 100
    _add_number(evaluate, "seed", 1e15 - 1, "fixes every random choice (by default 0)").default = 0

    check = commands.add_parser("check", help="test your own agent's updates and its exploration")
    check.add_argument("file", type=Path, metavar="FILE.py", help="a file with one agent class")
    check.add_argument("--like", required=True, choices=RULES, help="the method that it should be")

    for command in serve, train:
        command.add_argument("--agent", metavar="A", help=AGENT_HELP)
    replay.add_argument("--agent", metavar="FILE.py", help="the file, if your own agent made it")
    for command in serve, solve, train, compare:
        command.add_argument(
            "--set",
            action="append",
            default=[],
            type=_change,
            metavar="K=V",
            help="a setting, such as gamma=0.99 or reward.0,3=5",
        )
    for command in worlds, agents, solve, train, replay, compare, evaluate, check:
        command.add_argument("--json", action="store_true", help="print one JSON document")

    if not words or (words[0].startswith("-") and words[0] not in ("-h", "--help", "--version")):
        words = ["serve", *words]
    return parser.parse_args(words)


def _add_compare(commands: argparse._SubParsersAction) -> argparse.ArgumentParser:
    compare = commands.add_parser("compare", help="average agents or settings over many seeds")
    compare.add_argument("world", metavar="WORLD", help=WORLD_HELP)
    compare.add_argument(
        "--agent", action="append", required=True, metavar="A", help=f"{AGENT_HELP}; repeat it"
    )
    compare.add_argument(
        "--vary",
        action="append",
        default=[],
        type=_change,
        metavar="K=V1,V2",
        help="run each agent with each of these values",
    )
    _add_number(compare, "seeds", 1e15, "run each variant this often").required = True
    length = compare.add_mutually_exclusive_group(required=True)
    _add_number(length, "episodes", 1e15, "run each seed for this many episodes")
    _add_number(length, "steps", 1e15, "run each seed for this many steps")
    compare.add_argument("--metric", choices=METRICS, default="return", help="what to measure")
    compare.add_argument("--plot", type=Path, metavar="FILE.html", help="also write the figure")
    compare.add_argument(
        "--ray",
        metavar="ADDRESS",
        help="run on this Ray cluster: HOST:PORT, ray://HOST:PORT or auto",
    )
    compare.add_argument("--fresh", action="store_true", help="redo the jobs that were kept")
    return compare


def _add_number(
    parser: argparse._ActionsContainer, name: str, high: float, help: str, whole: bool = True
) -> argparse.Action:
    declared = Setting("it", name, help, 0, high, None, whole=whole)
    return parser.add_argument(
        f"--{name}", type=lambda text: _checked(declared, text), metavar="N", help=help
    )


def _checked(declared: Setting, text: str) -> float:
    try:
        return declared.check(text)
    except InputError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def _change(text: str) -> SetValue:
    name, equals, value = text.rpartition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"write NAME=VALUE, as in gamma=0.9, not {shown(text)}")
    return SetValue(name.strip(), value)


def _timed_change(text: str) -> tuple[int, SetValue]:
    step, colon, change = text.partition(":")
    if not colon:
        raise argparse.ArgumentTypeError(
            f"write STEP:NAME=VALUE, as in 500:epsilon=0, not {shown(text)}"
        )
    return int(_checked(Setting("STEP", "", "", 0, 1e15, None, whole=True), step)), _change(change)
