"""Readable tables and progress bars for the terminal."""

import io
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from statistics import fmean
from typing import Any

from rich import box
from rich.console import Console
from rich.progress import Progress
from rich.table import Table

from ..worlds.errors import counted
from ..worlds.world import World

MOST_ROWS = 200
MOST_Q_COLUMNS = 6
SECONDS_BEFORE_A_BAR = 1.0


@contextmanager
def progress_bar(title: str) -> Iterator[Callable[[float], None]]:
    """Yields a function that takes the share done. Quick work shows no bar at all."""
    console = Console(stderr=True)
    bar = Progress(
        console=console, transient=True, redirect_stdout=False, disable=not console.is_terminal
    )
    task = bar.add_task(title, total=None)
    timer = threading.Timer(SECONDS_BEFORE_A_BAR, bar.start)
    timer.start()
    try:
        yield lambda share: bar.update(task, completed=share, total=1)
    finally:
        timer.cancel()
        timer.join()
        bar.live.stop()


def print_notes(notes: Iterable[str]) -> None:
    """Remarks go to standard error, so that they never spoil a JSON document."""
    for note in notes:
        print(note, file=sys.stderr)


def print_worlds(worlds: list[dict[str, Any]]) -> None:
    rows = ([w["name"], str(w["states"]), w["teaches"]] for w in worlds)
    _console().print(_table(["world", "states", "what it teaches"], rows))


def print_agents(agents: list[dict[str, Any]]) -> None:
    rows = ([agent["name"], agent["summary"]] for agent in agents)
    _console().print(_table(["agent", "what it does"], rows))


def print_solution(world: World, report: dict[str, Any]) -> None:
    _print_values(world, report, report["best"])
    _console().print(f"Value of the start at γ {world.gamma:g}: {_number(report['start_value'])}")


def print_run(world: World, report: dict[str, Any]) -> None:
    best = {
        state: [action for action, q in row.items() if q == max(row.values())]
        for state, row in report.get("q", {}).items()
    }
    if "policy_value" in report:
        best = {
            state: [f"{action} {chance:.0%}" for action, chance in row.items() if chance >= 0.005]
            for state, row in report["policy"].items()
        }
    if "greedy_value" in report:
        _print_values(world, report, best)
    console, returns = _console(), report["returns"][-100:]
    counts = "Steps: {steps:,}. Episodes: {episodes:,}."
    if "settled" in report:
        settled = "Settled." if report["settled"] else "Not settled."
        counts = "Backups: {steps:,}. Sweeps: {episodes:,}. " + settled
    console.print((counts + " Seconds: {seconds:.3g}.").format(**report))
    if returns:
        console.print(f"Mean return of the last {len(returns)}: {_number(fmean(returns))}")
    for key, whose in ("policy_value", "its"), ("greedy_value", "the greedy"):
        if key in report:
            console.print(f"Exact value of {whose} policy: {_number(report[key])}")


def print_evaluation(report: dict[str, Any]) -> None:
    returns = report["returns"]
    spread = f"from {_number(min(returns))} to {_number(max(returns))}"
    episodes = counted(len(returns), "episode")
    _console().print(f"Mean return over {episodes}: {_number(report['mean'])}, {spread}")


def print_check(name: str, like: str, report: dict[str, Any]) -> None:
    verdict = "updates and explores like" if report["ok"] else "is not yet"
    _console().print(f"{name} {verdict} {like}.", *report["problems"], sep="\n\n")


def print_study(report: dict[str, Any]) -> None:
    by_median = "median" in report["variants"][0]
    overall = not by_median and report["metric"] != "total-reward"  # their score is their end
    rows = []
    for variant in report["variants"]:
        last = {key: variant[key][-1] for key in variant["score"]}
        row = [variant["label"], *(_median(last) if by_median else [_mean(last)])]
        rows.append([*row, _mean(variant["score"])] if overall else row)
    headings = ["variant", f"at {report['unit'][:-1]} {report['x'][-1]:,}"]
    headings += ["interval", "unbounded"] * by_median + ["overall"] * overall
    estimate, console = "median" if by_median else "mean", _console()
    spread = (
        "and 95% interval" if report["seeds"] > 1 else "with no interval, which takes two seeds"
    )
    console.print(f"{report['title']}: {estimate} {spread}. Seeds: {report['seeds']:,}.")
    console.print(_table(headings, rows, numeric=range(1, len(headings))))


def _mean(point: dict[str, Any]) -> str:
    mean, high = point["mean"], point["high"]
    if not isinstance(high, float):
        return _number(mean)
    return f"{mean:.4g} ± {high - mean:.3g}" if high > mean else f"{mean:.4g}"


def _median(point: dict[str, Any]) -> list[str]:
    middle, low, high = (_number(point[key]) for key in ("median", "median_low", "median_high"))
    return [middle, f"{low} to {high}", f"{point['unbounded']:.0%}"]


def _print_values(world: World, report: dict[str, Any], best: dict[str, list[str]]) -> None:
    few = "q" in report and len(world.action_names) <= MOST_Q_COLUMNS
    actions = world.action_names if few else ()
    rows = []
    for state, value in report["v"].items():
        q = report["q"][state] if actions else {}
        chosen = [" ".join(best[state]) or "(end)"] if best else []
        rows.append([state, _number(value), *(_number(q.get(a, "")) for a in actions), *chosen])
    last = ["best" if "q" in report else "policy"] if best else []
    headings = ["state", "V", *(f"Q({a})" for a in actions), *last]
    console = _console()
    console.print(_table(headings, rows, numeric=range(1, len(actions) + 2)))
    if (states := len(world.states())) > len(rows):
        console.print(f"These are {len(rows)} of {states:,} states; --json prints all.")


def _table(headings: list[str], rows: Iterable[list[str]], numeric: range = range(0)) -> Table:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False)
    for n, heading in enumerate(headings):
        table.add_column(heading, justify="right" if n in numeric else "left", overflow="fold")
    for row in rows:
        table.add_row(*row)
    return table


def _number(value: float | str | None) -> str:
    if value is None:
        return "undefined"
    return value if isinstance(value, str) else f"{value:.6g}"


def _console() -> Console:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a Windows pipe has no γ
    return Console(markup=False, emoji=False, highlight=False)
