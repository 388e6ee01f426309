"""The seat of a parallel run that someone has selected: where it is, and its last update."""

from weakref import WeakKeyDictionary

import numpy as np

from ...agents.method import Parallel
from ...agents.parallel.parts import Seats
from ...worlds.simulator import Simulator
from ..atari.atari_run import AtariRun
from ..look import Look
from ..parallel.parallel_run import ParallelRun
from ..run import Run
from ..stepwise_run import StepwiseRun
from .working import Entry, Update, Working, entry_of, number

_followers = WeakKeyDictionary[Run, Simulator]()


def seats_of(run: Run) -> Seats | None:
    return run.seats if isinstance(run, ParallelRun | AtariRun) else None


def selected(seats: Seats, look: Look) -> int:
    """Runs side by side share a look, and one may have fewer seats."""
    return min(look.seat, len(seats.records) - 1)


def is_asynchronous(run: Run) -> bool:
    return isinstance(method := run.setup.method, Parallel) and method.asynchronous


def state_on_show(run: Run, look: Look) -> int:
    """The agent's, or the selected seat's. A planner has only the start."""
    if isinstance(run, ParallelRun) and not run.simulator:
        return int(run.seats.records["state"][selected(run.seats, look)])
    known = "state" in (run.now.dtype.names or ())
    return int(run.now["state"] if known else run.world.table.starts[0])


def simulator_on_show(run: Run, look: Look) -> Simulator | None:
    simulator = run.simulator if isinstance(run, StepwiseRun) else None
    if simulator and isinstance(run, ParallelRun):
        simulator = _followers.setdefault(run, Simulator(run.world.id))  # pyright: ignore
        simulator.go_to(*run.seats.episode(selected(run.seats, look)))
    return simulator


def target_of(record: np.void) -> float:
    return float(record["reward"] + record["discount"] * record["ahead"])


def seat_working(run: Run, seats: Seats, look: Look, withheld: bool) -> Working:
    """The target of the first step of the selected seat's last rollout."""
    seat, world, method = selected(seats, look), run.world, run.setup.method
    record, length = seats.records[seat], run.setup.values["n"]
    who = f"{'Worker' if is_asynchronous(run) else 'Environment'} {seat + 1}"
    if not record["updates"]:
        if not record["steps"]:
            return Working("Press Play, and choose a screen on the wall to follow.")
        return Working(f"{who} has taken {record['held']} of the {length} steps of a rollout.")
    state, action = int(record["taught_state"]), int(record["taught_action"])
    name = world.action_names[action]
    written, argument, where = Entry(0), f"s,{name}", ""
    if not run.setup.simulated:
        written, where = Entry(state), f" in {world.state_name(state)}"
        if (pair := world.legal_pairs(state).get(name)) is not None:  # an edit may have taken it
            entry, argument = entry_of(world, pair, True)
            written = written if method.samples else entry
    ended, target, old = not record["discount"], target_of(record), float(record["old"])
    terms: dict[str, float | None] = {
        "reward": float(record["reward"]),
        "gamma": world.gamma if ended else float(record["discount"]),
        "bootstrap": 0.0 if ended and world.gamma else float(record["ahead"]),
        "result": None if withheld else target,
    }
    symbol = "G" if "G′" in method.formula else "y"
    gap = "?" if withheld else number(target - old)
    if method.samples:
        aside = f"The critic said V(s) = {number(old)}, so the advantage is G − V(s) = {gap}."
    else:
        aside = f"The network said Q(s,a) = {number(old)}, so the error is {gap}."
    if symbol == "G" and not isinstance(run, AtariRun):  # a game leaves no room for it
        aside = f"G′ is the return from the next step on. {aside}"
    update = Update(symbol, argument, written, [], None, terms)
    return Working(f"{who}'s last rollout began by choosing {name}{where}.", [], [update], aside)
