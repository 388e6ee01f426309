"""Worlds and runs for the tests. Only this file knows how they are put together."""

import random
import zlib
from itertools import accumulate

import numpy as np

from bellmap.agents.method import Approximator, Neural, Parallel, Planner
from bellmap.agents.registry import METHODS, find_method
from bellmap.runs.edits import Move, Place, SetValue
from bellmap.runs.setup import Setup, form_of
from bellmap.runs.starting import start_run
from bellmap.worlds.formats.toml_world import read_toml
from bellmap.worlds.graph_rows import Row, graph_of
from bellmap.worlds.loading import load_world
from bellmap.worlds.table import OutcomeTable

AGENTS = list(METHODS)
PLANNERS = [name for name in AGENTS if isinstance(METHODS[name], Planner)]
LEARNERS = [name for name in AGENTS if name not in PLANNERS]
PARALLEL = [name for name in AGENTS if isinstance(METHODS[name], Parallel)]
RACERS = [name for name in PARALLEL if METHODS[name].asynchronous]
"""Their workers race each other, so no two runs are the same."""
REPEATABLE = [name for name in AGENTS if name not in RACERS]
DRIVABLE = [name for name in LEARNERS if name not in PARALLEL]
"""They play one episode at a time, which can be played by hand."""
NETWORKS = [name for name in DRIVABLE if isinstance(METHODS[name], Neural)]
CLIMBERS = [name for name in DRIVABLE if METHODS[name].samples]
TABULAR = [name for name in LEARNERS if not isinstance(METHODS[name], Approximator | Neural)]
TABLE_LIKE = [name for name in DRIVABLE if name not in NETWORKS + CLIMBERS]
"""The tabular learners and the linear ones, which on one-hot features follow the same rules."""
CONTROLLERS = [name for name in TABLE_LIKE if METHODS[name].learns_q]
EXPLORERS = [name for name in CONTROLLERS if name in TABULAR]
"""Those that have several ways of exploring."""
SMALL_NETWORK = {
    **{"width": 8, "batch": 4, "buffer": 150, "regress": 2, "gather": 25},
    **{"warm_up": 8, "update_every": 8, "freeze_steps": 20},
}
SMALL_TEAM = {"environments": 3, "workers": 2, "n": 4, "epochs": 2, "batch": 6}
PLANNER_TABLES = [("value-iteration", "v"), ("q-iteration", "q")] + [
    (name, over) for name in ("policy-iteration", "policy-evaluation") for over in "vq"
]
END = None


def grid(rows, cells="", **settings):
    """A world from a map whose rows are separated by `/`."""
    lines = [f"{name} = {value!r}" for name, value in settings.items()]
    return read_toml("\n".join([*lines, 'map = """', *rows.split("/"), '"""', cells]), "test.toml")


def random_grid(seed, side=5, **settings):
    """Walls, ends, a cliff and cells that pay. Some of it may be out of reach."""
    rng = random.Random(seed)
    height, width = rng.randint(2, side), rng.randint(2, side)
    symbols = rng.choices([".", "#", "A", "B", "C", "3", "-2"], [9, 4, 1, 1, 1, 1, 1], k=side**2)
    symbols[rng.randrange(height * width)] = "S"
    rows = "/".join(" ".join(symbols[row * width : (row + 1) * width]) for row in range(height))
    cells = f"""
        [cells]
        A = {{ reward = {rng.choice([-3, -1, 0, 1])} }}
        B = {{ reward = {rng.choice([-1, 0, 0.5])} }}
        C = {{ reward = -5, to = "start" }}
    """
    drawn = {
        "gamma": rng.choice([0.5, 0.9, 0.99]),
        "slip": rng.choice([0, 0, 0.2, 0.5, 1]),
        "step_reward": rng.choice([-1, -0.04, 0, 0]),
        "bump_reward": rng.choice([-1, -0.5, 0]),
    }
    return grid(rows, cells, **(drawn | settings))


def graph(*rows):
    """A world from rows of state, action, next state, probability, reward and perhaps noise."""
    return graph_of("test", [Row(*row) for row in rows])


def random_graph(seed, ends=True):
    """Six states that have from one to four actions each, under names that no seed changes."""
    rng, states = random.Random(seed), "ABCDEF"
    rows = [
        Row(state, action, rng.choice([*states, *["END"] * ends]), chance, rng.randint(-4, 3))
        for state in states
        for action in rng.sample("wxyz", rng.randint(1, 4))
        for chance in rng.choice([[1], [0.5, 0.5], [0.1, 0.2, 0.7]])
    ]
    return graph_of("random", rows, state_order=states, action_order="wxyz")


