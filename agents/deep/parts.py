"""All that a neural agent keeps, as NumPy arrays. torch works on them in place."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from ..gradients.ladder import LONGEST_BATCH, Batch, new_batch
from .inputs import Inputs
from .layout import Layer, Singles, Weights, layers_for, new_weights
from .replay import Replay, new_replay

LARGEST_BATCH = 512
LOSSES_KEPT = 256

SAMPLE = np.dtype(
    [("slot", np.int64), ("last_slot", np.int64)]
    + [(name, np.float64) for name in ("old", "reward", "discount", "bootstrap")]
)
LESSON = np.dtype(
    [(name, np.int64) for name in ("samples", "updates", "frozen_at", "loss_shift")]
    + [("gamma", np.float64), ("loss", np.float64)]
)


class Lessons(NamedTuple):
    """What the updates were made of, for the page to show."""

    samples: NDArray[np.void]
    """The terms of the latest batch."""
    tally: NDArray[np.void]
    """One record."""
    losses: NDArray[np.float64]
    """Summed in bins of `2 ** loss_shift` updates."""

    def note(self, loss: float, gamma: float, *terms: NDArray) -> None:
        """The terms are those of `SAMPLE`, in its order."""
        tally = self.tally[0]
        tally["samples"], tally["gamma"] = len(terms[0]), gamma
        samples = self.samples[: len(terms[0])]
        for name, column in zip(SAMPLE.names or (), terms, strict=True):
            samples[name] = column
        if tally["updates"] >> tally["loss_shift"] == LOSSES_KEPT:
            self.losses[:] = np.append(self.losses.reshape(-1, 2).sum(1), [0] * (LOSSES_KEPT // 2))
            tally["loss_shift"] += 1
        self.losses[tally["updates"] >> tally["loss_shift"]] += loss
        tally["loss"] = loss
        tally["updates"] += 1


def new_lessons() -> Lessons:
    return Lessons(np.zeros(LARGEST_BATCH, SAMPLE), np.zeros(1, LESSON), np.zeros(LOSSES_KEPT))


class ValueParts(NamedTuple):
    weights: Weights
    frozen: Singles
    """The target network: the weights as they were a while ago."""
    unit: NDArray[np.float64]
    """One number: the reward that an output of 1 stands for."""
    replay: Replay
    lessons: Lessons


class PolicyParts(NamedTuple):
    weights: Weights
    critic: Weights
    unit: NDArray[np.float64]
    replay: Replay
    """Here it only holds the observations of the batch being gathered."""
    batch: Batch
    scores: Singles
    """For each rung, the variance and the bias of its gradient on the last batch."""


def q_layers(inputs: Inputs, settings: Mapping[str, Any]) -> list[Layer]:
    """An output for each action, and one more for V."""
    return layers_for(inputs.shape, settings["width"], inputs.actions + 1)


def policy_layers(inputs: Inputs, settings: Mapping[str, Any]) -> list[Layer]:
    return layers_for(inputs.shape, settings["width"], inputs.actions)


def new_value_parts(
    inputs: Inputs, settings: Mapping[str, Any], unit: float, rng: Generator
) -> ValueParts:
    weights = new_weights(q_layers(inputs, settings), rng, inputs.active)
    replay = new_replay(settings["buffer"], inputs.example)
    return ValueParts(weights, weights.online.copy(), np.array([unit]), replay, new_lessons())


def new_policy_parts(
    inputs: Inputs, settings: Mapping[str, Any], unit: float, rng: Generator
) -> PolicyParts:
    actor = new_weights(policy_layers(inputs, settings), rng, inputs.active)
    critic = new_weights(q_layers(inputs, settings), rng, inputs.active)
    replay, scores = new_replay(LONGEST_BATCH, inputs.example), np.zeros((2, 6), np.float32)
    return PolicyParts(
        actor, critic, np.array([unit]), replay, new_batch(len(replay.slots)), scores
    )
