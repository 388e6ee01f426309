"""Where a small graph's states, actions and ends go, so that it lies wide and reads clearly."""

from collections import Counter, defaultdict
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...worlds.table import Floats

ASPECT = 2.4
# Lengths are in units of one link between states.
BETWEEN_ACTIONS = 0.3
CLEAR_OF_LINES = 0.14
LOOP_REACH = 0.5

Point = tuple[float, float]


class Choice(NamedTuple):
    """An action of a node that has several, or the whole of a node that has one."""

    node: int
    targets: tuple[int, ...]
    """The other nodes to which it leads, likeliest first."""


@lru_cache(maxsize=64)
def lay_out(nodes: int, choices: tuple[Choice, ...], start: int) -> tuple[Point, ...]:
    """A place from 0 to 1 for each node, then for each choice. A lone choice sits on its node."""
    bundles: dict[tuple[int, int], list[int]] = defaultdict(list)
    for n, (node, targets) in enumerate(choices):
        if targets:
            bundles[min(node, targets[0]), max(node, targets[0])].append(n)
    lengths = {(node, to): 1.0 for node, targets in choices for to in targets}
    offered = Counter(choice.node for choice in choices)
    neighbours = Counter(node for node, _ in lengths.keys() | {(b, a) for a, b in lengths})
    is_chain = len(bundles) == nodes - 1 and max(neighbours.values(), default=0) <= 2
    for (a, b), bundle in bundles.items():  # the more actions on a link, the longer it is
        to_an_end = not {a, b} <= {choice.node for choice in choices}
        lengths[a, b] = lengths[b, a] = min((0.66 if to_an_end else 0.8) + 0.2 * len(bundle), 1.5)
        if len(bundle) == 1 and offered[choices[bundle[0]].node] > 1 and is_chain:
            lengths[a, b] = lengths[b, a] = 1.5  # the action and its reward stand in the line
    places = _turn_wide(_spread(nodes, lengths), start)
    places = _place_actions(places, choices, bundles)

    low, high = places.min(axis=0), places.max(axis=0)
    width, height = np.maximum(high - low, 1e-3)
    # A long chain is not stretched into a zigzag.
    places = 0.5 + (places - (low + high) / 2) / [width, max(height, width / (1.4 * ASPECT))]
    return tuple((x, y) for x, y in places.round(3).tolist())


def _spread(nodes: int, lengths: dict[tuple[int, int], float]) -> Floats:
    """Kamada and Kawai's layout, begun from classical scaling so that chains stay straight."""
    if nodes < 3:
        return np.array([[0.0, 0.0], [max(lengths.values(), default=1.0), 0.0]])[:nodes]
    import networkx  # slow to import, and grids never need it

    graph = networkx.empty_graph(nodes)
    graph.add_weighted_edges_from((a, b, length) for (a, b), length in lengths.items())
    apart = np.asarray(networkx.floyd_warshall_numpy(graph))
    apart[np.isinf(apart)] = max(1.0, apart[np.isfinite(apart)].max())
    centring = np.eye(nodes) - 1 / nodes
    sizes, axes = np.linalg.eigh(-centring @ apart**2 @ centring / 2)
    begun = axes[:, -2:] * np.sqrt(np.maximum(sizes[-2:], 0))
    turns = 2.4 * np.arange(nodes)  # a nudge parts the nodes that symmetry puts on one spot
    begun += 1e-3 * np.column_stack([np.cos(turns), np.sin(turns)])
    distances = {n: dict(enumerate(row)) for n, row in enumerate(apart)}
    found = networkx.kamada_kawai_layout(graph, distances, dict(enumerate(begun)))
    places = np.array([found[n] for n in range(nodes)])
    return places * apart.sum() / np.linalg.norm(places[:, None] - places, axis=2).sum()


