"""What function approximators see of a world: read from a file, written back and edited."""

from dataclasses import replace
from random import Random

import numpy as np
import pytest
from test_world_writing import assert_survives, random_graph

from bellmap.worlds.catalog import CATALOG, catalog_world
from bellmap.worlds.errors import InputError
from bellmap.worlds.formats import senses_file
from bellmap.worlds.formats.toml_world import read_toml
from bellmap.worlds.graph_rows import with_rows
from bellmap.worlds.senses import OffPolicy, Pixels, Senses

ROWS = (
    'transitions = [["A", "go", "B", 1, 0], ["A", "wait", "A", 1, 0],'
    ' ["B", "go", "C", 1, 1], ["B", "wait", "B", 1, 0]]\n'
)
EVERYTHING = '''
axes = ["near", "far"]
weights = [1, "1/4", -3]

[coordinates]
B = [1, 2.5]
A = [0, -1]
C = [7, 7]

[features]
A = [1, 0, 0]
B = [0, 1, 1e-7]

[pixels]
A = ["#..", "..#"]
B = """
. # .
. . .
"""

[off_policy]
action = "go"
chance = "1/3"
'''


def read(text):
    return read_toml(ROWS + text, "mine.toml")


def typed_rows(world):
    return [list(map(str, row)) for row in world.named_rows()]


def by_name(world):
    senses = world.senses
    columns = senses.coordinates, senses.features, senses.pixels.lit
    return {name: [c[state].tolist() for c in columns] for state, name in enumerate(world.names)}


def test_a_grid_has_rows_columns_and_one_lit_pixel():
    grid = catalog_world("cliff")
    senses, state = grid.senses, grid.find_state("2,7")
    assert (senses.axes, senses.coordinates[state].tolist()) == (("row", "column"), [2, 7])
    assert (*senses.pixels[:2], senses.pixels.lit[state].tolist()) == (4, 12, [31])
    assert (senses.features, senses.weights, senses.off_policy) == (None, None, None)
    assert grid.senses is senses
    assert grid.resized(5, 3).senses.coordinates[-1].tolist() == [4, 2]


def test_a_graphs_coordinate_is_by_default_the_states_number():
    senses = read("").senses
    assert (senses.axes, senses.coordinates.tolist()) == (("state",), [[0], [1], [2]])
    assert (senses.features, senses.pixels) == (None, None)


@pytest.mark.parametrize("name", CATALOG)
def test_every_world_has_coordinates_for_every_state(name):
    world = catalog_world(name)
    assert world.senses.coordinates.shape == (world.n_states, len(world.senses.axes))
    assert world.senses.coordinates.dtype == np.float64


def test_a_file_declares_them_and_an_end_may_be_left_out():
    world = read(EVERYTHING)
    assert by_name(world) == {
        "A": [[0, -1], [1, 0, 0], [0, 5]],
        "B": [[1, 2.5], [0, 1, 1e-7], [1, -1]],
        "C": [[7, 7], [0, 0, 0], [-1, -1]],
    }
    assert world.senses.axes == ("near", "far")
    assert world.senses.weights.tolist() == [1, 0.25, -3]
    assert world.senses.pixels[:2] == (2, 3)
    assert world.senses.off_policy == ("go", 1 / 3)
    assert_survives(world)


def test_axes_have_default_names():
    assert read("[coordinates]\nA = [0, 1]\nB = [1, 1]").senses.axes == ("x", "y")


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        ("[features]\nA = [1, 2]\nB = [1]", 4, "'B' has 1 feature, but 'A' has 2"),
        ("[features]\nA = [1]\nB = [1]\nD = [1]", 5, "unknown state 'D'"),
        ("[features]\nA = [1]", 2, "[features] leaves out the state 'B'"),
        ("[features]\nA = [1]\nB = [nan]", 4, "from -1,000,000 to 1,000,000, not nan"),
        ("[features]\nA = [-inf]\nB = [1]", 3, "not -inf"),
        ("[coordinates]\nA = [1000001]\nB = [1]", 3, "not 1000001"),
        ("[features]\nA = [true]\nB = [1]", 3, "the value must be a number, not True"),
        ("[features]\nA = 1\nB = [1]", 3, "a state's features must be a list"),
        ("[features]\nA = []\nB = []", 3, "from 1 to 1,000 features, not 0"),
        (f"[features]\nA = {[0] * 1001}\nB = [1]", 3, "from 1 to 1,000 features, not 1,001"),
        ("[coordinates]\nA = [1, 2, 3, 4, 5]\nB = [1]", 3, "from 1 to 4 coordinates, not 5"),
        ("features = [1]", 2, "features must be a table"),
        ("weights = [1]", 2, "weights needs a [features] table"),
        ("weights = []\n[features]\nA = [1]\nB = [1]", 2, "0 items, but each state has 1 feature"),
        ("weights = [2e6]\n[features]\nA = [1]\nB = [1]", 2, "not 2000000"),
        ("[features]\nA = [1]\nB = [1]\nweights = [1]", 5, "weights belongs above the first"),
        ('axes = ["x"]', 2, "axes needs a [coordinates] table"),
        ('axes = ["x", "y"]\n[coordinates]\nA = [1]\nB = [1]', 2, "axes has 2 items"),
        ('axes = [""]\n[coordinates]\nA = [1]\nB = [1]', 2, "the axis must be a name"),
        ('[pixels]\nA = ["#.", "."]\nB = "#"', 3, "row 2 of this picture has 1 pixel, but"),
        ('[pixels]\nA = "#x."\nB = "#"', 3, "made of . and #, not 'x'"),
        ('[pixels]\nA = "#."\nB = "#"', 4, "of 'B' is 1×1, but that of 'A' is 1×2"),
        (f'[pixels]\nA = "{"." * 101}"\nB = "#"', 3, "to 100×100 pixels, not 1×101"),
        (f'[pixels]\nA = {["."] * 101}\nB = "#"', 3, "to 100×100 pixels, not 101×1"),
        ('[pixels]\nA = ""\nB = "#"', 3, "not 0×0"),
        ('[pixels]\nA = [1]\nB = "#"', 3, "a picture's row must be text"),
        ('[off_policy]\naction = "run"\nchance = 0.5', 3, "unknown action 'run'"),
        ('[off_policy]\naction = "go"\nchance = 1', 4, "at least 0 and below 1, not 1"),
        ('[off_policy]\naction = "go"', 2, "needs an action and a chance"),
        ('[off_policy]\naction = "go"\nchanse = 0.5', 4, "did you mean 'chance'"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_mistake_is_named_with_its_line(text, line, message):
    with pytest.raises(InputError) as caught:
        read(text)
    assert str(caught.value).startswith(f"mine.toml, line {line}: ")
    assert message in str(caught.value)
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('map = "S G"\n[features]', "features is only for a world that has transitions"),
        ('transitions = "catch"\naxes = ["x"]', "catch makes its own axes"),
        ('transitions = "catch"\n[gambler]', "remove one of the two"),
        (
            'transitions = [["A", "go", "A", 1, 0]]\n[off_policy]\naction = "go"\nchance = 0.5',
            "needs 'go' and another action in every state, but 'A' lacks one",
        ),
    ],
)
def test_senses_that_do_not_fit_the_world(text, message):
    with pytest.raises(InputError, match=message):
        read_toml(text, "mine.toml")


