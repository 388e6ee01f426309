"""What a world looks like, apart from anything that has been learned in it."""

import math
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Literal
from weakref import WeakKeyDictionary

import numpy as np

from ...worlds.atari import Atari
from ...worlds.graph import Graph
from ...worlds.grid import Grid
from ...worlds.terrain import NOWHERE
from ...worlds.world import World
from .drawing import Drawing, draw_graph, picture_of

MOST_WORDS = 1_000
"""Past this many, names and markings are too small to read, and are not sent."""


class Kind(IntEnum):
    """How a cell is drawn. `static/protocol.js` has the same list."""

    FLOOR = 0
    START = 1
    BONUS = 2
    PENALTY = 3
    EXIT = 4
    PORTAL = 5
    WALL = 6
    GOAL = 7
    PIT = 8
    JUMP = 9


@dataclass(frozen=True)
class Marking:
    state: int
    label: str
    reward: float | None
    sends_to: int | None
    """Where a teleport leads, unless that is the start."""


@dataclass(frozen=True)
class Scenery:
    name: str
    teaches: str
    picture: Literal["grid", "graph", "arms", "chart", "screen", "game"]
    states: int
    actions: tuple[str, ...]
    continuing: bool
    one_return: bool
    """Whether every episode that ends earns the same, so that only its length tells anything."""
    simulated: bool = False
    """Whether it has no model, and so no exact answer."""
    first: int = 0
    stop: int = 0
    """Arrays by state, and `names`, cover the states from `first` up to this one."""
    names: tuple[str, ...] = ()
    # A grid's.
    height: int = 0
    width: int = 0
    moves: int = 0
    wind: tuple[int, ...] = ()
    markings: tuple[Marking, ...] = ()
    # A graph's, or a bandit's.
    drawing: Drawing | None = None


_described = WeakKeyDictionary[World, tuple[Scenery, np.ndarray]]()
_latest = WeakKeyDictionary[World, tuple[object, tuple[Scenery, np.ndarray]]]()


def scenery_of(
    world: World, span: tuple[int, int] | None, blind: bool
) -> tuple[Scenery, np.ndarray]:
    """The world, or the part of it that is in sight, and the kind of each of those states."""
    if _latest.get(world, [None])[0] != (span, blind):
        _latest[world] = (span, blind), _in_sight(world, span, blind)
    return _latest[world][1]


def _in_sight(
    world: World, span: tuple[int, int] | None, blind: bool
) -> tuple[Scenery, np.ndarray]:
    if world not in _described:
        _described[world] = _describe(world)
    scenery, kinds = _described[world]
    if scenery.picture in ("screen", "game"):
        return scenery, kinds
    first, stop = span or (0, world.n_states)
    first = min(first, world.n_states - 1)
    stop = min(max(stop, first + 1), world.n_states)
    if isinstance(world, Grid):
        first, stop = first - first % scenery.width, stop + -stop % scenery.width
        marked = np.flatnonzero(kinds[first:stop]) + first
        marked = (
            marked[kinds[marked] != Kind.WALL] if stop - first < 40 * MOST_WORDS else marked[:0]
        )
        markings = tuple(_marking(world, state) for state in marked[:MOST_WORDS].tolist())
        names = world.names[first:stop] if stop - first <= MOST_WORDS else ()
        scenery = replace(scenery, markings=markings)
    else:
        if scenery.picture == "chart":
            stop = min(stop, first + MOST_WORDS)
        else:
            first, stop = 0, world.n_states
        names = tuple(map(world.state_name, range(first, stop)))
    if blind and scenery.drawing:
        scenery = replace(scenery, drawing=scenery.drawing.without_model())
    return replace(scenery, first=first, stop=stop, names=names), kinds[first:stop]


def own_reward(world: Grid, state: int) -> float | None:
    reward = float(world.cell_rewards[state])
    return None if math.isnan(reward) else reward


def _describe(world: World) -> tuple[Scenery, np.ndarray]:
    actions = world.action_names if len(world.action_names) <= MOST_WORDS else ()
    scenery = Scenery(
        world.name,
        world.teaches,
        "grid",
        world.n_states,
        actions,
        world.continuing,
        _one_return(world),
    )
    if isinstance(world, Grid):
        t = world.terrain
        sized = replace(scenery, height=t.height, width=t.width, moves=t.moves, wind=t.wind)
        return sized, _cell_kinds(world)
    if not isinstance(world, Graph) or (world.declared.pixels and not world.picture):
        simulated = not isinstance(world, Graph)
        picture = "game" if isinstance(world, Atari) else "screen"
        return replace(scenery, picture=picture, simulated=simulated), np.zeros(0, np.uint8)
    picture = picture_of(world)
    kinds = np.where(world.playable, np.where(world.start > 0, Kind.START, Kind.FLOOR), Kind.GOAL)
    drawing = None if picture == "chart" else draw_graph(world, picture)
    return replace(scenery, picture=picture, drawing=drawing), kinds.astype(np.uint8)


def _one_return(world: World) -> bool:
    if not isinstance(world, Grid) or world.values["step_reward"] or world.values["bump_reward"]:
        return False
    paid, ends = np.nan_to_num(world.cell_rewards), world.terrain.end
    return not paid[~ends].any() and len(np.unique(paid[ends])) == 1


def _cell_kinds(world: Grid) -> np.ndarray:
    terrain, reward, step = world.terrain, world.cell_rewards, world.step_reward
    kinds = np.zeros(len(reward), np.uint8)
    kinds[(reward >= step) | (world.labels != "")] = Kind.BONUS
    kinds[reward < step] = Kind.PENALTY
    kinds[terrain.start] = Kind.START
    kinds[terrain.end] = Kind.GOAL
    kinds[terrain.end & (reward <= min(step, 0))] = Kind.PIT
    kinds[terrain.sends_to != NOWHERE] = Kind.PORTAL if terrain.on_leaving else Kind.JUMP
    kinds[terrain.end & terrain.on_leaving] = Kind.EXIT
    kinds[terrain.wall] = Kind.WALL
    return kinds


def _marking(world: Grid, state: int) -> Marking:
    to = int(world.terrain.sends_to[state])
    return Marking(state, world.labels[state], own_reward(world, state), to if to >= 0 else None)
