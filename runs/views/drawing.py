"""A small graph as a figure: where its states, actions and ends go, each from 0 to 1."""

from dataclasses import dataclass

import numpy as np

from ...worlds.graph import END, Graph, Picture

MOST_ARMS = 40
MOST_NODES = 12
MOST_EDGES = 48

Point = tuple[float, float]


@dataclass(frozen=True)
class ActionNode:
    pair: int
    state: int
    slot: int
    """Its place among its state's actions."""
    name: str
    at: Point


@dataclass(frozen=True)
class Edge:
    pair: int
    to: int | None
    """None ends the episode."""
    probability: float
    reward: float
    noise: float


@dataclass(frozen=True)
class Drawing:
    states: tuple[Point, ...]
    actions: tuple[ActionNode, ...]
    edges: tuple[Edge, ...]
    """A move's `moved` is an index into these."""


def picture_of(world: Graph) -> Picture:
    """The picture that the world asks for, if it fits; otherwise the one that fits best."""
    edges, table = len(world.rewards), world.table
    if world.picture == "chart" or edges > (4 if world.picture else 1) * MOST_EDGES:
        return "chart"
    one_choice = world.playable.sum() == 1 and table.ends.all()
    if world.picture != "graph" and one_choice and table.n_pairs <= MOST_ARMS:
        return "arms"
    return "graph" if world.n_states <= (4 if world.picture else 1) * MOST_NODES else "chart"


def draw_graph(world: Graph, picture: Picture) -> Drawing:
    table, rows = world.table, world.transitions
    turns = 2 * np.pi * np.arange(world.n_states) / world.n_states
    states = tuple(zip(0.5 - np.cos(turns) / 2, 0.5 - np.sin(turns) / 2, strict=True))
    actions = tuple(
        ActionNode(pair, state, slot, name, states[state])
        for state in np.flatnonzero(world.playable).tolist()
        for slot, (name, pair) in enumerate(world.legal_pairs(state).items())
    )
    pairs = np.repeat(np.arange(table.n_pairs), np.diff(table.first_outcome))
    pairs = pairs[table.reward_index < len(world.rewards)].tolist()
    columns = rows.next_state, rows.probability, world.rewards, rows.noise
    edges = tuple(
        Edge(pair, None if to == END else to, *numbers)
        for pair, to, *numbers in zip(pairs, *(c.tolist() for c in columns), strict=True)
    )
    return Drawing(states, actions, edges)
