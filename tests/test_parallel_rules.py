"""The parallel methods' losses, returns and optimiser, against examples worked by hand."""

from math import log

import numpy as np
import pytest
import torch
from builders import PARALLEL, graph, new_run
from pytest import approx

from bellmap.agents.deep.layout import Layer, new_weights
from bellmap.agents.parallel.losses import actor_critic_loss, clipped_loss, entropy, q_loss
from bellmap.agents.parallel.rmsprop import PaperRmsProp, SharedRmsProp
from bellmap.agents.parallel.rollout import Rollout, look_ahead

ENTROPY = -(0.25 * log(0.25) + 0.75 * log(0.75))
FORK = graph(("A", "x", "A", 1, 1), ("A", "y", "A", 1, 1), ("B", "x", "A", 1, 1))
"""Only x is legal in B. Its rewards make the network's unit 1."""
A, B, X, Y = 0, 1, 0, 1


def tensor(*numbers):
    return torch.tensor(numbers, requires_grad=not isinstance(numbers[0], int))


def one_to_three():
    return tensor([0.0, log(3)])


def test_the_value_methods_loss_is_the_squared_error_of_the_action_taken():
    q = tensor([1.0, 2.0], [4.0, -np.inf])
    losses = q_loss(q, tensor(1, 0), torch.tensor([5.0, 3.5]))
    losses.sum().backward()
    assert (losses.tolist(), q.grad.tolist()) == ([9, 0.25], [[0, -6], [1, 0]])


def test_the_actor_critic_loss_has_no_gradient_through_the_advantage():
    preferences, values = one_to_three(), tensor(1.0)
    loss = actor_critic_loss(preferences, values, tensor(0), torch.tensor([3.0]), 0.1)
    assert loss.item() == approx(-2 * log(0.25) - 0.1 * ENTROPY + 2**2 / 4)
    loss.backward()
    slope = -2 * (1 - 0.25) + 0.1 * 0.25 * (log(0.25) + ENTROPY)
    assert (values.grad.item(), *preferences.grad[0].tolist()) == approx((-1, slope, -slope))


@pytest.mark.parametrize(
    ("old_chance", "advantage", "gain", "moves"),
    [
        (0.75, 2, 1 * 2, True),
        (0.5, 2, 1.2 * 2, False),
        (0.5, -2, 1.5 * -2, True),
        (1.0, 2, 0.75 * 2, True),
        (1.0, -2, 0.8 * -2, False),
    ],
)
def test_ppo_clips_only_a_change_that_has_paid_off(old_chance, advantage, gain, moves):
    preferences = one_to_three()
    given = tensor(1.0), tensor(1), *torch.tensor([[3.0], [advantage], [old_chance]])
    assert clipped_loss(preferences, *given, 0.1, 0.2).item() == approx(1 - gain - 0.1 * ENTROPY)
    clipped_loss(preferences, *given, 0, 0.2).backward()
    assert preferences.grad.any() == moves


def test_an_illegal_action_adds_nothing_to_the_entropy_or_its_gradient():
    preferences = tensor([0.0, -np.inf, 0.0])
    (found := entropy(preferences.log_softmax(1))).backward()
    assert (found.item(), *preferences.grad[0].tolist()) == approx((log(2), 0, 0, 0), abs=1e-6)


def rollout(rewards, discounts, stops, **others):
    given = {"rewards": rewards, "discounts": discounts, "stops": stops, **others}
    rows = {name: np.array([row]) for name, row in given.items()}
    blank = np.zeros((1, len(rewards)), np.int64)
    return Rollout(**dict.fromkeys(Rollout._fields, blank) | Rollout._field_defaults | rows)


@pytest.mark.parametrize(
    ("second_discount", "second_stops", "lambda_", "returns"),
    [
        (0.5, False, 1, [1 + 2 / 2 + 4 / 4 + 40 / 8, 2 + 4 / 2 + 40 / 4, 4 + 40 / 2]),
        (0.0, True, 1, [1 + 2 / 2, 2, 24]),
        (0.5, True, 1, [1 + 2 / 2 + 20 / 4, 2 + 20 / 2, 24]),
        (0.5, False, 0, [1 + 10 / 2, 2 + 20 / 2, 24]),
        (0.5, False, 0.5, [1 + (10 + 13) / 4, 2 + (20 + 24) / 4, 24]),
    ],
    ids=["unbroken", "an end", "a step limit", "λ 0", "λ ½"],
)
def test_a_return_looks_as_far_as_its_episode_goes(second_discount, second_stops, lambda_, returns):
    steps = rollout([1, 2, 4], [0.5, second_discount, 0.5], [False, second_stops, True])
    ahead = look_ahead(steps, np.array([[10, 20, 40]]), lambda_)
    assert (steps.rewards + steps.discounts * ahead)[0].tolist() == returns


