"""Holds stored state against its world. Kernels check no bounds, so nothing else protects them."""

import numpy as np

from ...agents.deep.layout import Weights
from ...agents.deep.parts import LOSSES_KEPT, Lessons, ValueParts
from ...agents.gradients.ladder import RUNGS
from ...agents.gradients.softmax import Softmax
from ...agents.parallel.parts import Seats, Team
from ...agents.tabular.history import CURVE_BINS, latest
from ...agents.tabular.model import Model
from ...agents.tabular.pending import Pending
from ...agents.tabular.returns import Episode
from ...agents.tabular.tables import NONE
from ...agents.tabular.traces import Traces
from ...worlds.grid import Grid
from ...worlds.simulated import STEP_LIMIT
from ..atari.atari_run import AtariRun
from ..deep.network_run import NetworkRun
from ..learner_run import LearnerRun
from ..own.own_run import OwnRun
from ..parallel.parallel_run import ParallelRun
from ..planner_run import PlannerRun
from ..run import Run
from ..stepwise_run import StepwiseRun
from .columns import columns_of
from .strict import MOST_STEPS, require

LARGEST = 1e100
"""Far above what any run reaches, and far enough below infinity that no update overflows."""
LARGEST_WEIGHT, LARGEST_UNIT = 1e8, 1e18
"""The same for a network, whose layers multiply in single precision."""
LARGEST_SINGLE = float(np.finfo(np.float32).max)
MOST_AHEAD = 64
"""Many environments step at once, and may have gone so much further than their run."""
MAY_BE_NAN = "progress.bound", "sweeps"
MAY_BE_NONE = "history.updates.next_entry", "memory.outcomes.reward_index", "memory.place"


def check_state(run: Run) -> None:
    for name, column in columns_of(run.arrays()):
        if column.dtype.kind == "f":
            numbers = column[~np.isnan(column)] if name in MAY_BE_NAN else column
            require(
                (np.abs(numbers) <= np.float64(LARGEST)).all(), f"{name} holds an impossible number"
            )
        else:
            _within(name, column, MOST_STEPS, NONE if name in MAY_BE_NONE else 0)
    if isinstance(run, LearnerRun):
        _check_history(run)
        _check_memory(run)
        _check_batch(run)
        if isinstance(run, StepwiseRun) and run.simulator:
            actions = np.array(run.simulator.actions)
            _within("an action of its episode", actions, len(run.world.action_names))
            require(len(actions) <= STEP_LIMIT.high, "its episode is too long")
            require(len(actions) == run.now["episode_steps"], "its episode has the wrong length")
        if isinstance(run, NetworkRun):
            _check_network(run)
        if isinstance(run, OwnRun):
            _check_indices("a change", run.changes, run)
            actions = np.append(run.changes["action"], run.latest["action"])
            _within("a change's action", actions, len(run.world.action_names))
        if isinstance(run, AtariRun):
            _check_game_network(run)
        if isinstance(run, ParallelRun | AtariRun):
            times = np.append(run.clock.finishes["seconds"], run.clock.seconds)
            require((times >= 0).all(), "its clock is out of range")
    elif isinstance(run, PlannerRun):
        _check_plan(run)


def _within(name: str, numbers: np.ndarray | int, stop: int, low: int = 0) -> None:
    if np.size(numbers):
        inside = low <= int(np.min(numbers)) and int(np.max(numbers)) < stop
        require(inside, f"{name} is out of range")


def _distinct(name: str, numbers: np.ndarray) -> None:
    require(np.bincount(numbers).max(initial=0) <= 1, f"{name} lists an entry twice")


