"""Networks whose tensors are not their run's arrays, as on a GPU; and the optimiser of PAAC."""

import numpy as np
import pytest
import torch
from builders import new_run
from pytest import approx

from bellmap.agents.deep import network
from bellmap.agents.deep.layout import Layer, new_weights
from bellmap.agents.deep.soap import Soap
from bellmap.worlds.errors import InputError

ELSEWHERE = network.device_for(network.LARGE)
if ELSEWHERE == network.CPU:
    ELSEWHERE = torch.device("cpu", 0)  # torch copies to it, as to any other device
PONG, SMALL = "atari:pong", {"warm_up": 256, "buffer": 1_000, "batch": 8, "games": 2}


@pytest.mark.parametrize(
    ("world", "agent", "steps", "settings"),
    [
        (PONG, "dqn", 272, SMALL),
        (PONG, "dqn", 264, {"preset": "nature", **SMALL}),
        (PONG, "paac", 20, {"environments": 2}),
        (PONG, "paac", 20, {"preset": "paper", "environments": 2}),
        ("gym:CartPole-v1", "dqn", 70, {"warm_up": 64}),
        ("catch", "ppo", 64, {"environments": 2}),
    ],
)
def test_another_device_learns_the_same_and_hands_it_back(
    monkeypatch, world, agent, steps, settings
):
    changes = []
    for device in network.CPU, ELSEWHERE:
        monkeypatch.setattr(network, "device_for", lambda _, device=device: device)
        run = new_run(world, agent, **settings)
        weights = run.network.weights.online
        weights[-100:] = np.linspace(0, 0.1, 100)  # so that it has errors before any reward
        before = weights.copy()
        run.advance(steps)
        changes.append(weights - before)
    assert np.linalg.norm(changes[0] - changes[1]) < 0.1 * np.linalg.norm(changes[0])


def test_a_device_can_be_asked_for_by_name(monkeypatch):
    monkeypatch.setenv("BELLMAP_DEVICE", "cpu")
    assert network.device_for(network.LARGE) == network.CPU
    monkeypatch.setenv("BELLMAP_DEVICE", "abacus")
    with pytest.raises(InputError, match="'abacus', but torch can use"):
        network.device_for(1)


def test_soap_outruns_adam_on_inputs_that_go_together():
    rng, layers = np.random.default_rng(0), [Layer((4, 16))]
    mixing, truth = np.eye(16) + 0.5, rng.standard_normal((16, 4))
    losses = []
    for kind in network.SteadyAdam, Soap:
        weights = new_weights(layers, rng)
        trained, errors = kind(layers, weights), np.zeros(0)
        for _ in range(120):
            inputs = (rng.standard_normal((64, 16)) @ mixing).astype(np.float32)
            outputs = trained(inputs)
            errors = outputs.detach().numpy() - inputs @ truth
            trained.descend(outputs, errors / 64, 0.08)
        trained.write_back()
        losses.append(np.mean(errors**2))
        assert weights.updates[0] == approx(120) and (weights.square > 0).all()
    assert losses[1] < losses[0] / 4
