"""Shaping a world in a session: undo, redo, resizing, a graph's table, and mazes that change."""

import pytest
from builders import AGENTS, DRIVABLE, entries, entry, takes
from sessions import Screen

from bellmap.worlds.errors import InputError
from bellmap.worlds.formats.writing import world_toml


def walls(screen):
    return screen.run.world.terrain.wall.nonzero()[0].tolist()


def rows_of(screen):
    return [list(map(str, row)) for row in screen.run.world.named_rows()]


@pytest.mark.parametrize("agent", AGENTS)
def test_undo_and_redo_visit_each_version_and_keep_the_run(agent):
    screen = Screen("russell-norvig", agent, paid_on="leaving")
    versions = [world_toml(screen.run.world)]
    for type, fields in [
        ("paint", {"states": [0], "brush": "goal"}),
        ("set", {"name": "wind.2", "value": 1}),
        ("set", {"name": "teleport.2,2", "value": "start"}),
        ("set", {"name": "reward.0,1", "value": 2}),
        ("paint", {"states": [3], "brush": "floor"}),
    ]:
        screen.do(type, **fields)
        screen.run.advance(10)
        versions.append(world_toml(screen.run.world))
    assert len(set(versions)) == 6
    for type, expected in ("undo", versions[-2::-1]), ("redo", versions[1:]):
        for version in expected:
            screen.do(type)
            screen.run.advance(10)
            assert world_toml(screen.run.world) == version
        with pytest.raises(InputError, match=f"nothing to {type}"):
            screen.do(type)
    assert screen.run.steps == 150


def test_one_undo_takes_back_a_whole_stroke_and_no_slider():
    screen = Screen("cliff")
    screen.do("paint", states=[0], brush="wall")
    screen.do("paint", states=[1], brush="wall")
    screen.do("paint", states=[2], brush="wall", same_stroke=True)
    screen.do("set", name="gamma", value=0.3)
    screen.do("undo")
    assert (walls(screen), screen.run.world.gamma) == ([0], 0.3)


def test_resizing_begins_a_new_run_and_can_be_undone():
    screen = Screen("cat")
    screen.do("step")
    screen.do("resize", height=4, width=5)
    assert (screen.run.steps, screen.run.world.n_states) == (0, 20)
    screen.do("undo")
    assert screen.run.world.state_name(8) == "9"


def test_a_painted_policy_outlives_the_names_of_its_cells():
    screen = Screen("cat", "td0", **{"policy.2": "W"})
    screen.do("resize", height=3, width=3)
    assert screen.run.setup.policy[4:8].tolist() == [0, 0, 0, 1]
    screen.do("undo")
    assert screen.run.setup.policy[4:8].tolist() == [0, 0, 0, 1]


@pytest.mark.parametrize("agent", AGENTS)
def test_taking_an_action_out_of_a_table_keeps_what_the_others_learned(agent):
    screen = Screen("mdp-game", agent, **takes(agent, over="q"))
    screen.run.advance(1_000)
    if agent in DRIVABLE:
        screen.do("place", state=0)  # which makes the updates that were waiting
    kept = [("A", "1"), ("A", "2"), ("B", "2")]
    before = [entry(screen.run, *pair) for pair in kept]
    screen.do("transitions", rows=[row for row in rows_of(screen) if row[:2] != ["B", "1"]])
    assert [entry(screen.run, *pair) for pair in kept] == before
    assert screen.run.steps == 1_000


def test_a_table_that_is_no_mdp_is_refused_and_leaves_no_trace():
    screen = Screen("mdp-game")
    screen.run.advance(50)
    rows, before = rows_of(screen), entries(screen.run).tolist()
    with pytest.raises(InputError, match=r"add up to 0\.99"):
        screen.do("transitions", rows=rows[:-1])
    assert (rows_of(screen), entries(screen.run).tolist()) == (rows, before)
    assert not screen.frame().view["can_undo"]


def test_a_reset_takes_back_a_mazes_change_and_keeps_what_was_painted():
    screen = Screen("blocking-maze")
    first = walls(screen)
    screen.run.advance(1_500)
    changed = walls(screen)
    screen.do("paint", states=[0], brush="wall")
    screen.do("reset")
    assert walls(screen) == [0, *first]
    screen.run.advance(1_000)
    assert walls(screen) == [0, *changed]


@pytest.mark.parametrize("painted_at", [0, 1_200])
def test_undo_takes_back_what_was_painted_and_not_the_mazes_own_change(painted_at):
    screen, untouched = Screen("blocking-maze"), Screen("blocking-maze")
    first = walls(screen)
    screen.run.advance(painted_at)
    screen.do("paint", states=[0], brush="wall")
    for each in screen, untouched:
        each.run.advance(1_500 - each.run.steps)
    screen.do("undo")
    assert walls(screen) == walls(untouched)
    screen.do("reset")
    assert walls(screen) == first
    screen.do("redo")
    assert walls(screen) == [0, *first]


def test_undo_and_redo_keep_a_wall_that_someone_opened_again_open():
    screen = Screen("blocking-maze")
    screen.run.advance(1_500)
    screen.do("paint", states=[35], brush="floor")
    screen.do("paint", states=[0], brush="wall")
    for type, blocked in ("undo", False), ("undo", True), ("redo", False):
        screen.do(type)
        assert (35 in walls(screen), 27 in walls(screen)) == (blocked, False)
