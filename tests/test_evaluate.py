"""`bellmap evaluate`: fresh episodes, with no learning and no exploring."""

import numpy as np
import pytest
from builders import new_run, result
from pytest import approx
from test_saving import trained

import bellmap
from bellmap.runs.evaluating import evaluate_run
from bellmap.runs.saving.links import link_of
from bellmap.runs.saving.run_file import saved_of
from bellmap.worlds.errors import InputError

CART = "gym:CartPole-v1"


@pytest.fixture
def saved(report, tmp_path):
    def save(line):
        report(f"train {line} --force --save", tmp_path / "run.bellmap")
        return tmp_path / "run.bellmap"

    return save


@pytest.mark.parametrize("agent", ["q-learning", "linear-q", "value-iteration", "policy-iteration"])
def test_it_follows_the_greedy_policy(report, command, saved, agent):
    path = saved(f"cliff --agent {agent}")
    assert report("evaluate --episodes 3", path) == {"returns": [-13] * 3, "mean": -13}
    assert "Mean return over 100 episodes: -13" in command("evaluate", path)[1]


@pytest.mark.parametrize(
    ("world", "agent"), [("slippery", "sarsa"), ("short-corridor", "reinforce"), ("cat", "td0")]
)
def test_the_mean_is_the_exact_value_of_the_policy(world, agent):
    run = new_run(world, agent, gamma=1)
    run.advance(20_000)
    exact = run.learned().policy_value()
    if agent == "td0":
        exact = bellmap.solve(world, policy="uniform", gamma=1).start_value
    returns = evaluate_run(run, 10_000, 0)
    assert returns.mean() == approx(exact, abs=4 * returns.std() / 100)


@pytest.mark.parametrize("world", ["slippery", CART])
@pytest.mark.parametrize("agent", ["q-learning", "dqn", "actor-critic"])
def test_a_file_and_python_agree_and_the_seed_decides(report, saved, world, agent):
    path = saved(f"{world} --agent {agent} --steps 150 --set max_steps=40")
    found = report("evaluate --episodes 8 --seed 3", path)
    assert found["mean"] == approx(np.mean(found["returns"]))
    learned = bellmap.train(world, agent, steps=150, max_steps=40)
    assert learned.evaluate(8, 3).tolist() == found["returns"] != learned.evaluate(8, 4).tolist()


@pytest.mark.parametrize("world", ["slippery", CART])
def test_a_link_is_replayed_and_the_run_is_left_alone(report, world):
    timeline = trained(world, "dqn", 60, max_steps=30)
    before = result(timeline.run), timeline.run.facts()
    returns = evaluate_run(timeline.run, 5, 0).tolist()
    assert (result(timeline.run), timeline.run.facts()) == before
    link = f"http://127.0.0.1:8470/#run={link_of(saved_of(timeline))}"
    assert report("evaluate --episodes 5", link)["returns"] == returns


def test_a_simulation_is_scored_without_bonuses_and_within_its_step_limit():
    run = new_run("gym:MountainCar-v0", step_bonus=3, max_steps=17)
    assert evaluate_run(run, 2, 0).tolist() == [-17, -17]


def test_a_task_with_no_end_is_scored_by_laps():
    assert len(evaluate_run(new_run("teleport"), 3, 0)) == 3


@pytest.mark.parametrize("world", ["cat", CART])
def test_python_takes_a_count_written_as_a_float(world):
    assert len(bellmap.train(world, steps=5).evaluate(1e1)) == 10


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--episodes 0", "from 1 to 10,000 episodes"),
        ("--episodes 10001", "from 1 to 10,000 episodes"),
        ("--episodes 2.5", "--episodes"),
        ("--seed -1", "--seed"),
    ],
)
def test_a_bad_number_is_refused(refusal, saved, words, cause):
    assert cause in refusal(f"evaluate {words}", saved("cat --steps 5"))


def test_what_is_no_run_is_refused(refusal, tmp_path):
    assert "RUN" in refusal("evaluate")
    assert "gone.bellmap" in refusal("evaluate", tmp_path / "gone.bellmap")
    assert "cliff" in refusal("evaluate cliff")


@pytest.mark.parametrize("episodes", [0, 2.5, "many", None])
def test_python_refuses_them_too(episodes):
    with pytest.raises(InputError, match="episodes"):
        bellmap.train("cat", steps=5).evaluate(episodes)