def table_of(states):
    """`states[s][a]` lists outcomes as (probability, next state or END, reward). 0 is the start."""
    pairs = [pair for actions in states for pair in actions]
    outcomes = [outcome for pair in pairs for outcome in pair]

    def indices(numbers):
        return np.array(list(numbers), np.uint32)

    return OutcomeTable(
        first_pair=indices(accumulate(map(len, states), initial=0)),
        playable=np.ones(len(states), np.bool_),
        action=indices(action for actions in states for action in range(len(actions))),
        first_outcome=indices(accumulate(map(len, pairs), initial=0)),
        probability=np.array([chance for chance, _, _ in outcomes], np.float64),
        cumulative=np.concatenate([np.cumsum([float(o[0]) for o in pair]) for pair in pairs]),
        next_state=indices(state or 0 for _, state, _ in outcomes),
        ends=np.array([state is END for _, state, _ in outcomes]),
        entered=indices(state or 0 for _, state, _ in outcomes),
        moved=indices(0 for _ in outcomes),
        reward_index=indices(range(len(outcomes))),
        rewards=np.array([reward for _, _, reward in outcomes], np.float64),
        noise=np.zeros(0),
        whole_noise=False,
        starts=indices([0]),
        start_cumulative=np.ones(1),
    )


def random_table(seed, size=7):
    """One to three actions a state. Small whole rewards make ties and free loops common."""
    rng = random.Random(seed)
    count = rng.randint(1, size)
    targets = [*range(count), *[END] * rng.randint(0, 2)]
    rewards = rng.choice([[-1, 0, 0, 1], [-2, -1, 0], [-3, -2, -1, -1, 0, 1, 2], [0, 0, 0, -1]])

    def action():
        chances = rng.choice([[1], [1], [1], [0.5, 0.5], [0.1, 0.9], [1 / 3] * 3])
        return [(chance, rng.choice(targets), rng.choice(rewards)) for chance in chances]

    return table_of([[action() for _ in range(rng.randint(1, 3))] for _ in range(count)])


def outcomes_of(table):
    """The inverse of `table_of`."""

    def outcome(n):
        state = END if table.ends[n] else int(table.next_state[n])
        return float(table.probability[n]), state, float(table.rewards[table.reward_index[n]])

    return [
        [[outcome(n) for n in range(*table.first_outcome[pair : pair + 2])] for pair in pairs]
        for pairs in map(table.pairs, range(table.n_states))
    ]


def takes(agent, **settings):
    """Those of these settings that the agent has. `lambda_` stands for `lambda`."""
    own = {setting.name for setting in METHODS[agent].settings}
    return {name.rstrip("_"): value for name, value in settings.items() if name.rstrip("_") in own}


def new_run(world, agent="q-learning", **settings):
    """A run on a world, or on the catalog's world of this name. A network is a small one."""
    world = load_world(world) if isinstance(world, str) else world
    own = {setting.name for setting in form_of(find_method(agent), world, settings).settings}
    small = SMALL_NETWORK | (SMALL_TEAM if agent in PARALLEL else {})
    settings = {name: value for name, value in small.items() if name in own} | settings
    changes = [SetValue(name, value) for name, value in settings.items()]
    return start_run(Setup.of(world, find_method(agent), changes))


def scaled(agent, count):
    """So many steps, or fewer for a network, whose steps take a thousand times as long."""
    return max(count // 8, min(count, 7)) if agent in NETWORKS + PARALLEL else count


def drive(run, actions, start=None):
    """Take these actions by hand, after placing the agent if a start is named."""
    if start is not None:
        run.apply(Place(run.world.find_state(start)))
    for action in actions:
        run.apply(Move(action))


def replayed(run):
    """The run made again from its recipe alone."""
    again = start_run(run.first_setup)
    for step, edit in run.edits:
        again.advance(step - again.steps)
        again.apply(edit)
    again.advance(run.steps - again.steps)
    return again


def position(run):
    return int(run.now["state"])


def entries(run):
    """The agent's table: Q by pair, or V by state."""
    return run.learned().values


def entry(run, state, action):
    """Q of this state and action or, for an agent without Q, V of the state."""
    index = run.world.find_state(state)
    if run.setup.learns_q:
        index = run.world.legal_pairs(index)[action]
    return entries(run)[index]


def visits(run):
    return run.history.visits


def result(run):
    """All that a run has come to, down to what its method keeps, for comparing exactly."""
    return {
        "counts": (run.steps, run.episodes),
        "entries": entries(run).tolist(),
        "settings": run.setup.values,
        "state": _digest(_kept(run)),
    }


def untimed(run):
    """Without the seconds that a parallel run notes, which are never the same twice."""
    if run.setup.method.name in PARALLEL:
        run.clock.seconds[:] = run.clock.finishes["seconds"] = 0
    return run


def _kept(run):
    if run.setup.method.name in NETWORKS + CLIMBERS + PARALLEL:
        arrays = untimed(run).copied_arrays()  # their buffers have leftovers past the end
        return tuple(arrays.values())
    return run.plan if isinstance(run.setup.method, Planner) else run.agent


def _digest(part):
    if isinstance(part, tuple):
        return [_digest(each) for each in part]
    if isinstance(part, np.ndarray) and part.dtype.names:  # the padding between fields is junk
        return {name: _digest(part[:2_000][name]) for name in part.dtype.names}
    return zlib.crc32(np.ascontiguousarray(part))
