"""A value network's buffer, its two sets of values, its loss and one sample's target."""

import numpy as np

from ....agents.deep.parts import ValueParts
from ....worlds.errors import counted
from ....worlds.grid import Grid
from ....worlds.simulated import MAP_SIDE
from ...deep.network_run import NetworkRun
from ...look import Look
from ...setup import Setup
from ..working import Entry, Update, entry_of, number
from .figures import MOST_CELLS, Figure, Series, state_in_focus

MOST_ACTIONS = 8


def network_figures(run: NetworkRun, network: ValueParts, look: Look) -> list[Figure]:
    return [_buffer(run, network), _beside_target(run, network, look), _loss(network)]


def network_formula(setup: Setup) -> str:
    values = setup.values
    judge = "Q" if values.get("target") == "off" else "Q⁻"
    bootstrap = f"{judge}(s′,argmax Q)" if values.get("double") == "on" else f"max {judge}(s′,·)"
    reward, gamma = ("Σγᵏr", "γⁿ") if values.get("n", 1) > 1 else ("r", "γ")
    return f"{{entry|y(s,a)}} ← {{reward|{reward}}} + {{gamma|{gamma}}} × {{bootstrap|{bootstrap}}}"


def network_working(
    run: NetworkRun, network: ValueParts, withheld: bool
) -> tuple[list[Update], str]:
    """The first sample of the latest batch, and a line on what became of it."""
    samples, values, replay = latest_samples(network), run.setup.values, network.replay
    if not len(samples):
        due = values.get("warm_up") or values["gather"]
        return [], f"The buffer holds {replay.size:,}. Learning begins at {due:,}."
    slot, last, old, reward, discount, bootstrap = samples[0].item()
    ended, target = bool(replay.slots["ends"][last]), reward + discount * bootstrap
    terms = {
        "reward": reward,
        "gamma": float(network.lessons.tally["gamma"][0]) if ended else discount,
        "bootstrap": 0.0 if ended else bootstrap,
        "result": None if withheld else target,
    }
    if run.simulator:
        written, read = Entry(0), []
        argument = f"s,{run.world.action_names[replay.slots['action'][slot]]}"
    else:
        written, argument = entry_of(run.world, int(sampled_pairs(run, network)[0]), True)
        read = [] if ended else [Entry(int(replay.next_observations[last]))]
    age = counted((replay.added[0] - 1 - slot) % len(replay.slots), "step")
    aside = (
        f"One of {counted(len(samples), 'sample')}, from {age} ago. "
        f"The network said {number(old)}, and took a gradient step toward y."
    )
    return [Update("y", argument, written, read, None, terms)], aside


def latest_samples(network: ValueParts) -> np.ndarray:
    return network.lessons.samples[: network.lessons.tally["samples"][0]]


def sampled_pairs(run: NetworkRun, network: ValueParts) -> np.ndarray:
    """Of the latest batch, on a world with a table."""
    table, slots = run.world.table, latest_samples(network)["slot"]
    states, actions = network.replay.observations[slots], network.replay.slots["action"][slots]
    actions_count = len(run.world.action_names)
    keys = table.spread(np.arange(table.n_states)) * actions_count + table.action
    order = keys.argsort(kind="stable")
    found = keys.searchsorted(states.astype(np.int64) * actions_count + actions, sorter=order)
    return order[found.clip(max=len(keys) - 1)].astype(np.uint32)


def _buffer(run: NetworkRun, network: ValueParts) -> Figure:
    replay, samples = network.replay, latest_samples(network)
    # Against its whole capacity, the first thousands of steps could not be seen.
    scale = min(len(replay.slots), 10 ** len(str(max(replay.size, 10))))
    note = f"{replay.size:,} of {len(replay.slots):,} transitions."
    if len(samples):
        unused = run.setup.values.get("replay") == "off"
        note += " Replay is off: only the newest are used." if unused else " Ticks mark the batch."
    shares = Series.of("filled", np.array(replay.size / scale))
    ticks = Series.of("sampled", (samples["slot"] + 0.5) / scale)
    return Figure("meter", "Replay buffer", note, [shares, ticks], ["0", f"{scale:,}"])


def _beside_target(run: NetworkRun, network: ValueParts, look: Look) -> Figure:
    world, (online, frozen) = run.world, run.reading
    age = counted(network.replay.added[0] - network.lessons.tally["frozen_at"][0], "step")
    note = f"The target network was copied {age} ago."
    if run.setup.values.get("target") == "off":
        note = "The target network is off: targets come from the online one."
    both = {"online": online, "target": frozen}
    if run.simulator and len(online) > 1:
        maps = [Series.of(name, q[1:].max(1)) for name, q in both.items()]
        return Figure("maps", "max Q, by each network", note, maps, columns=MAP_SIDE)
    if isinstance(world, Grid) and world.n_states <= MOST_CELLS and look.inspected is None:
        best = {name: world.table.row_max(run.by_pair(q)) for name, q in both.items()}
        maps = [Series.of(name, np.where(world.open, v, np.nan)) for name, v in best.items()]
        return Figure("maps", "max Q, by each network", note, maps, columns=world.terrain.width)
    state = state_in_focus(run, look)
    actions = world.table.action[world.table.pairs(state)[:MOST_ACTIONS]]
    row, where = (0, "now") if run.simulator else (state, f"in {world.state_name(state)}")
    bars = [Series.of(name, q[row, actions]) for name, q in both.items()]
    names = [world.action_names[action] for action in actions]
    return Figure("bars", f"Q {where}, by each network", note, bars, names)


def _loss(network: ValueParts) -> Figure:
    tally = network.lessons.tally[0]
    updates, width = int(tally["updates"]), 1 << int(tally["loss_shift"])
    stops = np.minimum(np.arange(width, updates + width, width), updates)
    means = network.lessons.losses[: len(stops)] / np.diff(stops, prepend=0)
    note = f"Mean of (y − Q)², now {number(float(tally['loss']))}." if updates else ""
    return Figure("line", "Loss", note, [Series.of("update", stops), Series.of("loss", means)])
