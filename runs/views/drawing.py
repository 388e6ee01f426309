"""A small graph as a figure: where its states, actions and ends go, each from 0 to 1."""

from dataclasses import dataclass, replace

import numpy as np

from ...worlds.graph import END, Graph, Picture
from .graph_layout import Choice, Point, lay_out

MOST_ARMS = 40
MOST_NODES = 12
MOST_EDGES = 48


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
    end: Point | None
    """Where that end is drawn. Each state's actions share one."""


@dataclass(frozen=True)
class Drawing:
    states: tuple[Point, ...]
    actions: tuple[ActionNode, ...]
    edges: tuple[Edge, ...]
    """A move's `moved` is an index into these."""
    circuit: bool = False
    """Whether each action's edges are drawn once for all states. The page then places the nodes."""

    def without_model(self) -> Drawing:
        """Without the edges, and without the places, which follow from them."""
        actions = tuple(replace(action, at=(0.5, 0.5)) for action in self.actions)
        return Drawing(((0.5, 0.5),) * len(self.states), actions, ())


def picture_of(world: Graph) -> Picture:
    """The picture that the world asks for, if it fits; otherwise the one that fits best."""
    edges, table = len(world.rewards), world.table
    if world.picture != "chart" and _is_circuit(world):
        return "graph"
    if world.picture == "chart" or edges > (4 if world.picture else 1) * MOST_EDGES:
        return "chart"
    one_choice = world.playable.sum() == 1 and table.ends.all()
    if world.picture != "graph" and one_choice and table.n_pairs <= MOST_ARMS:
        return "arms"
    return "graph" if world.n_states <= (4 if world.picture else 1) * MOST_NODES else "chart"


def _is_circuit(world: Graph) -> bool:
    """Too many edges to draw, but only because two actions each do the same from every state."""
    rows, states, edges = world.transitions, world.n_states, len(world.rewards)
    if not (
        1 < states <= MOST_NODES and MOST_EDGES < edges <= 2 * states**2 and edges % states == 0
    ):
        return False
    if world.table.n_pairs != 2 * states or not world.playable.all() or world.table.ends.any():
        return False
    columns = rows.action, rows.next_state, rows.probability, world.rewards, rows.noise
    by_state = np.column_stack(columns).reshape(states, -1)
    return len(np.unique(rows.action)) == 2 and bool((by_state == by_state[0]).all())


def draw_graph(world: Graph, picture: Picture) -> Drawing:
    rows, n_states = world.transitions, world.n_states
    legal = [
        (pair, state, slot, name)
        for state in np.flatnonzero(world.playable).tolist()
        for slot, (name, pair) in enumerate(world.legal_pairs(state).items())
    ]
    ends = rows.next_state == END
    ending = np.unique(rows.state[ends])
    targets = np.where(ends, n_states + ending.searchsorted(rows.state), rows.next_state)
    outcomes = np.split(np.arange(len(targets)), rows.pair_starts()[1:])

    nodes = n_states + len(ending)
    places = ((0.5, 0.5),) * (nodes + len(legal))
    circuit = _is_circuit(world)
    if picture == "graph" and not circuit:
        choices = tuple(
            _choice(state, targets[own], rows.probability[own])
            for (_, state, _, _), own in zip(legal, outcomes, strict=True)
        )
        places = lay_out(nodes, choices, int(world.start.argmax()))

    actions = tuple(ActionNode(*each, at) for each, at in zip(legal, places[nodes:], strict=True))
    edges = tuple(
        Edge(
            pair=action.pair,
            to=None if ends[row] else int(targets[row]),
            probability=float(rows.probability[row]),
            reward=float(world.rewards[row]),
            noise=float(rows.noise[row]),
            end=places[targets[row]] if ends[row] else None,
        )
        for action, own in zip(actions, outcomes, strict=True)
        for row in own
    )
    return Drawing(places[:n_states], actions, edges, circuit)


def _choice(state: int, targets: np.ndarray, chances: np.ndarray) -> Choice:
    likeliest_first = targets[np.argsort(-chances, kind="stable")].tolist()
    return Choice(state, tuple(dict.fromkeys(to for to in likeliest_first if to != state)))
