"""What a TOML graph means, and what is said about a broken one."""

import pytest
from pytest import approx

from bellmap.worlds.errors import InputError
from bellmap.worlds.formats.toml_world import read_toml

LOOP = 'transitions = [["A", "go", "B", 1, 0], ["B", "go", "A", 1, 0, 5]]'


def read(text):
    return read_toml(text, "mine.toml")


def listing(*rows):
    """A file whose first transition is on line 3."""
    return 'transitions = [\n  # "state", [action], ...\n' + ",\n".join(rows) + "\n]"


def test_only_transitions_are_required():
    world = read(listing('["A", "go", "B", "1/3", 3]', '["A", "go", "END", "2/3", 6]'))
    assert (world.name, world.gamma, world.max_steps) == ("mine", 0.9, None)
    assert world.start.tolist() == [1, 0]
    assert world.table.playable.tolist() == [True, False]
    assert world.table.expect_reward()[0] == approx(5)


@pytest.mark.parametrize(
    ("start", "chances"),
    [('"B"', [0, 1]), ('["A", "B"]', [0.5, 0.5]), ('{ A = "1/4", B = 0.75 }', [0.25, 0.75])],
)
def test_ways_to_start(start, chances):
    assert read(f"start = {start}\n{LOOP}").start.tolist() == chances


def test_numbers_may_name_states_and_are_put_in_order():
    world = read("start = 2\ntransitions = [[10, 0, 2, 1, 0], [2, 0, 10, 1, 0]]")
    assert (world.names, world.start.tolist()) == (("2", "10"), [1, 0])


def test_a_transitions_own_noise_replaces_the_default():
    assert read(f"noise = 2\n{LOOP}").transitions.noise.tolist() == [2, 5]


def test_the_gambler_stakes_no_more_than_he_has_or_needs():
    world = read("[gambler]\nheads = 1\ngoal = 4")
    assert [row[:3] + row[4:5] for row in world.named_rows()] == [
        ("1", "1", "2", 0),
        ("2", "1", "3", 0),
        ("2", "2", "4", 1),
        ("3", "1", "4", 1),
    ]


FINE = '["Z, [z]", "go", "END", 1, 0]'


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        (listing(FINE, '["A", "go", "B", 1]'), 4, "a transition has a state, action"),
        (listing(FINE, FINE.replace("go", "no"), '"A go B"'), 5, "a transition must be a list"),
        (listing(FINE, '["A", "go", "B", "1/0", 0]'), 4, "probability must be a number"),
        (listing(FINE, '["A", "go", "B", 1, nan]'), 4, "a reward must be from"),
        (listing(FINE, '["A", "go", "B", -1, 0]'), 4, "a probability must be from 0 to 1"),
        (listing(FINE, '["A", "go", "B", 1, 0, -1]'), 4, "a noise must be from 0"),
        (listing(FINE, '["A", "", "B", 1, 0]'), 4, "the action must be a name"),
        (listing(FINE, '["END", "go", "B", 1, 0]'), 4, "cannot have actions"),
        (listing("[9, 0, 1, 1, 0]", "[2, 0, 1, 0.9, 0]", "[0, 0, 1, 1, 0]"), 4, "add up to 0.9"),
        (listing(FINE, "[1, 1, 1, 1, 0, 0.5]") + "\nwhole_noise = true", 4, "a whole number"),
        (listing("[1, 1, 1, 1, 0]", "[2, 1, 3, 1, 0]") + "\nstates = [1, 2]", 4, "state '3'"),
        ("\ntransitions = []", 2, "no transitions"),
        ("\ntransitions = 3", 2, "transitions must be a list"),
        (f'{LOOP}\nstart = "C"', 2, "unknown start 'C'"),
        (f"{LOOP}\nstart = []", 2, "names no state"),
        (f"{LOOP}\nstart = {{ A = 0.5 }}", 2, "add up to 1"),
        ('transitions = [["A", "go", "B", 1, 0]]\nstart = "B"', 2, "has no actions"),
        (f'{LOOP}\nstates = ["A", "B", "A"]', 2, "lists 'A' 2 times"),
        (f'{LOOP}\npicture = "pie"', 2, "graph, arms or chart"),
        (f"{LOOP}\nblind = 1", 2, "true or false"),
        (f"{LOOP}\nnosie = 1", 2, "did you mean 'noise'"),
        (f"{LOOP}\nslip = 0.1", 2, "only for a world that has a map"),
        (f'{LOOP}\nmap = "S G"', 2, "not both"),
        ("\ntransition = []", 2, "did you mean 'transitions'"),
        (f"{LOOP}\n[gambler]", 2, "makes its own transitions"),
        ("[gambler]\nheads = 2", 2, "heads must be a number from 0 to 1"),
        ("[gambler]\ngoal = 1e6", 2, "from 2 to 1,000"),
        ("[gambler]\ngamma = 1", 2, "belongs above the first [gambler] heading"),
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_broken_file_is_refused_with_its_cause_and_line(text, line, cause, line_end):
    with pytest.raises(InputError, match=f"^mine.toml, line {line}: ") as refusal:
        read(text.replace("\n", line_end))
    assert cause in str(refusal.value)
