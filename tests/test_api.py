"""The Python API gives the command line's numbers, and its environments keep Gymnasium's rules."""

import pickle
import re
import subprocess
import sys
import warnings
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import bellmap
from bellmap.worlds.catalog import CATALOG

ROOT = Path(__file__).parent.parent


def assert_same_tables(result, printed):
    """Every number that the command printed is in the arrays, and they hold no other."""
    place = {name: state for state, name in enumerate(result.states)}
    assert {name: result.v[place[name]] for name in printed["v"]} == {
        name: float(value) for name, value in printed["v"].items()
    }
    for key, illegal in ("q", np.nan), ("policy", 0.0):
        if key in printed:
            expected = np.full(result.q.shape, illegal)
            for name, row in printed[key].items():
                for action, value in row.items():
                    expected[place[name], result.actions.index(action)] = float(value)
            np.testing.assert_array_equal(getattr(result, key), expected)


@pytest.mark.parametrize(
    ("world", "keywords", "options"),
    [
        ("russell-norvig", {}, ""),
        ("gambler", {}, ""),
        ("bandit", {"seed": 3}, "--set seed=3"),
        ("corners", {"policy": "uniform"}, "--policy uniform"),
        ("cliff", {"policy": {"3,0": "W"}}, "--set policy.3,0=W"),
        ("maze", {"method": "policy-iteration"}, "--method policy-iteration"),
        ("cliff", {"reward": {(2, 3): -5}, "slip": 0.1}, "--set reward.2,3=-5 --set slip=0.1"),
        ("cliff", {"reward.2,3": np.float64(-5)}, "--set reward.2,3=-5"),
    ],
)
def test_solve_gives_what_the_command_gives(report, world, keywords, options):
    result, printed = bellmap.solve(world, **keywords), report(f"solve {world} {options}")
    assert_same_tables(result, printed)
    assert (result.start_value, result.method) == (float(printed["start_value"]), printed["method"])
    for name, best in printed["best"].items():
        state = result.states.index(name)
        assert list(np.compress(result.best[state], result.actions)) == best
        assert result.policy[state][result.best[state]].sum() == pytest.approx(1 if best else 0)


@pytest.mark.parametrize(
    ("world", "agent", "keywords", "options"),
    [
        ("slippery", "q-learning", {}, ""),
        ("gambler", "sarsa", {"steps": 5e3, "seed": 2}, "--steps 5000 --seed 2"),
        ("bandit", "q-learning", {"episodes": 99, "seed": 4}, "--episodes 99 --seed 4"),
        ("blocking-maze", "q-learning", {"steps": 3000}, "--steps 3000"),
        ("random-walk", "td-lambda", {"lambda_": 0.3}, "--set lambda=0.3"),
        ("cliff", "sarsa", {"at": {500: {"epsilon": 0}}}, "--at 500:epsilon=0"),
        ("cliff", "q-learning", {"script": "3,0:N,E,S"}, "--script 3,0:N,E,S"),
        ("maze", "value-iteration", {"sweep": "in-place"}, "--set sweep=in-place"),
    ],
)
def test_train_gives_what_the_command_gives(report, world, agent, keywords, options):
    result = bellmap.train(world, agent, **keywords)
    printed = report(f"train {world} --agent {agent} {options}")
    assert_same_tables(result, printed)
    assert (result.steps, result.episodes) == (printed["steps"], printed["episodes"])
    assert result.returns.tolist() == printed["returns"]
    assert result.greedy_value == float(printed["greedy_value"])


def test_a_result_keeps_the_bandit_of_its_seed():
    world = bellmap.train("bandit", steps=10, seed=3).world
    arms = bellmap.solve("bandit", seed=3).q
    assert np.array_equal(bellmap.solve(world).q, arms)
    assert np.array_equal(bellmap.solve(bellmap.train(world, steps=10, epsilon=1).world).q, arms)
    assert not np.array_equal(bellmap.solve("bandit").q, arms)


def test_every_form_of_one_lake_has_the_same_values(tmp_path):
    lake = gymnasium.make("FrozenLake-v1").unwrapped
    rows = ["".join(row) for row in lake.desc.astype(str)]
    (path := tmp_path / "lake.txt").write_text("\n".join(rows))
    p, r = np.zeros((4, 16, 16)), np.zeros((16, 4))
    for state, action in np.ndindex(16, 4):
        for chance, ahead, reward, _ in lake.P[state][action]:
            p[action, state, ahead] += chance
            r[state, action] += chance * reward
    maps = path, str(path), "\n".join(rows), rows, [list(row) for row in rows], lake.desc
    tables = "gym:FrozenLake-v1", lake.P, (p, r), (list(p), r), {"P": p.tolist(), "R": r}
    expected = bellmap.solve("frozen-lake", gamma=0.95).v
    for form in (*maps, *tables):
        world = bellmap.load(form, gamma=0.95)
        assert world.notes
        assert bellmap.solve(world).v == pytest.approx(expected, abs=1e-9)