def _check_indices(name: str, records: np.ndarray, run: Run) -> None:
    """Every field that is an index into the world or the table, whichever record it is in."""
    world, table = run.world, run.world.table
    stops = {
        **dict.fromkeys(("state", "entered", "next_state"), table.n_states),
        **dict.fromkeys(("pair", "next_entry"), table.n_pairs),
        "entry": len(run.values),
        "reward_index": len(table.rewards),
        "moved": len(world.action_names if isinstance(world, Grid) else table.rewards),
        "side": 2,
        **dict.fromkeys(("first_step", "stop_step", "tried", "stop"), run.steps + 1),
    }
    for field in records.dtype.names or ():
        if field in stops:
            _within(f"{name}.{field}", records[field], stops[field], NONE)


def _check_history(run: LearnerRun) -> None:
    now, history = run.now, run.history
    _check_indices("history.progress", history.progress, run)
    counts = [run.episodes, now["episode_steps"], now["last_length"], run.steps_forgotten]
    _within("a count of steps", np.array(counts), run.steps + 1 + MOST_AHEAD)
    ranked = np.array([now["best_episode"], now["worst_episode"]])
    _within("the best or worst episode", ranked, max(run.episodes, 1))
    _within("the count of updates", now["updates_before"], run.updates + 1)
    _within("the curve's scale", now["bin_shift"], 60)
    _within("the curve's scale", run.episodes >> int(now["bin_shift"]), CURVE_BINS + 1)
    # Older entries of these rings may be from another version of the world, and are never read.
    moves = latest(np.asarray(history.moves), run.steps, run.steps - run.steps_forgotten)
    _check_indices("history.moves", moves, run)
    notes = np.asarray(run.latest_updates())
    _check_indices("history.updates", notes, run)
    require((notes["first_step"] <= notes["stop_step"]).all(), "an update ends before it begins")
    require(((notes["gamma"] >= 0) & (notes["gamma"] <= 1)).all(), "an update's γ is out of range")


def _check_memory(run: LearnerRun) -> None:
    memory, size = run.agent.memory, len(run.values)
    if pending := memory if isinstance(memory, Pending) else getattr(memory, "pending", None):
        _check_indices("a held step", pending.steps, run)
        _check_indices("the held steps", pending.waiting, run)
        oldest, stop = (int(pending.waiting[0][field]) for field in ("oldest", "stop"))
        _within("the count of held steps", stop - oldest, len(pending.steps) + 1)
        require(not (oldest and isinstance(memory, Episode)), "its episode has no beginning")
    if isinstance(memory, Softmax):
        _check_adam(*memory.moments[1:])
    if isinstance(memory, Traces):
        _within("the count of traces", memory.live, size + 1)
        _within("a trace", memory.entries, size)
        live = memory.entries[: memory.live[0]]
        _distinct("its list of traces", live)  # or one more trace could find no room
        require(run.agent.counts[live].all(), "it has a trace on an entry that was never updated")
        require(((memory.weights >= 0) & (memory.weights <= run.steps)).all(), "a trace is too big")
    if isinstance(memory, Model):
        _within("the model's size", memory.known, size + 1)
        _within("a replayed pair", memory.replayed, size)
        _check_indices("the model", memory.outcomes, run)
        _distinct("its model", np.asarray(memory.outcomes)["pair"][: memory.known[0]])


def _check_batch(run: LearnerRun) -> None:
    if batch := run.batch:
        tally = batch.tally[0]
        _within("the batch's size", tally["steps"], len(batch.gathered))
        _within("the last batch's size", tally["used_steps"], len(batch.used) + 1)
        _within("the last batch's rung", tally["rung"], len(RUNGS))
        _check_indices("a step of the batch", batch.gathered, run)
        _check_indices("a step of the last batch", batch.used, run)
        whole = not tally["used_steps"] or batch.used[tally["used_steps"] - 1]["last"]
        require(whole, "its last batch stops in mid-episode")


def _check_adam(mean: np.ndarray, square: np.ndarray) -> None:
    """Whatever the gradients were, their mean is under 7.3 times the root of their square's."""
    sound = (square >= 0).all() and (np.abs(mean) <= 10 * np.sqrt(square) + 1e-12).all()
    require(sound, "its optimiser's state is impossible")


