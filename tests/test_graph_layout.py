"""The places of a graph's nodes."""

import itertools
import math

import numpy as np
import pytest

from bellmap.runs.views.graph_layout import Choice, lay_out


@pytest.mark.parametrize("seed", range(40))
def test_any_graph_lies_in_the_box_with_its_states_apart(seed):
    random = np.random.default_rng(seed)
    nodes = 1 + seed % 12
    choices = tuple(
        Choice(node, tuple({*random.integers(nodes, size=random.integers(3)).tolist()} - {node}))
        for node in range(nodes)
        for _ in range(random.integers(1, 4))
    )
    places = lay_out(nodes, choices, 0)
    assert all(0 <= side <= 1 for place in places for side in place)
    assert all(math.dist(*two) > 0.02 for two in itertools.combinations(places[:nodes], 2))
    assert places == lay_out.__wrapped__(nodes, choices, 0)


def test_a_chain_lies_flat_and_in_order():
    places = lay_out(6, tuple(Choice(node, (node + 1,)) for node in range(5)), 0)[:6]
    assert {y for _, y in places} == {0.5}
    assert list(places) == sorted(places)
