"""Policy gradients against finite differences, and the variance of each rung of the ladder."""

from itertools import pairwise

import numpy as np
import pytest
from builders import drive, grid, new_run
from pytest import approx
from scipy.special import entr, softmax

from bellmap.agents.adam import MOMENTUM
from bellmap.agents.exact.solver import evaluate, start_value
from bellmap.agents.gradients.ladder import LEARNED, RUNGS
from bellmap.agents.gradients.variance import episode_gradients, rung_weights, variance
from bellmap.runs.edits import SetValue
from bellmap.runs.ladder import measure_ladder, play_trial, with_exact_critic

ICE = grid("S . 3/. -2 .", slip=0.3, gamma=0.7, step_reward=-0.5, bump_reward=-1)
EPISODES = 60_000


def climber(world=ICE, rung="learned", **settings):
    """With a policy far from uniform and a critic that is wrong, neither of which learns."""
    agent, name = ("actor-critic", "advantage") if rung in RUNGS[4:] else ("reinforce", "weight")
    still = {"alpha": 0, "critic_alpha": 0, "entropy": 0, "fade": "on", "features": "one-hot"}
    run, rng = new_run(world, agent, **{name: rung, **still, **settings}), np.random.default_rng(0)
    for weights in run.agent.memory.preferences, run.agent.memory.critic:
        weights[:] = rng.normal(0, 0.7, weights.shape)
    run.advance(0)
    return run


def chances(run, preferences):
    """States × actions."""
    return softmax(run.agent.memory.basis.features.matrix @ preferences, axis=1)


def finite_differences(function, preferences):
    nudges = 1e-5 * np.eye(preferences.size).reshape(-1, *preferences.shape)
    slopes = [(function(preferences + h) - function(preferences - h)) / 2e-5 for h in nudges]
    return np.reshape(slopes, preferences.shape)


def true_gradient(run):
    def exact_return(preferences):
        return start_value(run.world.table, run.world.gamma, chances(run, preferences).ravel())

    return finite_differences(exact_return, run.agent.memory.preferences)


def exactly_criticised(run, episodes=EPISODES):
    trial = play_trial(run, episodes, 20 * episodes)
    assert trial.steps["last"].sum() == episodes
    exact = evaluate(run.world.table, run.world.gamma, run.policy(run.learned()))
    return trial._replace(steps=with_exact_critic(trial.steps, exact)), exact.start_value


def gradients_by_rung(run, trial, baseline):
    fades, last = run.setup.values["fade"] == "on", trial.steps["last"]
    weights = rung_weights(trial.steps, run.world.gamma, baseline, fades)
    return [episode_gradients(row, last, trial.features, trial.scores) for row in weights]


def dense(gradients):
    """Episodes × features × actions."""
    return np.dstack([each.toarray() for each in gradients])


def errors_from_the_truth(run):
    """For each rung, the worst gap between its mean and the true gradient, in standard errors."""
    truth = true_gradient(run)
    for gradients in map(dense, gradients_by_rung(run, *exactly_criticised(run))):
        error = gradients.std(0) / np.sqrt(len(gradients)) + 1e-9
        assert error.max() < 0.05 * np.abs(truth).max()  # or anything would pass
        yield np.abs((gradients.mean(0) - truth) / error).max()


@pytest.mark.parametrize("features", ["one-hot", "coordinates"])
def test_every_rung_averages_to_the_true_gradient(features):
    errors = list(errors_from_the_truth(climber(features=features)))
    assert len(errors) == 6 and max(errors) < 4


def test_without_the_discounting_of_late_steps_only_the_whole_return_does():
    whole, *others = errors_from_the_truth(climber(fade="off"))
    assert whole < 4 and min(others) > 8


def first_gradient(run):
    """Adam's first mean is a fixed share of it."""
    run.advance(episodes=run.setup.values["batch_episodes"])
    assert run.updates == 1
    return run.agent.memory.moments[1] / (1 - MOMENTUM)


@pytest.mark.parametrize("rung", RUNGS)
@pytest.mark.parametrize(("features", "fade"), [("one-hot", "on"), ("radial", "off")])
def test_the_actor_climbs_the_gradient_that_is_measured(rung, features, fade):
    run = climber(rung=rung, features=features, fade=fade, batch_episodes=20, max_steps=6)
    run.batch.tally[0]["next_baseline"] = 1.5
    measured = gradients_by_rung(run, play_trial(run, 20, 1_000), 1.5)[RUNGS.index(rung)]
    assert first_gradient(run) == approx(dense(measured).mean(0))


@pytest.mark.parametrize("features", ["one-hot", "tiles"])
def test_the_entropy_bonus_is_the_gradient_of_the_entropy(features):
    run, plain = (climber(features=features, batch_episodes=5, entropy=e) for e in (0.3, 0))
    added = first_gradient(run) - first_gradient(plain)
    steps = run.batch.used[: run.steps]

    def bonus(preferences):
        entropy = entr(chances(run, preferences)).sum(1)
        return 0.3 * np.abs(ICE.table.rewards).max() * (steps.fade @ entropy[steps.state]) / 5

    assert added.any()
    assert added == approx(finite_differences(bonus, run.agent.memory.preferences), abs=1e-8)


@pytest.mark.parametrize("fade", ["on", "off"])
def test_on_two_by_two_variance_never_rises_down_the_ladder(fade):
    run = new_run("two-by-two", "reinforce", fade=fade, features="one-hot")
    variances = [variance(each) for each in gradients_by_rung(run, *exactly_criticised(run))]
    assert all(lower < upper for upper, lower in pairwise(variances[:5]))
    # Nothing is left to chance in this world, so the TD error is Q − V itself.
    assert variances[5] == approx(variances[4])


def test_only_a_wrong_critic_has_a_bias_and_measuring_leaves_the_run_alone():
    run, untouched = (climber(alpha=0.01, critic_alpha=0.1) for _ in range(2))
    _, biases = measure_ladder(run, play_trial(run, 200, 5_000))
    assert not biases[: LEARNED + 1].any() and biases[LEARNED + 1 :].all()
    for each in run, untouched:
        each.advance(500)
    assert run.learned().chances.tolist() == untouched.learned().chances.tolist()


@pytest.mark.parametrize(("rows", "to_go"), [("S .", 5.5), ("S 1", 1)], ids=["limit", "end"])
def test_the_critic_stands_in_past_a_step_limit_and_not_past_an_end(rows, to_go):
    run = climber(grid(rows, step_reward=1, gamma=0.9), batch_episodes=1, max_steps=1)
    run.agent.memory.critic[:, -1] = -7, 5
    drive(run, "E")
    assert run.batch.used[0].to_go == approx(to_go)


def test_an_edited_reward_applies_to_the_episodes_that_are_waiting():
    run = climber(grid("3 S 7"), "return", batch_episodes=2)
    drive(run, "W")
    run.apply(SetValue("reward.0,0", 9))
    drive(run, "E")
    assert run.batch.used.weight[:2].tolist() == [9, 7]


@pytest.mark.parametrize("agent", ["reinforce", "actor-critic"])
def test_a_network_climbs_the_same_gradient(agent):
    run = new_run("gym:CartPole-v1", agent, alpha=0, entropy=0, batch_episodes=3, fade="on")
    run.advance(episodes=3)
    steps, network = run.batch.used[: run.steps], run.network
    scores = np.eye(2)[network.replay.slots["action"][: run.steps]] - 0.5
    of_last_biases = -network.weights.mean[-2:] / (1 - MOMENTUM) * network.unit
    assert of_last_biases.any()
    assert of_last_biases == approx(steps.weight @ scores / 3, rel=1e-4)