def _check_network(run: NetworkRun) -> None:
    network = run.network
    require(0 < network.unit[0] <= LARGEST_UNIT, "its network's unit is out of range")
    trained = [part for part in network if isinstance(part, Weights)]
    for weights in trained:
        _check_adam(weights.mean, weights.square)
        require(weights.updates[0] >= 0, "its optimiser's state is impossible")
    frozen = [network.frozen] if isinstance(network, ValueParts | Team) else []
    for row in *(weights.online for weights in trained), *frozen:
        require(np.abs(row).max() <= LARGEST_WEIGHT, "a weight of its network is too big")
    if run.setup.method.samples:
        chances = run.reading.actions
        require(((chances >= 0) & (chances <= 1)).all(), "its policy is out of range")
    if isinstance(network, Team):
        return _check_seats(run, network.seats)
    replay = network.replay
    _within("the buffer's size", replay.added, run.steps + 1)
    _check_indices("the buffer", replay.slots, run)
    _within("an action in the buffer", replay.slots["action"], len(run.world.action_names))
    for observations in () if run.simulator else (replay.observations, replay.next_observations):
        _within("a state in the buffer", observations, run.world.n_states)
    if isinstance(network, ValueParts):
        samples = network.lessons.samples
        _within("a sample", np.append(samples["slot"], samples["last_slot"]), len(replay.slots))
        _check_lessons(network.lessons)
    else:
        _within("the batch's size", network.batch.tally["steps"], replay.size + 1)


def _check_seats(run: NetworkRun, seats: Seats) -> None:
    world, records, steps = run.world, seats.records, seats.steps
    _within("the count of steps played", records["steps"].sum(), run.steps + MOST_AHEAD, run.steps)
    _within("the length of a rollout", records["held"], steps.shape[1] + 1)
    _within("a reward of a rollout", steps["paid"], len(world.table.rewards))
    for numbers in steps["gain"], steps["value"], steps["worth"]:
        require(np.abs(numbers).max() <= LARGEST_SINGLE, "a number of a rollout is too big")
    for actions in records["taught_action"], steps["action"], seats.actions:
        _within("an action of a rollout", actions, len(world.action_names))
    seen = () if run.simulator else (seats.observations, seats.next_observations)
    for states in records["state"], records["taught_state"], steps["state"], *seen:
        _within("a state of a rollout", states, world.n_states)
    if run.simulator:
        _within("the length of an episode", records["episode_steps"], len(seats.actions))


def _check_game_network(run: AtariRun) -> None:
    network = run.network
    require((network.weights.square >= 0).all(), "its optimiser's state is impossible")
    for row in network.weights.online, network.steady, network.background:
        require(np.abs(row).max() <= LARGEST_WEIGHT, "a weight of its network is too big")
    _check_lessons(network.lessons)


def _check_lessons(lessons: Lessons) -> None:
    tally = lessons.tally[0]
    _within("the count of samples", tally["samples"], len(lessons.samples) + 1)
    _within("the loss curve's scale", tally["loss_shift"], 60)
    _within("the loss curve's scale", tally["updates"] >> tally["loss_shift"], LOSSES_KEPT + 1)


def _check_plan(run: PlannerRun) -> None:
    now, table, policy = run.now, run.world.table, run.plan.policy
    require(((policy >= 0) & (policy <= 1)).all(), "its policy is out of range")
    require(np.allclose(table.row_sum(policy), 1, atol=1e-4), "its policy does not add up to 1")
    improves = now["improving"] or now["improved"]
    require(run.setup.method.improves or not improves, "it improves a policy that it does not have")
    _within("the sweep's place", now["cursor"], len(run.values) + 1)
    if run.latest_setup:
        entries = table.n_states if now["improved"] else len(run.values)
        _within("the latest backup", now["entry"], entries)