def learner(name, **settings):
    """Everywhere, its target network says Q = (−5, 3), and its own says Q = (7, 1) and V = 2."""
    run = new_run(FORK, name, **settings)
    run.team.frozen[-3:], run.team.weights.online[-3:] = (-5, 3, 0), (7, 1, 2)
    with run.thinking() as agent:
        return agent, run.setup.values_at(0) | {"worker": 0}, np.random.default_rng(0)


@pytest.mark.parametrize(
    ("name", "ahead"),
    [
        ("async-q", [3, -5, 3]),  # in B, the one legal action's −5
        ("async-sarsa", [-5, -5, 3]),
        ("async-n-step-q", [1 + 2.5 / 2, 1 + 3 / 2, 3]),
        *((name, [1 + 2 / 2, 1 + 2 / 2, 2]) for name in ("a3c", "paac", "ppo")),
    ],
)
def test_what_each_method_holds_a_step_to(name, ahead):
    agent, *rest = learner(name)
    steps = rollout(
        [1, 1, 1],
        [0.5] * 3,
        [False, False, True],
        observations=[A, A, B],
        actions=[Y, X, X],
        next_observations=[A, B, A],
        values=[2.0] * 3,
        worth=[0.5] * 3,
        next_actions=Y,
    )
    assert agent.learn(steps, *rest)[0][0] == approx(ahead)


@pytest.mark.parametrize(("next_action", "ahead"), [(Y, 9), (-1, 2)])
def test_paac_takes_the_value_that_came_with_its_next_action_unless_a_limit_came_first(
    next_action, ahead
):
    agent, *rest = learner("paac")
    steps = rollout([1], [0.5], [True], values=[2.0], next_actions=next_action, last_values=9.0)
    assert agent.learn(steps, *rest)[0].tolist() == [[ahead]]


def test_sarsa_does_not_take_the_next_episodes_action_for_its_own():
    agent, *rest = learner("async-sarsa", epsilon=0)
    steps = rollout([1, 1], [0.5] * 2, [True] * 2, actions=[Y, Y], next_actions=-1)
    assert agent.learn(steps, *rest)[0].tolist() == [[-5, -5]]  # x, which it would have taken


def test_each_worker_has_its_own_epsilon():
    agent, now, rng = learner("async-q", epsilon=0.1)
    choices = [agent.act(np.full(4_000, A), now | {"worker": n}, rng) for n in range(3)]
    assert [each.exploring for each in choices] == approx([0.1, 0.01, 0.5], rel=0.01)
    assert [each.actions.mean() for each in choices] == approx([0.05, 0.005, 0.25], abs=0.02)


@pytest.mark.parametrize("name", PARALLEL)
def test_ties_are_split_evenly_among_the_legal_actions(name):
    run = new_run(FORK, name)
    with run.thinking() as agent:
        now = run.setup.values_at(0) | {"worker": 0, "epsilon": 0}
        actions = agent.act(np.repeat([A, B], 2_000), now, np.random.default_rng(0)).actions
    assert (actions[:2_000].mean(), actions[2_000:].max()) == (approx(0.5, abs=0.04), X)


@pytest.mark.parametrize(("kind", "epsilon"), [(SharedRmsProp, 1e-6), (PaperRmsProp, 0.1)])
def test_rmsprop_shares_its_statistics_and_adds_to_what_others_have_written(kind, epsilon):
    layers = [Layer((1, 1))]
    weights = new_weights(layers, np.random.default_rng(0))
    first, second = kind(layers, weights), kind(layers, weights)
    for network, slope in (first, 2.0), (second, -1.0):
        network.descend(network(np.zeros((1, 1), np.float32)), np.array([[slope]]), 0.5)
    squares = 0.01 * 2**2, 0.99 * 0.01 * 2**2 + 0.01
    moves = -0.5 * 2 / (squares[0] + epsilon) ** 0.5, 0.5 / (squares[1] + epsilon) ** 0.5
    assert (weights.square[1], weights.online[1]) == approx((squares[1], sum(moves)), rel=1e-5)
    assert (first.flat[1], second.flat[1]) == approx((moves[0], sum(moves)), rel=1e-5)
