"""A world that is written and read back is the same world."""

from dataclasses import replace
from random import Random

import numpy as np
import pytest
from random_worlds import edited_grid

from bellmap.worlds.catalog import CATALOG, catalog_world
from bellmap.worlds.formats.toml_world import read_toml
from bellmap.worlds.formats.writing import world_toml
from bellmap.worlds.graph_rows import Row, graph_of
from bellmap.worlds.grid import Change

ODD_NAMES = ['"""', "a\\", "'''", "#", "é.猫", "😀", "start", "0,0", "end", "[x]", "07", "7", "="]


def assert_survives(world):
    text = world_toml(world)
    again = read_toml(text, "again.toml")
    for name, column in world.table._asdict().items():
        assert np.array_equal(getattr(again.table, name), column), name
    fields = "name teaches source values max_steps suggested names action_names"
    for name in (*fields.split(), "changes", "bump_reward", "blind", "picture"):
        assert getattr(again, name, None) == getattr(world, name, None), name
    assert list(getattr(again, "labels", [])) == list(getattr(world, "labels", []))
    np.testing.assert_equal(vars(again.senses), vars(world.senses))
    assert world_toml(again) == text
    return text


def random_graph(seed):
    random = Random(seed)
    states = random.sample(ODD_NAMES, random.randint(2, 8))
    acting, rows = states[: random.randint(1, len(states))], []
    for state in acting:
        for action in random.sample(ODD_NAMES, random.randint(1, 3)):
            weights = [random.choice([1, 2, random.random()]) for _ in range(random.randint(1, 3))]
            for weight in weights:
                to, noise = random.choice([*states, "END"]), random.choice([seed % 2, seed % 3])
                reward = random.choice([0, -1, random.gauss(0, 1e-6)])
                rows.append(Row(state, action, to, weight / sum(weights), reward, noise))
    random.shuffle(rows)
    weights = {state: random.choice([1, 1, 2]) for state in acting[: random.randint(1, 3)]}
    start = {state: weight / sum(weights.values()) for state, weight in weights.items()}
    graph = graph_of("Random", rows, start, state_order=states if seed % 4 == 0 else ())
    return replace(graph, whole_noise=seed % 5 == 0, random_rewards=seed % 2 / 2).seeded(seed)


@pytest.mark.parametrize("name", CATALOG)
def test_a_built_in_world(name):
    assert assert_survives(catalog_world(name)).count("\n") < (80 if name == "baird" else 50)


@pytest.mark.parametrize("seed", range(60))
def test_an_edited_grid(seed):
    assert_survives(edited_grid(seed))


@pytest.mark.parametrize("seed", range(40))
def test_a_random_graph(seed):
    assert_survives(random_graph(seed))


def test_a_grid_is_written_as_a_person_would():
    text = assert_survives(catalog_world("russell-norvig").painted([8, 9], "start"))
    assert text.endswith('map = """\n. . .  1\n. # . -1\nS S .  .\n"""\n')
    assert '[cells.D]\nlabel = "dog"\nreward = -10\n' in world_toml(catalog_world("cat"))


def test_a_graph_is_written_a_transition_a_line():
    rows = [Row("A", "go", "A", 1 / 3, 0), Row("A", "go", "END", 2 / 3, 1.5, 2)]
    text = assert_survives(graph_of("Thirds", rows))
    assert text.endswith('  ["A", "go", "A", "1/3", 0],\n  ["A", "go", "END", "2/3", 1.5, 2],\n]\n')


def test_an_edited_gambler_is_written_out_in_full():
    assert "[gambler]" not in assert_survives(catalog_world("gambler").with_value("reward.0", -1))


def test_odd_names_and_labels():
    cat = catalog_world("cat")
    world = replace(cat, name='A "b" \\', names=tuple(ODD_NAMES[:9]))
    world = replace(world, labels=np.array(["S", "s", "G", "#", "ß", "1", '"', "", "."], object))
    world = world.painted([6], "floor").with_value("teleport.#", "2, 0")  # the cell named "start"
    changes = Change(5, (6, 7), "wall"), Change(5, (0,), "goal"), Change(5, (2,), "wall")
    assert_survives(replace(world, changes=changes))


def test_a_name_that_no_file_may_hold_is_tidied():
    world = replace(catalog_world("cat"), name="a\x1b\udc80\nb" + "c" * 500)
    assert read_toml(world_toml(world), "again.toml").name == "a b" + "c" * 397


@pytest.mark.parametrize(("height", "width"), [(30, 30), (40, 1), (1, 40), (1, 1)])
def test_every_cell_different(height, width):
    world = read_toml('map = "S"', "one.toml").resized(height, width)
    world = world.painted(range(0, world.n_states, 7), "start")
    assert_survives(replace(world, cell_rewards=np.arange(world.n_states) / 7))


def test_the_largest_map():
    assert_survives(
        catalog_world("cliff").resized(500, 500).painted(range(999, 250_000, 7), "wall")
    )