def _turn_wide(places: Floats, start: int) -> Floats:
    """Turned to be as flat as it can, with the start and the first nodes toward the top left."""
    turned = (places @ [1, 1j]) * np.exp(1j * np.radians(np.arange(0, 180, 0.5)))[:, None]
    flattest = turned[np.ptp(turned.imag, axis=1).round(3).argmin()]
    places = np.column_stack([flattest.real, flattest.imag])
    places -= places.mean(axis=0)
    for axis in places.T:
        lean = next((x for x in (axis[start], *axis) if abs(x) > 0.05), 0)
        axis *= -1 if lean > 0 else 1
    width, height = np.ptp(places, axis=0)
    if height < 0.1:
        return places * [1, 0]
    return places * [np.clip(ASPECT * height / width, 1, 1.8), 1]


def _place_actions(
    nodes: Floats, choices: tuple[Choice, ...], bundles: dict[tuple[int, int], list[int]]
) -> Floats:
    """Each action goes on the way to its likeliest target, or as near there as is clear."""
    owners = np.array([choice.node for choice in choices])
    wanted = nodes[owners]
    drawn = np.flatnonzero(np.bincount(owners)[owners] > 1).tolist()
    for (a, b), bundle in bundles.items():
        along = nodes[b] - nodes[a]
        aside = np.array([-along[1], along[0]]) / (np.linalg.norm(along) + 1e-9)
        aside *= np.array([1.5, 1]) * (-1 if aside[1] < 0 else 1)  # actions are wider than tall
        for rank, n in enumerate(bundle):
            if n in drawn:
                offset = (rank - (len(bundle) - 1) / 2) * BETWEEN_ACTIONS
                wanted[n] = nodes[a] + along / 2 + offset * aside
    for n in drawn:
        if not choices[n].targets:
            # Width is scarcer than height, so a loop leans up or down.
            outward = (wanted[n] - nodes.mean(axis=0)) * [0.5, 1]
            outward[1] += 0.35 if outward[1] > 0.05 else -0.35
            wanted[n] += LOOP_REACH * outward / np.linalg.norm(outward)

    places, first = np.concatenate([nodes, wanted]), len(nodes)
    shown = [*range(first), *(first + n for n in drawn)]
    lines = np.array(
        [(first + n, to) for n, (node, targets) in enumerate(choices) for to in (node, *targets)]
    )
    steps = np.linspace(-0.8, 0.8, 17)
    shifts = np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 2)
    for n in 2 * sorted(drawn, key=lambda n: bool(choices[n].targets)):  # loops give way first
        spots, others = wanted[n] + shifts, [other for other in shown if other != first + n]
        reach = np.where(np.array(others) < first, 1.4, 1) * BETWEEN_ACTIONS
        apart = np.linalg.norm(spots[:, None] - places[others], axis=2)
        cost = (shifts**2).sum(axis=1) + 6 * _crowding(apart, reach)
        starts, stops = places[lines[lines[:, 0] != first + n].T]
        cost += 0.6 * _crowding(_off_line(spots[:, None], starts, stops), CLEAR_OF_LINES)
        for to in (choices[n].node, *choices[n].targets):
            passed = places[[other for other in others if other != to]]
            cost += 0.6 * _crowding(_off_line(passed, spots[:, None], nodes[to]), CLEAR_OF_LINES)
        if not choices[n].targets:  # a loop may swing round its state, but stays close
            cost += 4 * (np.linalg.norm(spots - nodes[owners[n]], axis=1) - LOOP_REACH) ** 2
        places[first + n] = spots[cost.round(6).argmin()]
    return places


def _crowding(distances: Floats, reach: Floats | float) -> Floats:
    return np.maximum(0, 1 - distances / reach).sum(axis=1)


def _off_line(points: Floats, starts: Floats, stops: Floats) -> Floats:
    """The distances from points to segments, broadcast over all but the last axis."""
    along, out = stops - starts, points - starts
    share = np.clip((out * along).sum(axis=-1) / ((along**2).sum(axis=-1) + 1e-12), 0, 1)
    return np.linalg.norm(out - share[..., None] * along, axis=-1)
