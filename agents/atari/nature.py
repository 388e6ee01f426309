"""DQN as in "Human-level control through deep reinforcement learning" (Mnih et al., 2015)."""

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from torch import Tensor

from ...worlds.emulator import Bytes
from ..deep.agent import Now
from ..deep.choosing import epsilon_greedy
from ..deep.network import Network, RmsPropNetwork, TrainedNetwork
from .frames import Frames, Places, rewards_of, sample_evenly
from .inputs import GameInputs
from .parts import AtariParts, Design


class NatureDQN:
    trained: type[TrainedNetwork] = RmsPropNetwork

    def __init__(self, parts: AtariParts, design: Design) -> None:
        self.parts, self.inputs = parts, GameInputs(design, parts.background)
        self.online = self.trained(design.layers, parts.weights)
        self.steady = Network(design.layers, parts.steady)
        self.player = self.steady if design.averages else self.online

    def act(self, replay: Frames, epsilon: float, rng: Generator) -> NDArray[np.int64]:
        """ε-greedy, in every game at once."""
        q = self.q(self.player, replay.stacks(replay.newest))
        np.asarray(replay.slots)["value"][replay.newest % len(replay.slots)] = q.max(1)
        return epsilon_greedy(q, epsilon, rng)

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
        q = self.online(self.inputs.encode(replay.stacks(places)))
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

    def q(self, network: Network, stacks: Bytes) -> NDArray:
        return network.predict(self.inputs.encode(stacks))[:, :-1]

    def write_back(self) -> None:
        self.online.write_back()
        self.steady.write_back()
