"""Makes a world of a Gymnasium environment that has no table, and reads one back from TOML."""

from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from ..atari import GAME_SETTINGS, atari_world
from ..errors import InputError, unknown
from ..simulated import BINS, END_BONUS, STEP_BONUS, STEP_LIMIT, Axis, Sensors, Simulated
from ..simulator import is_picture, make_environment
from .toml_keys import COMMON_KEYS, Keys, read_common

MOST_ACTIONS = 64
MOST_MEASUREMENTS = 250_000
USUAL_LIMIT = 10_000
"""For an environment that has no step limit of its own."""

KNOWN: dict[str, dict[str, Any]] = {
    "CartPole": {
        "teaches": "Push the cart left or right to keep the pole up. Every step pays 1.",
        "actions": ("left", "right"),
        "axes": (
            Axis("position", -2.4, 2.4),
            Axis("velocity", -3, 3),
            Axis("pole angle", -0.21, 0.21),
            Axis("pole spin", -2.5, 2.5),
        ),
        "mapped": (2, 3),
        "bins": 6,
    },
    "MountainCar": {
        "teaches": "Too weak to climb to the flag, the car has to swing. Every step costs 1.",
        "actions": ("left", "coast", "right"),
        "axes": (Axis("position", -1.2, 0.6), Axis("velocity", -0.07, 0.07)),
        "mapped": (0, 1),
        "bins": 20,
    },
}
"""What Gymnasium does not say: the names, and the ranges that are really visited."""


@cache
def simulated_world(id: str) -> Simulated:
    import gymnasium
    from gymnasium.spaces import Discrete

    if id not in gymnasium.registry:  # `gymnasium.make("module:Env")` would import any module
        raise unknown("Gymnasium id", id, list(gymnasium.registry))
    spec = gymnasium.registry[id]
    with make_environment(id) as env:
        choices, space = env.action_space, env.observation_space
    if not isinstance(choices, Discrete) or choices.n > MOST_ACTIONS:
        wanted = f"one of at most {MOST_ACTIONS} discrete actions"
        raise InputError(
            f"{id} takes {_named(choices)} actions, and bellmap's agents pick {wanted}"
        )
    known = {} if spec.namespace else KNOWN.get(spec.name, {})
    world = Simulated(
        name=id,
        source=f"Gymnasium, {id}",
        gamma=0.99,
        id=id,
        actions=tuple(str(choices.start + n) for n in range(choices.n)),
        sensors=_sensors(id, space, known.get("axes", ())),
        own_limit=min(spec.max_episode_steps or USUAL_LIMIT, int(STEP_LIMIT.high)),
    )
    return replace(world, **known)


def read_simulated(keys: Keys) -> Simulated:
    kind = "atari" if "atari" in keys else "gym"
    own = (*(GAME_SETTINGS if kind == "atari" else (BINS, STEP_BONUS, END_BONUS)), STEP_LIMIT)
    keys.allow((kind, *COMMON_KEYS, *(setting.name for setting in own)))
    id = keys.text(kind)
    with keys.blaming(kind):
        world = atari_world(id) if kind == "atari" else simulated_world(id)
    common = read_common(keys)
    world = replace(world, **{n: v for n, v in common.items() if n in keys or n == "suggested"})
    for setting in own:
        if setting.name in keys:
            with keys.blaming(setting.name):
                world = world.with_value(setting.name, keys.table[setting.name])
    return world


def _sensors(id: str, space: Any, axes: tuple[Axis, ...]) -> Sensors:  # noqa: ANN401
    from gymnasium.spaces import flatdim, flatten_space

    if not space.is_np_flattenable or flatdim(space) > MOST_MEASUREMENTS:
        wanted = f"a picture or a fixed list of at most {MOST_MEASUREMENTS:,} numbers"
        raise InputError(f"{id} gives {_named(space)} observations, and a network needs {wanted}")
    if is_picture(space):
        rows, columns, channels = space.shape
        example = np.zeros((channels, rows, columns), np.uint8)
        return Sensors(example, np.zeros(1, np.float32), np.full(1, 255, np.float32))
    box: Any = flatten_space(space)
    low, high = np.array([axis[1:] for axis in axes]).T if axes else (box.low, box.high)
    # Some environments give the largest float for a bound that they do not know.
    bounded = (np.abs(low) < 1e6) & (np.abs(high) < 1e6) & (low < high)
    low, high = np.where(bounded, low, -1.0), np.where(bounded, high, 1.0)
    middle, reach = (np.asarray(each / 2, np.float32) for each in (high + low, high - low))
    return Sensors(np.zeros(len(low), np.float32), middle, reach)


def _named(space: object) -> str:
    name = type(space).__name__
    return "continuous (Box)" if name == "Box" else name
