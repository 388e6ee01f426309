"""A hidden result, and a hidden model, are in no part of a frame."""

from dataclasses import replace

import numpy as np
import pytest
from builders import CONTROLLERS, DRIVABLE, NETWORKS, PLANNERS, TABLE_LIKE, graph, grid, takes
from pytest import approx
from sessions import Screen

from bellmap.runs.views.working import number

LAYERS = "values", "q", "visits", "error"


def numbers_in(value):
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        return [number for each in value for number in numbers_in(each)]
    if isinstance(value, np.ndarray):
        return value.tolist()
    return [value] if isinstance(value, float) else []


def check_absent(result, frame):
    assert approx(result) not in numbers_in([frame.view, frame.arrays])
    assert number(result) not in str(frame.view)


@pytest.mark.parametrize("agent", TABLE_LIKE)
@pytest.mark.parametrize("layer", LAYERS)
@pytest.mark.parametrize(
    ("world", "state", "action"), [("cat", 3, "S"), (graph(("A", "x", "END", 1, 10)), 0, "x")]
)
def test_a_learners_hidden_result(world, state, action, agent, layer):
    def frames(alpha):
        """One update, to an end that pays 10: first hidden, then revealed."""
        screen = Screen(world, agent, alpha=alpha)
        screen.do("place", state=state)
        screen.solve()
        screen.do("look", layer=layer, panel="table", inspected=state, hide_results=True)
        screen.do("move", action=action)
        hidden = screen.frame()
        screen.do("reveal")
        return hidden, screen.frame()

    # At α 0 nothing is learned, so anything else that differs gives the result away.
    (hidden, revealed), (blank, _) = frames(0.37), frames(0)
    assert revealed.view["working"]["updates"][0]["terms"]["result"] == approx(3.7)
    assert hidden.view["working"]["updates"][0]["terms"]["result"] is None
    check_absent(3.7, hidden)
    np.testing.assert_equal(hidden.arrays, blank.arrays)
    for part in "inspection", "scale", "sheet":
        assert hidden.view[part] == blank.view[part]


@pytest.mark.parametrize("agent", ["sarsa", "sarsa-lambda"])
def test_the_second_of_two_updates_does_not_give_the_first_away(agent):
    def hidden(alpha):
        world = grid("S .", bump_reward=-7, max_steps=2)
        screen = Screen(world, agent, alpha=alpha, epsilon=0)
        screen.do("look", hide_results=True)
        screen.do("move", action="N")
        screen.do("move", action="N")
        working = screen.frame().view["working"]
        assert len(working["updates"]) == 2
        return working["aside"], [update["terms"] | {"alpha": 0} for update in working["updates"]]

    assert hidden(0.37) == hidden(0.5)


@pytest.mark.parametrize("agent", PLANNERS)
@pytest.mark.parametrize("panel", ["backup", "table"])
def test_a_planners_hidden_result(agent, panel):
    world = graph(("A", "x", "END", 0.3, 11), ("A", "x", "END", 0.7, 2))
    screen = Screen(world, agent, tolerance=100)
    screen.do("look", hide_results=True, panel=panel, inspected=0)
    screen.do("step")
    hidden = screen.frame()
    # With no exact answer yet, all that is left to find is what the backup itself came to.
    for reading in hidden.view["inspection"]["readings"]:
        del reading["reward"]
    check_absent(4.7, hidden)
    assert not hidden.view["settled"]
    screen.do("reveal")
    assert screen.frame().view["working"]["updates"][0]["terms"]["result"] == approx(4.7)


@pytest.mark.parametrize("over", "vq")
def test_a_hidden_improvement_names_no_action_and_moves_no_arrow(over):
    screen = Screen("two-by-two", "policy-iteration", over=over)
    screen.do("phase")
    before = screen.frame(hide_results=True)
    screen.do("step")
    hidden = screen.frame()
    assert hidden.arrays["arrows"].tolist() == before.arrays["arrows"].tolist()
    assert {(b["value"], b["best"]) for b in hidden.view["backup"]["branches"]} == {(None, False)}
    screen.do("reveal")
    assert screen.frame().arrays["arrows"][:4].tolist() == [0, 0, 255, 0]


def test_an_edit_that_renumbers_the_actions_ends_the_hiding():
    screen = Screen("teleport", "policy-iteration")
    screen.do("look", hide_results=True)
    screen.do("step")
    screen.do("paint", states=[24], brush="goal")
    frame = screen.frame()
    assert (frame.view["withheld"], len(frame.arrays["arrows"])) == (False, 100)


def game(chance, reward, leads_to):
    """Two of these differ only in what their player never tries."""
    rows = [("A", "1", "B", 1, 10), ("B", "1", "C", 1, 4), ("C", "1", "A", 1, 0)]
    rows += [("A", "2", leads_to, chance, reward), ("A", "2", "C", 1 - chance, 0)]
    return replace(graph(*rows), blind=True)


@pytest.mark.parametrize("agent", DRIVABLE)
@pytest.mark.parametrize("layer", LAYERS)
def test_blind_frames_are_the_same_whatever_has_not_been_tried(agent, layer):
    def frame(world, **look):
        screen = Screen(world, agent, **takes(agent, replays=2))
        if agent in NETWORKS:  # the one thing that a network takes from the model: its scale
            screen.run.network.unit[:] = 1
        for _ in range(8):
            screen.do("move", action="1")
        screen.solve()
        frame = screen.frame(layer=layer, inspected=0, panel="table", lookahead=True, **look)
        return frame.view | {"run": 0, "past": 0}, frame.arrays  # checkpoints go by the clock

    games = game(0.25, 70, "B"), game(1, -70, "A")
    np.testing.assert_equal(*map(frame, games))
    assert frame(games[0], blind=False)[0] != frame(games[1], blind=False)[0]


@pytest.mark.parametrize("agent", CONTROLLERS[:2])
def test_the_game_stays_blind_until_it_is_revealed(agent):
    screen = Screen("cat")
    screen.do("world", name="mdp-game")
    for type, fields in ("agent", {"name": agent}), ("step", {}), ("reset", {}), ("earlier", {}):
        screen.do(type, **fields)
        assert screen.frame().view["world"]["drawing"]["edges"] == []
    assert len(screen.frame(blind=False).view["world"]["drawing"]["edges"]) == 7
