"""`bellmap compare`, and the studies behind it."""

import pickle
from concurrent.futures import CancelledError

import numpy as np
import pytest
from builders import new_run
from pytest import approx
from scipy import stats

from bellmap.agents.exact.solver import reachable_states, solve
from bellmap.agents.registry import METHODS
from bellmap.runs.studies.metrics import METRICS
from bellmap.runs.studies.results import Results
from bellmap.runs.studies.running import run_study
from bellmap.runs.studies.study import Measure, Study
from bellmap.runs.studies.tally import MOST_DISTINCT, Tally
from bellmap.runs.studies.variants import variants_of_agents
from bellmap.worlds.loading import load_world


def results_of(world, metric, seeds, length, brief=False):
    methods = METHODS["sarsa"], METHODS["q-learning"]
    variants = variants_of_agents(load_world(world), methods, [], [])
    return Results(Study(variants, Measure(METRICS[metric], "episodes", length, brief), seeds))


def reported(results, **options):
    run_study(results, **options)
    return results.report()


@pytest.mark.parametrize(("world", "episodes"), [("cliff", 40), ("bandit", 10_050)])
def test_each_seed_is_the_run_that_train_gives(report, world, episodes):
    line = f"{world} --agent sarsa --episodes {episodes}"
    returns = np.array([report(f"train {line} --seed {k}")["returns"] for k in range(4)])
    (variant,) = report(f"compare {line} --seeds 4")["variants"]
    assert variant["x"] == list(range(1, episodes + 1))
    half = stats.t.ppf(0.975, 3) * stats.sem(returns)
    for key, offset in ("mean", 0), ("low", -half), ("high", half):
        assert np.allclose(variant[key][-10_000:], returns.mean(0) + offset)


def step_by_step(run, steps):
    """For each step: its episode, its reward, whether it was best, whether that could be missed."""
    answers = {}
    for _ in range(steps):
        world, episode, state = run.world, run.episodes, int(run.now["state"])
        if world not in answers:
            answers[world] = solve(world.table, world.gamma).best
        run.advance(1)
        move, best = run.history.moves[(run.steps - 1) % 256], answers[world]
        latest = run.returns(1)[0] if run.episodes else run.now["episode_return"]
        yield (
            episode,
            move.reward,
            best[move.pair],
            not best[world.table.pairs(state)].all(),
            latest,
        )


@pytest.mark.parametrize(
    ("world", "settings"),
    [
        ("cliff", {"max_steps": 60}),
        ("frozen-lake", {"max_steps": 9}),
        ("max-bias", {}),
        ("bandit", {}),
        ("mdp-game", {}),
        ("blocking-maze", {"max_steps": 70}),
    ],
)
def test_metrics_match_a_run_watched_step_by_step(report, world, settings):
    settings = settings | {"seed": 3}
    watched = step_by_step(new_run(world, **settings), 1_200)
    episode, reward, best, mattered, latest = map(np.array, zip(*watched, strict=True))
    whole = [episode == n for n in range(episode[-1])]

    def curve(metric, length):
        line = f"compare {world} --agent q-learning --seeds 1 --metric {metric} {length}"
        return report(line, *(f"--set={k}={v}" for k, v in settings.items()))["variants"][0]["mean"]

    steps, episodes = "--steps 1200", f"--episodes {len(whole)}"
    assert curve("reward", steps) == approx(reward)
    assert curve("total-reward", steps) == approx(reward.cumsum())
    assert curve("return", steps) == approx(latest)
    assert curve("best-action", steps) == approx(best * 1.0)
    assert curve("reward", episodes) == approx([reward[each].mean() for each in whole])
    shares = [best[each & mattered].mean() for each in whole]
    assert curve("best-action", episodes) == approx(shares)


def test_the_error_is_the_distance_from_the_exact_answer(report):
    line = "compare cliff --agent q-learning --seeds 1 --steps 2001 --metric error"
    (variant,), run = report(line)["variants"], new_run("cliff")
    run.advance(2_001)
    exact, reachable = solve(run.world.table, 1), reachable_states(run.world.table)
    assert variant["x"][-1] == 2_001 > 500 >= len(variant["mean"])
    assert variant["mean"][-1] == run.learned().distance(exact, reachable)


def test_greedy_values_have_a_median_and_an_unbounded_share(report):
    line = "cliff --agent sarsa --episodes 200"
    values = [float(report(f"train {line} --seed {k}")["greedy_value"]) for k in range(9)]
    (variant,) = report(f"compare {line} --seeds 9 --metric greedy-value")["variants"]
    assert len(variant["x"]) == 25
    assert variant["median"][-1] == np.median(values)
    assert 0 < variant["unbounded"][-1] == np.isinf(values).mean()
    assert variant["mean"][-1] == variant["low"][-1] == "-inf"


def test_planners_are_compared_by_sweep(report):
    line = "compare cat --agent value-iteration --seeds 1 --episodes 30 --metric error"
    errors = report(line)["variants"][0]["mean"]
    assert errors[0] > 1 and errors[-1] == approx(0)


@pytest.mark.parametrize(("metric", "seeds"), [("return", 101), ("greedy-value", 7)])
def test_results_do_not_depend_on_the_number_of_workers(metric, seeds):
    alone, many = (reported(results_of("slippery", metric, seeds, 5), workers=n) for n in (1, 5))
    assert alone == many


