"""A network that only plays: for the game on show, and for scoring."""

import torch
from numpy.random import Generator
from numpy.typing import NDArray

from ...worlds.emulator import Bytes
from ..deep.choosing import by_chance, chances_of, epsilon_greedy
from ..deep.network import Network
from .inputs import GameInputs
from .parts import AtariParts, Design, playing_weights

EPSILON = 0.01


class _OnTheCpu(Network):
    """It plays while another thread trains, and Apple's GPUs cannot be used by two at once."""

    anywhere = False


class Player:
    def __init__(self, parts: AtariParts, design: Design) -> None:
        self.network = _OnTheCpu(design.layers, playing_weights(parts, design))
        self.inputs, self._samples = GameInputs(design, parts.background), design.samples

    def judge(self, stacks: Bytes) -> tuple[NDArray, NDArray]:
        """For each stack, Q or the policy's chances by action; and V."""
        outputs = self.network.predict(self.inputs.encode(stacks))
        worth = outputs[:, :-1]
        if not self._samples:
            return worth, worth.max(1)
        return chances_of(worth), outputs[:, -1]

    def choose(self, worth: NDArray, rng: Generator) -> NDArray:
        """A policy draws its actions: its likeliest can lose the same point again and again."""
        return by_chance(worth, rng) if self._samples else epsilon_greedy(worth, EPSILON, rng)

    def saliency(self, stack: Bytes) -> NDArray:
        """By pixel, or by byte of memory: how much V owes to it, as slope × input."""
        inputs = self.network.tensor(self.inputs.dense(stack[None])).requires_grad_()
        outputs = self.network(self.inputs.arranged(inputs))[0]
        value = outputs[-1] if self._samples else outputs[:-1].max()
        [slopes] = torch.autograd.grad(value, inputs)
        return (slopes * inputs.detach())[0].abs().sum(1).cpu().numpy()