@pytest.mark.parametrize("text", ["[features]\nA = [1, 2]\nB = [3, 4]", '[pixels]\nA="##"\nB=".."'])
def test_the_ends_that_are_left_out_count_toward_the_limit(text, monkeypatch):
    monkeypatch.setattr(senses_file, "MAX_ENTRIES", 5)
    with pytest.raises(InputError, match="comes to 6 numbers over all states; the limit is 5"):
        read(text)


@pytest.mark.parametrize("seed", range(30))
def test_random_senses_are_written_and_read_back(seed):
    graph, draws, random = random_graph(seed), np.random.default_rng(seed), Random(seed)
    n, k, d = graph.n_states, random.choice([1, 3, 40]), random.randint(1, 4)
    lit = np.sort([random.sample(range(12), 3) for _ in range(n)])
    lit[1:][draws.random(n - 1) < 0.5, seed % 3 :] = -1
    choices = [action for action in graph.actions if not len(graph.without_choice_of(action))]
    senses = Senses(
        coordinates=draws.integers(-1, 2, (n, d)) * 1e6,
        axes=("x", 'a "b"', "é", "w")[:d],
        features=draws.normal(size=(n, k)) * 10.0 ** draws.integers(-30, 5, (n, k)),
        weights=draws.normal(size=k) if seed % 2 else None,
        pixels=Pixels(*random.choice([(3, 4), (1, 12), (12, 1)]), lit),
        off_policy=OffPolicy(choices[0], random.random()) if choices else None,
    )
    assert_survives(replace(graph, declared=senses))


def test_a_generated_world_is_written_short_with_what_is_added_to_it():
    task = '\n[off_policy]\naction = "stay"\nchance = 0.5\n'
    catch = read_toml(f'start = "3,1,1"\ntransitions = "catch"{task}', "mine.toml")
    assert assert_survives(catch).endswith(f'transitions = "catch"\n{task}')
    gambler = read_toml("weights = [2]\n[gambler]\ngoal = 2\n[features]\n1 = [3]", "mine.toml")
    assert "[gambler]" in assert_survives(gambler)


def test_an_edited_catch_is_written_out_in_full():
    catch = catalog_world("catch")
    assert "[pixels]" in assert_survives(catch.with_value("reward.9,2,2", 5))
    assert '"catch"' not in assert_survives(replace(catch, declared=Senses()))


def test_editing_rows_keeps_each_states_senses_though_their_order_changes():
    world = read(EVERYTHING)
    edited = with_rows(world, typed_rows(world)[::-1], None)
    assert edited.names != world.names
    assert by_name(edited) == by_name(world)
    assert edited.senses.off_policy == world.senses.off_policy
    assert_survives(edited)


@pytest.mark.parametrize("rows", [[0], [0, 2]])
def test_editing_rows_drops_a_target_action_that_is_no_longer_everywhere(rows):
    world = read(EVERYTHING)
    typed = typed_rows(world)
    for row in rows:
        typed[row][1] = "run"
    edited = with_rows(world, typed, None)
    assert edited.senses.off_policy is None
    assert by_name(edited) == by_name(world)
    assert_survives(edited)


def test_editing_rows_drops_the_senses_when_the_states_change():
    world = read(EVERYTHING)
    edited = with_rows(world, [*typed_rows(world), ["D", "go", "A", "1", "0"]], None)
    senses = edited.senses
    assert (senses.features, senses.weights, senses.pixels, senses.off_policy) == (None,) * 4
    assert (senses.axes, len(senses.coordinates)) == (("state",), 4)
