"""Linear agents: the tabular ones on one-hot features, a slow twin on others, and divergence."""

import math
from collections import defaultdict
from itertools import product

import numpy as np
import pytest
from builders import END, drive, entries, grid, new_run, result, takes
from pytest import approx
from sessions import Screen
from twins import TWINS

from bellmap.agents.linear.visits import all_times_tried
from bellmap.agents.linear.weights import bonuses
from bellmap.runs.curves import Curves
from bellmap.runs.edits import SetValue
from bellmap.runs.saving.run_file import read_run, saved_at_end, timeline_of, write_run
from bellmap.worlds.errors import InputError

FORMS = [("linear-q", "q-learning"), ("linear-sarsa", "sarsa"), ("linear-td", "td0")]
HEIGHT, WIDTH, ACROSS = 4, 6, 3
FIELD = grid("S . . . . 3/. # . . . ./. . . -2 . ./. . . . . .", slip=0.2, step_reward=-0.1)


@pytest.mark.parametrize(("linear", "tabular"), FORMS)
@pytest.mark.parametrize("world", ["slippery", "teleport", "mdp-game", "gambler", "blocking-maze"])
def test_on_one_hot_features_it_is_the_tabular_method_to_the_last_bit(world, linear, tabular):
    settings = takes(tabular, alpha=0.3, epsilon=0.2, initial_value=0.7)
    runs = (
        new_run(world, linear, features="one-hot", **settings),
        new_run(world, tabular, **settings),
    )
    for run in runs:
        run.advance(3_000)
        run.apply(SetValue("max_steps", 4))
        run.apply(SetValue("alpha", 0.9))
        run.advance(3_000)
    assert len(set(entries(runs[0]))) > 1
    assert entries(runs[0]).tobytes() == entries(runs[1]).tobytes()
    assert runs[0].returns().tolist() == runs[1].returns().tolist()


def place(state):
    return state // WIDTH / (HEIGHT - 1), state % WIDTH / (WIDTH - 1)


def tiles(state):
    """Four tilings, each a quarter of a tile further down and three quarters further across."""
    down, across = (share * ACROSS * (1 - 1e-9) for share in place(state))
    return {(n, int(down + n / 4), int(across + 3 * n % 4 / 4)): 1 for n in range(4)}


def radial(state):
    width, line = 0.5 / (ACROSS - 1), [n / (ACROSS - 1) for n in range(ACROSS)]
    bells = {
        centre: math.exp(-(math.dist(centre, place(state)) ** 2) / (2 * width**2))
        for centre in product(line, line)
    }
    return {centre: bell / sum(bells.values()) for centre, bell in bells.items()}


class WeightedSums:
    """Stands in for a twin's table. Writing an entry takes the shortest step that gets it there."""

    def __init__(self, features):
        self.features, self.weights = features, defaultdict(float)

    def __getitem__(self, entry):
        state, action = entry
        seen = {} if state is END else self.features(state)
        return sum(self.weights[feature, action] * x for feature, x in seen.items())

    def __setitem__(self, entry, value):
        seen, change = self.features(entry[0]), value - self[entry]
        for feature, x in seen.items():
            self.weights[feature, entry[1]] += change * x / sum(x * x for x in seen.values())


@pytest.mark.parametrize(("linear", "tabular"), FORMS)
@pytest.mark.parametrize("features", [tiles, radial])
def test_on_shared_features_it_matches_its_twin(features, linear, tabular):
    settings = takes(linear, alpha=0.2, epsilon=0.3, initial_value=0, across=ACROSS)
    run = new_run(FIELD, linear, features=features.__name__, max_steps=25, **settings)
    run.advance(600)
    twin = TWINS[tabular](FIELD.table, run.setup.values)
    twin.q = WeightedSums(features)
    assert run.returns() == approx(twin.run(600))
    assert entries(run) == approx(twin.entries(), rel=1e-9)


@pytest.mark.parametrize("features", ["one-hot", "coordinates", "tiles", "radial"])
def test_every_state_starts_at_the_initial_value(features):
    assert entries(new_run(FIELD, "linear-q", features=features, initial_value=3)) == approx(3)