def test_results_describe_themselves_in_a_line_and_can_be_pickled():
    world = bellmap.load("cliff", gamma=0.5)
    assert (world.shape, world.actions, world.settings["gamma"]) == ((4, 12), tuple("NESW"), 0.5)
    assert bellmap.load("gambler").shape == (101,)
    for each in world, bellmap.solve(world), bellmap.train(world, steps=1):
        assert re.fullmatch(r"<.{20,80}>", repr(pickle.loads(pickle.dumps(each))))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: bellmap.load("clif"), "did you mean 'cliff'"),
        (lambda: bellmap.load(None), "found no world"),
        (lambda: bellmap.load([["S", 0], [1]]), "row"),
        (lambda: bellmap.load(np.ones((2, 3, 3))), "no array R"),
        (lambda: bellmap.load("cliff", gamma=2), "gamma must be"),
        (lambda: bellmap.solve("cliff", gama=1), "did you mean 'gamma'"),
        (lambda: bellmap.solve("cliff", policy="best"), "policy must be"),
        (lambda: bellmap.train("cliff", "sarsaa"), "did you mean 'sarsa'"),
        (lambda: bellmap.train("cliff", lambda_=0.5), "q-learning has no setting lambda"),
        (lambda: bellmap.train("cliff", steps=-1), "steps must be"),
        (lambda: bellmap.train("cliff", at={5: 0.1}), "must be a dict"),
        (lambda: bellmap.make_env("cliff", seed=-1), "seed must be"),
    ],
)
def test_a_mistake_is_named(call, message):
    with pytest.raises(bellmap.InputError, match=message):
        call()


def test_importing_the_package_loads_no_library():
    code = "import sys, bellmap; bellmap.InputError; assert 'numpy' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)
    assert all(hasattr(bellmap, name) for name in dir(bellmap))


def test_the_examples_in_the_docs_run():
    examples = re.findall(
        r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text("utf-8"), re.S
    )
    assert examples
    exec("\n".join(examples), {})


@pytest.mark.parametrize("world", CATALOG)
def test_every_world_passes_gymnasiums_checks(world):
    with warnings.catch_warnings(action="error"):
        check_env(bellmap.make_env(world))


@pytest.mark.parametrize("world", ["russell-norvig", "slippery", "mdp-game", "gambler"])
def test_an_environment_pays_the_exact_value_on_average(world):
    exact, env = bellmap.solve(world, gamma=0.9), bellmap.make_env(world, seed=0, gamma=0.9)
    returns = np.zeros(600)
    for episode in range(len(returns)):
        state, _ = env.reset()
        for step in range(60):
            state, reward, ended, cut, _ = env.step(exact.best[state].argmax())
            returns[episode] += 0.9**step * reward
            if ended or cut:
                break
    error = returns.std() / np.sqrt(len(returns))
    assert returns.mean() == pytest.approx(exact.start_value, abs=4 * error, rel=0.01)


def test_a_bandit_has_the_arms_of_its_seed_and_noise():
    env, pulls = bellmap.make_env("bandit", seed=3), []
    for seed in range(400):
        env.reset(seed=seed)
        pulls.append(env.step(2)[1])
    assert np.mean(pulls) == pytest.approx(bellmap.solve("bandit", seed=3).q[0, 2], abs=0.2)
    assert np.std(pulls) == pytest.approx(1, abs=0.15)


def test_an_illegal_action_takes_the_last_legal_one():
    env = bellmap.make_env('transitions = [["A", "stay", "A", 1, 0], ["A", "go", "B", 1, 1],\n'
        '["B", "rest", "END", 1, 5]]')  # fmt: skip
    assert env.reset()[1]["action_mask"].tolist() == [1, 1, 0]
    state, reward, _, _, info = env.step(2)
    assert (state, reward, info["action_mask"].tolist()) == (1, 1, [0, 0, 1])
    for action in -1, 3, 0.5, "go", [1]:
        with pytest.raises(bellmap.InputError, match="from 0 to 2"):
            env.step(action)
    assert env.step(0)[1:4] == (5, True, False)
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(0)


def test_only_a_step_limit_truncates():
    env = bellmap.make_env("cliff", max_steps=3)
    for _ in range(2):
        env.reset()
        assert [env.step(0)[2:4] for _ in range(3)] == [(False, False)] * 2 + [(False, True)]
    endless = bellmap.make_env("teleport")
    endless.reset(seed=0)
    assert not any(any(endless.step(0)[2:4]) for _ in range(3000))


def test_scheduled_changes_count_steps_across_episodes_until_a_new_seed():
    env = bellmap.make_env('map = "S . . G"\n[[changes]]\nstep = 3\nwall = ["0,2"]')
    east = env.world.actions.index("E")
    for _ in range(2):
        env.reset(seed=0)
        env.step(east)
        env.reset()
        assert [env.step(east)[::3] for _ in range(2)] == [(1, False), (2, True)]  # walled in
        env.reset()
        assert [env.step(east)[0] for _ in range(2)] == [1, 1]


@pytest.mark.parametrize("function", ["load", "solve", "train", "make_env"])
def test_arrays_that_are_given_apart_are_refused_with_the_right_form(function):
    with pytest.raises(bellmap.InputError, match=rf"{function}\(\(P, R\)\)"):
        getattr(bellmap, function)(np.ones((1, 1, 1)), np.ones((1, 1)))