def test_a_brief_curve_averages_neighbours():
    full, brief = (reported(results_of("bandit", "return", 2, 3_000, b)) for b in (False, True))
    thirds = np.reshape(full["variants"][0]["mean"], (-1, 3))
    assert brief["variants"][0]["mean"] == approx(thirds.mean(1))


def test_a_tally_stays_small_however_many_seeds():
    values, tally = np.random.default_rng(0).normal(5, 1, 10_001), Tally(1, medians=True)
    for value in values:
        tally.add(np.array([value]))
    assert len(pickle.dumps(tally)) < 15 * MOST_DISTINCT
    middle, low, high = np.ravel(tally.median())
    assert low < middle == approx(np.median(values), abs=0.01) and middle < high < low + 0.08


def test_a_study_can_be_cancelled():
    results = results_of("cliff", "return", 1_000_000, 5)

    def checkpoint():
        if results.share_done:
            raise CancelledError

    with pytest.raises(CancelledError):
        run_study(results, checkpoint=checkpoint)
    assert 0 < results.share_done < 0.01


def test_settings_reach_the_agents_that_have_them(report):
    line = "compare cliff --agent sarsa --agent n-step-sarsa --seeds 2 --episodes 5"
    study = report(line, "--vary", "n=1,4", "--vary", "alpha=0.1,.5")
    variants = study["variants"]
    assert study["swept"] == "alpha"
    assert [variant["label"] for variant in variants] == [
        "sarsa, alpha=0.1",
        "sarsa, alpha=0.5",
        *(f"n-step-sarsa, n={n}, alpha={alpha}" for n in (1, 4) for alpha in (0.1, 0.5)),
    ]
    assert report(line, "--set", "n=4")["variants"][1]["mean"] == variants[5]["mean"]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--seeds 2", "--episodes --steps"),
        ("--seeds 0 --steps 5", "from 1 to 1,000,000 seeds"),
        ("--seeds 2 --steps 1e12", "from 1 to 1,000,000 steps"),
        ("--seeds 2 --steps 1e6 --vary alpha=0,.1,.2,.3,.4", "points in all"),
        ("--seeds 2 --steps 5 --vary alpha=" + "1," * 65, "at most 64 variants"),
        ("--seeds 2 --steps 5 --vary alpha=0.1,7", "alpha must be"),
        ("--seeds 2 --steps 5 --vary alpha=", "some values"),
        ("--seeds 2 --steps 5 --vary seed=1,2", "seed cannot"),
        ("--seeds 2 --steps 5 --vary alpha=1 --vary alpha=0", "twice"),
        ("--seeds 2 --steps 5 --vary alpha=1 --set alpha=0", "both set and varied"),
        ("--seeds 2 --steps 5 --set lambda=0.5", "has no setting lambda"),
        ("--seeds 2 --steps 5 --set alfa=0.5", "did you mean 'alpha'"),
        ("--seeds 2 --steps 5 --metric luck", "luck"),
        ("--seeds 2 --steps 5 --agent value-iteration", "never acts"),
        ("--seeds 2 --steps 5 --plot cliff.toml", "end in .html"),
        ("--seeds 2 --steps 5 --plot no/such/folder.html", "cannot save"),
    ],
)
def test_mistakes_are_named(refusal, words, cause):
    assert cause in refusal(f"compare cliff --agent sarsa {words}")


@pytest.mark.parametrize("metric", ["return", "greedy-value"])
def test_the_table_has_a_row_for_each_variant(command, metric):
    line = f"compare cliff --agent sarsa --vary alpha=0.1,1 --seeds 2 --steps 9 --metric {metric}"
    status, out, _ = command(line)
    assert status == 0
    assert all(words in out for words in ("Seeds: 2", "at step 9", "sarsa, alpha=1 "))


def start(tab, **fields):
    fields = {"metric": "return", "seeds": 3, "length": 20, "unit": "episodes"} | fields
    return tab.request("POST", "study", **fields)


def test_the_page_gets_what_the_command_gives(open_tab, report):
    tab = open_tab()
    key = start(tab, sweep="epsilon", values="0, 0.5").json()["key"]
    while not (standing := tab.request("GET", "study", key=key).json())["done"]:
        pass
    given = report("compare cat --agent q-learning --vary epsilon=0,0.5 --seeds 3 --episodes 20")
    variants = standing["report"]["variants"]
    assert [each["label"] for each in variants] == ["Q-learning, ε 0", "Q-learning, ε 0.5"]
    assert [each["high"] for each in variants] == [each["high"] for each in given["variants"]]
    assert "seeds must be" in start(tab, seeds="many").json()["message"]


def test_a_study_stops_when_cancelled_and_gives_way_to_the_next(open_tab):
    tab = open_tab()
    first, key = (start(tab, seeds=1_000_000).json()["key"] for _ in range(2))
    assert "no longer kept" in tab.request("GET", "study", key=first).json()["message"]
    tab.request("DELETE", "study", key=key)
    while (reply := tab.request("GET", "study", key=key)).is_success:
        assert not reply.json()["done"]
    assert "stopped" in reply.json()["message"]


def test_a_hidden_model_withholds_the_exact_metrics(open_tab):
    tab = open_tab()
    assert tab.do("world", name="mdp-game")["look"]["blind"]
    offered = tab.request("GET", "study/choices").json()["metrics"]
    for metric in offered:
        exact = metric["name"] in ("best-action", "error", "greedy-value")
        assert metric["allowed"] != exact
        assert start(tab, metric=metric["name"]).status_code == (400 if exact else 200)
