"""Seeded edits of every kind, for any run."""

from builders import random_graph

from bellmap.agents.method import Neural
from bellmap.runs.edits import Move, Paint, Place, Replace, SetValue
from bellmap.worlds.errors import InputError
from bellmap.worlds.grid import Grid

BRUSHES = "wall", "goal", "pit", "start", "floor"


def random_edit(run, rng):
    """An edit that may well be refused."""
    world, state = run.world, rng.randrange(run.world.n_states)
    here = int(run.now["state" if "state" in run.now.dtype.names else "entry"]) % world.n_states
    edits = [
        *(_setting(run, rng, state) for _ in range(3)),
        SetValue("gamma", rng.choice([0, 1, rng.random(), rng.random()])),
        SetValue("max_steps", rng.choice([None, rng.randint(1, 40)])),
        SetValue(f"reward.{world.state_name(state)}", rng.uniform(-5, 5)),
        Place(state),
        Move(rng.choice(list(world.legal_pairs(here)))),
    ]
    if isinstance(world, Grid):
        target = rng.choice([None, "start", world.state_name(rng.randrange(world.n_states))])
        edits += [
            SetValue("slip", rng.choice([0, 1, rng.random()])),
            SetValue(rng.choice(["step_reward", "bump_reward"]), rng.uniform(-2, 1)),
            SetValue(f"wind.{rng.randrange(world.terrain.width)}", rng.randint(-3, 3)),
            SetValue(f"teleport.{world.state_name(state)}", target),
            Paint((state,), rng.choice(BRUSHES)),
            Paint((rng.choice([state, world.n_states - 1]),), rng.choice(BRUSHES)),
            Paint((here,), rng.choice(["wall", "goal"])),
            Replace(run.first_setup.world),
        ]
    else:
        edits += [Replace(random_graph(rng.random(), ends=rng.random() < 0.7)) for _ in range(2)]
    return rng.choice(edits)


def edit_at_random(run, rng):
    """Try one edit of any kind. Returns whether the run accepted it."""
    try:
        run.apply(random_edit(run, rng))
    except InputError:
        return False
    return True


def _setting(run, rng, state):
    # Accumulating traces can diverge, which stops a run, and has a test of its own.
    setting = rng.choice([each for each in run.setup.method.settings if each.name != "trace"])
    if setting.name == "policy.STATE":
        legal = list(run.world.legal_pairs(state))
        chosen = rng.sample(legal, rng.randint(0, len(legal)))
        return SetValue(f"policy.{run.world.state_name(state)}", "+".join(chosen))
    if setting.choices:
        return SetValue(setting.name, rng.choice(setting.choices))
    if setting.name in ("regress", "update_every"):  # hundreds of gradient steps would be slow
        return SetValue(setting.name, rng.choice([1, 3, 8]))
    if setting.name == "workers":  # each is a process, which takes seconds to start
        return SetValue(setting.name, rng.choice([1, 2]))
    if setting.name == "alpha" and isinstance(run.setup.method, Neural):  # more can diverge
        return SetValue(setting.name, rng.choice([0, rng.random() / 100]))
    if setting.whole:
        return SetValue(setting.name, rng.choice([setting.low, 3, min(setting.high, 100)]))
    return SetValue(setting.name, rng.choice([setting.low, rng.random()]))
