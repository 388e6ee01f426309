"""Worlds and runs for the tests. Only this file knows how they are put together."""

import random
from itertools import accumulate

import numpy as np

from bellmap.agents.registry import METHODS, find_method
from bellmap.runs.edits import Move, Paint, Place, SetValue
from bellmap.runs.setup import Setup
from bellmap.runs.starting import start_run
from bellmap.worlds.errors import InputError
from bellmap.worlds.formats.toml_world import read_toml
from bellmap.worlds.loading import load_world
from bellmap.worlds.table import OutcomeTable

AGENTS = list(METHODS)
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


def new_run(world, agent="q-learning", **settings):
    """A run on a world, or on the catalog's world of this name."""
    world = load_world(world) if isinstance(world, str) else world
    changes = [SetValue(name, value) for name, value in settings.items()]
    return start_run(Setup.of(world, find_method(agent), changes))


def drive(run, actions, start=None):
    """Take these actions by hand, after placing the agent if a start is named."""
    if start is not None:
        run.apply(Place(run.world.find_state(start)))
    for action in actions:
        run.apply(Move(action))


def edit_at_random(run, rng):
    """Try one edit of any kind. Returns whether the run accepted it."""
    state = rng.randrange(run.world.table.n_states)
    edits = [
        SetValue(rng.choice(["alpha", "gamma", "epsilon", "slip"]), rng.random()),
        SetValue(rng.choice(["step_reward", "bump_reward"]), rng.uniform(-2, 1)),
        SetValue(f"reward.{run.world.state_name(state)}", rng.uniform(-5, 5)),
        SetValue("max_steps", rng.randint(1, 40)),
        Paint((state,), rng.choice(["wall", "goal", "pit", "start", "floor"])),
        Paint((position(run),), rng.choice(["wall", "goal"])),
        Place(state),
        Move(rng.choice("NESW")),
    ]
    try:
        run.apply(rng.choice(edits))
    except InputError:
        return False
    return True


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
    if run.setup.method.learns_q:
        index = run.world.table.pairs(index)[run.world.action_names.index(action)]
    return entries(run)[index]


def visits(run):
    return run.history.visits


def result(run):
    """All that a run has come to, for comparing with another exactly."""
    return {
        "counts": (run.steps, run.episodes, position(run)),
        "entries": entries(run).tolist(),
        "visits": visits(run).tolist(),
        "returns": run.returns().tolist(),
        "settings": run.setup.values,
    }
