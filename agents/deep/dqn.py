"""DQN: Q-learning with a network, a replay buffer and a frozen target (Mnih et al., 2015)."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from torch import Tensor

from .agent import Now, Reading
from .inputs import Inputs
from .network import Network, TrainedNetwork, duel
from .parts import ValueParts, q_layers
from .replay import Experience


class DQN:
    def __init__(self, parts: ValueParts, inputs: Inputs, settings: Mapping[str, Any]) -> None:
        self.replay, self.lessons, self.inputs = parts.replay, parts.lessons, inputs
        self.online = TrainedNetwork(q_layers(inputs, settings), parts.weights)
        self.frozen = Network(q_layers(inputs, settings), parts.frozen)
        self.unit, self.dueling = float(parts.unit[0]), settings.get("dueling") == "on"

    def act(self, observation: NDArray, now: Now, rng: Generator) -> tuple[int, bool]:
        """ε-greedy. Returns the action, and whether it explored."""
        observations, explores = observation[None], rng.random() < now["epsilon"]
        worth = self.inputs.mask(observations) if explores else self.q(self.online, observations)
        best = max(row := worth[0].tolist())
        choices = [action for action, value in enumerate(row) if value == best]
        return choices[int(rng.random() * len(choices))], explores

    def learn(self, step: Experience, now: Now, rng: Generator) -> bool:
        """Returns whether the network changed."""
        self.replay.add(step)
        steps = int(self.replay.added[0])
        if steps % now["freeze_steps"] == 0:
            self.freeze()
        if steps < now["warm_up"] or steps % now["update_every"]:
            return False
        if now["replay"] == "on":
            self.update(self.random_slots(now["batch"], rng), now)
        else:
            self.update(self.replay.newest(now["update_every"]), now)
        return True

    def end_episode(self, now: Now, rng: Generator) -> bool:
        self.replay.close_episode()
        return False

    def update(self, slots: NDArray[np.int64], now: Now) -> None:
        """One step down the mean of (r + γ max Q⁻(s′,·) − Q(s,a))² over these transitions."""
        replay = self.replay
        reward, discount, last = replay.follow(slots, now["rewards"], now["gamma"], now.get("n", 1))
        bootstrap = self.bootstrap(replay.next_observations[last], now)
        outputs = self.head(self.online(self.inputs.encode(replay.observations[slots])))
        taken = np.arange(len(slots)), replay.slots["action"][slots]
        old = self.unit * outputs.detach().cpu().numpy()[taken]
        error = reward + discount * bootstrap - old

        slopes = np.zeros(outputs.shape, np.float32)  # only the actions that were taken count
        slopes[taken] = -2 * error / (self.unit * len(slots))
        self.online.descend(outputs, slopes, now["alpha"])
        loss = float(error @ error) / len(slots)
        self.lessons.note(loss, now["gamma"], slots, last, old, reward, discount, bootstrap)

    def bootstrap(self, observations: NDArray, now: Now) -> NDArray:
        judged = self.q(self.online if now.get("target") == "off" else self.frozen, observations)
        # Double Q: the online network picks the action, and the other only says what it is worth.
        picked = self.q(self.online, observations) if now.get("double") == "on" else judged
        return judged[np.arange(len(judged)), picked.argmax(1)]

    def freeze(self) -> None:
        self.frozen.flat.copy_(self.online.flat)
        self.lessons.tally["frozen_at"] = self.replay.added

    def random_slots(self, count: int, rng: Generator) -> NDArray[np.int64]:
        return (rng.random(count) * self.replay.size).astype(np.int64)

    def head[Outputs: (Tensor, NDArray)](self, outputs: Outputs) -> Outputs:
        """Q in units, and one last column to be ignored."""
        return duel(outputs) if self.dueling else outputs

    def q(self, network: Network, observations: NDArray) -> NDArray:
        outputs = self.head(network.predict(self.inputs.encode(observations)))
        return self.unit * outputs[:, :-1] + self.inputs.mask(observations)

    def read(self, observations: NDArray) -> Reading:
        return Reading(self.q(self.online, observations), self.q(self.frozen, observations))

    def write_back(self) -> None:
        self.online.write_back()
        self.frozen.write_back()
