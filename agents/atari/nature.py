"""DQN as in "Human-level control through deep reinforcement learning" (Mnih et al., 2015)."""

import numpy as np
import torch
from numpy.random import Generator
from numpy.typing import NDArray
from torch import Tensor

from ...worlds.emulator import Bytes
from ..deep.agent import Now
from ..deep.layout import Singles
from ..deep.network import Network, RmsPropNetwork, TrainedNetwork, duel
from .frames import STACK, Frames, Places, rewards_of, sample_evenly, scale_frames
from .parts import AtariParts, Design


class NatureDQN:
    trained: type[TrainedNetwork] = RmsPropNetwork
    dueling = False

    def __init__(self, parts: AtariParts, design: Design) -> None:
        self.parts, self.design = parts, design
        self.online = self.trained(design.layers, parts.weights)
        self.steady = Network(design.layers, parts.steady)
        self.player: Network = self.online

    def act(self, replay: Frames, epsilon: float, rng: Generator) -> NDArray[np.int64]:
        """ε-greedy, in every game at once."""
        q = self.q(self.player, replay.stacks(replay.newest))
        np.asarray(replay.slots)["value"][replay.newest % len(replay.slots)] = q.max(1)
        explores = rng.random((len(q), 1)) < epsilon
        return ((explores | (q == q.max(1, keepdims=True))) + rng.random(q.shape)).argmax(1)

    def learn(self, replay: Frames, steps: int, now: Now, rng: Generator) -> None:
        """Whatever is due, now that each game has taken one more step, making `steps` in all."""
        every = now["update_every"]
        if replay.size >= min(now["warm_up"], len(replay.slots)):
            for _ in range(steps // every - (steps - replay.games) // every):
                self.update(replay, now, rng)

    def update(self, replay: Frames, now: Now, rng: Generator) -> None:
        """One step down the Huber loss of y − Q(s,a), where y = r + γ max Q⁻(s′,·)."""
        places, rewards = np.empty(now["batch"], np.int64), np.empty(now["batch"])
        sample_evenly(replay, rng.random(len(places)), places)
        slots = replay.at(places)
        rewards_of(slots.view(np.recarray), now["payoff"], rewards)
        bootstrap = self.q(self.steady, replay.stacks(places + replay.games)).max(1)
        discount = now["gamma"] * ~slots["ends"]
        q = self.outputs(self.online, self.encode(replay.stacks(places)))
        self.descend(q, places, slots["action"], rewards, discount, bootstrap, now)
        if self.parts.lessons.tally["updates"][0] % now["freeze_updates"] == 0:
            self.steady.flat.copy_(self.online.flat)

    def descend(
        self,
        q: Tensor,
        places: Places,
        actions: NDArray,
        reward: NDArray,
        discount: NDArray,
        bootstrap: NDArray,
        now: Now,
    ) -> NDArray:
        """Move the taken actions' Q toward reward + discount × bootstrap. Returns the errors."""
        taken = np.arange(len(places)), actions
        old = q.detach().cpu().numpy()[taken]
        error = reward + discount * bootstrap - old
        clipped, slopes = error.clip(-1, 1), np.zeros(q.shape, np.float32)
        slopes[taken] = -clipped / len(places)  # the Huber loss's slope is the clipped error
        self.online.descend(q, slopes, now["alpha"])
        loss = float(np.mean(clipped * (error - clipped / 2)))
        self.parts.lessons.note(
            loss, now["gamma"], places, places, old, reward, discount, bootstrap
        )
        return error

    def encode(self, stacks: Bytes) -> Singles:
        inputs = np.empty((len(stacks), stacks.shape[2], STACK), np.float32)
        scale_frames(stacks, inputs)
        return inputs

    def outputs(self, network: Network, inputs: Singles | Tensor) -> Tensor:
        x, side = torch.as_tensor(inputs, device=network.device), self.design.side
        x = x.view(-1, side, side, STACK).permute(0, 3, 1, 2) if side else x.flatten(1)
        return (duel(network(x)) if self.dueling else network(x))[:, :-1]

    @torch.inference_mode()
    def q(self, network: Network, stacks: Bytes) -> NDArray:
        return self.outputs(network, self.encode(stacks)).cpu().numpy()

    def saliency(self, network: Network, stack: Bytes) -> NDArray:
        """By pixel, or by byte of memory: how much max Q owes to it, as slope × input."""
        inputs = network.tensor(self.encode(stack[None])).requires_grad_()
        [slopes] = torch.autograd.grad(self.outputs(network, inputs).max(), inputs)
        return (slopes * inputs.detach())[0].abs().sum(1).cpu().numpy()

    def write_back(self) -> None:
        self.online.write_back()
        self.steady.write_back()