def test_by_visits_each_action_has_its_own_rate_and_the_page_shows_the_one_that_was_used():
    screen = Screen("slippery", "linear-q", alpha_schedule="visits")
    run = screen.run
    for _ in range(5):
        run.advance(300)
        before = run.values.copy()
        run.advance(1)
        (note,) = run.latest_updates()
        entry, target = note["entry"], note["reward"] + note["discount"] * note["bootstrap"]
        alpha = 0.5 / (1 + (run.history.visits[entry] - 1) / 3)
        assert screen.frame().view["settings"]["alpha"] == note["alpha"] == approx(alpha)
        assert run.values[entry] == approx(before[entry] + alpha * (target - before[entry]))


@pytest.mark.parametrize("features", ["one-hot", "coordinates", "tiles", "radial"])
def test_a_try_counts_as_one_in_its_own_state_whatever_the_features(features):
    run = new_run(FIELD, "linear-q", features=features, epsilon_schedule="bonus")
    drive(run, ["N"])
    memory = run.agent.memory
    assert sorted(all_times_tried(memory.basis.features, memory.tries)[0]) == approx([0, 0, 0, 1])


@pytest.mark.parametrize("features", ["one-hot", "tiles"])
def test_with_a_bonus_it_acts_by_the_policy_that_it_reports(features):
    run = new_run(FIELD, "linear-q", features=features, epsilon_schedule="bonus")
    run.advance(500)
    chances = []
    for _ in range(500):
        policy, visits = run.policy(run.learned()), run.history.visits.copy()
        run.advance(1)
        chances.append(policy[(run.history.visits - visits).argmax()])
    assert min(chances) >= 0.003 / 4
    assert np.mean(np.array(chances) > 0.1) > 0.95


@pytest.mark.parametrize(("world", "period"), [("slippery", 5_000), ("four-rooms", None)])
def test_old_tries_are_forgotten_by_halves(world, period):
    run = new_run(world, "linear-q", alpha_schedule="visits")
    tries = run.agent.memory.tries
    period = period or 20 * tries.size
    run.advance(period - 1)
    assert tries.sum() == period - 1
    run.advance(1)
    assert tries.sum() == period / 2


def test_the_bonus_fades_out():
    run = new_run(FIELD, "linear-sarsa", epsilon_schedule="bonus")
    run.advance(1_000)
    assert bonuses(run.agent, 200_000).all() and not bonuses(run.agent, 300_000).any()


def test_off_policy_updates_find_the_values_of_the_policy_and_not_of_the_behaviour():
    run = new_run(
        "two-by-two", "linear-td", features="one-hot", policy="optimal", off_policy=0.5, alpha=0.1
    )
    run.advance(20_000)
    assert run.learned().v[:2] == approx([10, -1 + 0.9 * 10])


def test_baird_diverges_and_stops_with_numbers_that_can_be_drawn_and_saved():
    screen = Screen("baird", "linear-td", alpha=0.1)
    run = screen.run
    for _ in range(2):  # pressing Play again must not push it on to infinity
        with pytest.raises(InputError, match=r"diverged.*off-policy"):
            run.advance(10**7)
    assert 1e17 < np.abs(run.values).max() < 1e20
    assert np.isfinite(run.agent.memory.weights).all()
    frame = screen.frame(panel="inside")
    assert "NaN" not in str(frame.view)
    assert np.isfinite(frame.arrays["field"]).all()
    saved = read_run(write_run(saved_at_end(run, Curves())), "baird.bellmap")
    assert result(timeline_of(saved).run) == result(run)


def test_the_command_explains_the_divergence_in_one_line(refusal):
    assert "diverged" in refusal("train baird --agent linear-td --steps 1e7 --set alpha=0.1")


@pytest.mark.parametrize("cure", [{"off_policy": 0}, {"features": "one-hot"}], ids=str)
def test_baird_settles_on_policy_or_without_shared_features(cure):
    run = new_run("baird", "linear-td", alpha=0.1, initial_value=1, **cure)
    run.advance(200_000)
    assert run.values[6] == approx(0, abs=1e-6)
    assert np.abs(run.values).max() < 100


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("cliff --agent linear-q --set features=own", "has no own features"),
        ("mdp-game --agent reinforce --set features=pixels", "has no pixels"),
        ("cliff --agent linear-q --at 5:features=tiles", "cannot change during a run"),
    ],
)
def test_features_that_cannot_be_had_are_refused(refusal, line, cause):
    assert cause in refusal(f"train {line}")
