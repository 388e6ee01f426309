"""Seeded worlds as the editor leaves them."""

from contextlib import suppress
from random import Random

from bellmap.worlds.catalog import catalog_world
from bellmap.worlds.errors import InputError

GRIDS = ("cat", "cliff", "teleport", "windy-king", "russell-norvig", "blocking-maze")


def edited_grid(seed, edits=25):
    random = Random(seed)
    world = catalog_world(GRIDS[seed % len(GRIDS)])
    for _ in range(edits):
        with suppress(InputError):  # such as a wall over the only start
            world = _edit(world, random)
    return world


def _edit(world, random):
    def cell():
        return world.state_name(random.randrange(world.n_states))

    kind = random.random()
    if kind < 0.04:
        return world.resized(random.randint(1, 8), random.randint(1, 8))
    if kind < 0.35:
        states = [world.find_state(cell()) for _ in range(random.randint(1, 2))]
        return world.painted(states, random.choice(["wall", "goal", "pit", "start", "floor"]))
    reward = random.choice([0, 1, -2.5, 1e-7, 1e9, random.gauss(0, 5)])
    settings = {
        f"reward.{cell()}": reward,
        f"reward.{world.state_name(int(world.table.starts[0]))}": reward,
        f"teleport.{cell()}": random.choice([cell(), cell(), "start"]),
        f"wind.{random.randrange(world.terrain.width)}": random.randint(-3, 3),
        random.choice(["step_reward", "bump_reward"]): reward,
        "slip": random.choice([0, 0.2, 2 / 3, 1]),
        "moves": random.choice([4, 8]),
        "paid_on": random.choice(["entering", "leaving"]),
        "max_steps": random.choice([None, 50]),
    }
    return world.with_value(*random.choice(list(settings.items())))
