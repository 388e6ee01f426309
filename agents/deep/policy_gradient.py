"""REINFORCE and actor-critic with networks. `gradients/ladder.py` weighs the steps."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import torch
from numpy.random import Generator
from numpy.typing import NDArray
from scipy.special import softmax

from ..compiled import interpreted
from ..gradients.ladder import LEARNED, RUNGS, close_episode, weigh_batch
from ..gradients.variance import ladder_scores, rung_weights
from .agent import Now, Reading
from .inputs import Inputs
from .network import TrainedNetwork
from .parts import PolicyParts, policy_layers, q_layers
from .replay import Experience

CRITIC_RATE, CRITIC_BATCH, CRITIC_UPDATES = 0.003, 256, 40


class Reinforce:
    bootstraps = False

    def __init__(self, parts: PolicyParts, inputs: Inputs, settings: Mapping[str, Any]) -> None:
        self.replay, self.batch, self.scores = parts.replay, parts.batch, parts.scores
        self.actor = TrainedNetwork(policy_layers(inputs, settings), parts.weights)
        self.critic = TrainedNetwork(q_layers(inputs, settings), parts.critic)
        self.inputs, self.unit = inputs, float(parts.unit[0])
        self.gathered, self.tally = np.asarray(parts.batch.gathered), np.asarray(parts.batch.tally)

    def act(self, observation: NDArray, now: Now, rng: Generator) -> tuple[int, bool]:
        running = self.chances(observation[None])[0].cumsum()
        return int(running[:-1].searchsorted(rng.random(), "right")), False

    def learn(self, step: Experience, now: Now, rng: Generator) -> bool:
        self.replay.add(step)
        self.gathered[place := self.tally["steps"][0]] = 0  # it may hold an earlier batch
        held = self.gathered[place]
        held["state"], held["pair"], held["next_state"] = step.step
        held["reward_index"], held["noise"] = step.reward_index, step.noise
        held["ends"], held["last"] = step.ends, False
        self.tally["steps"] += 1
        return self.tally["steps"][0] == len(self.gathered) and self.end_episode(now, rng)

    def end_episode(self, now: Now, rng: Generator) -> bool:
        if not interpreted(close_episode)(self.batch, now["batch_episodes"]):
            return False
        slots = self.replay.newest(self.tally["steps"][0])
        seen, ahead = self.replay.observations[slots], self.replay.next_observations[slots]
        actions = self.replay.slots["action"][slots].astype(np.int64)
        self.consult_critic(self.gathered[: len(slots)], seen, actions, ahead)
        rung = RUNGS.index(now["advantage" if self.bootstraps else "weight"])
        weigh_batch(self.batch, now["rewards"], rung, now["gamma"], int(now["fade"] == "on"))
        steps = np.asarray(self.batch.used)[: len(slots)]
        self.train_actor(steps, seen, actions, now)
        self.train_critic(steps, seen, actions, ahead, now, rng)
        return True

    def consult_critic(
        self, steps: NDArray, seen: NDArray, actions: NDArray, ahead: NDArray
    ) -> None:
        estimates = self.estimates(seen)
        steps["value"], steps["q"] = estimates[:, -1], estimates[np.arange(len(steps)), actions]
        steps["next_value"] = self.estimates(ahead)[:, -1]

    def train_actor(self, steps: NDArray, seen: NDArray, actions: NDArray, now: Now) -> None:
        """One step up the mean of Σ weight × log π(a|s) over the batch's episodes."""
        self.measure_ladder(steps, seen, actions, now)
        log_chances = self.actor(self.inputs.encode(seen)).log_softmax(1)
        taken = log_chances.gather(1, self.actor.tensor(actions[:, None]))[:, 0]
        weights, fades = (
            self.actor.tensor(steps[n].astype(np.float32)) for n in ("weight", "fade")
        )
        entropy = -(log_chances.exp() * log_chances).sum(1)
        gain = weights * taken + now["entropy"] * fades * entropy
        slopes = np.full(len(steps), -1 / (self.unit * self.tally["used_episodes"][0]))
        self.actor.descend(gain, slopes, now["alpha"])

    def train_critic(
        self,
        steps: NDArray,
        seen: NDArray,
        actions: NDArray,
        ahead: NDArray,
        now: Now,
        rng: Generator,
    ) -> None:
        """Regress V(s) and Q(s,a) on the return or, for actor-critic, on r + γV(s′)."""
        for _ in range(CRITIC_UPDATES):
            some = (rng.random(CRITIC_BATCH) * len(steps)).astype(np.int64)
            target = steps["to_go"][some]
            if self.bootstraps:
                rest = ~steps["ends"][some] * self.estimates(ahead[some])[:, -1]
                target = steps["reward"][some] + now["gamma"] * rest
            columns = np.column_stack([actions[some], np.full(len(some), self.inputs.actions)])
            outputs = self.critic(self.inputs.encode(seen[some]))
            outputs = outputs.gather(1, self.critic.tensor(columns))
            errors = target[:, None] / self.unit - outputs.detach().cpu().numpy()
            self.critic.descend(outputs, -errors / len(some), CRITIC_RATE)

    def measure_ladder(self, steps: NDArray, seen: NDArray, actions: NDArray, now: Now) -> None:
        """For the page: the gradients of the last layer, with Monte Carlo for the truth."""
        with torch.inference_mode():
            features = self.actor.hidden(self.inputs.encode(seen)).cpu().numpy()
        chances = self.chances(seen)
        steps["chance"] = chances[np.arange(len(steps)), actions]
        weights = rung_weights(steps, now["gamma"], self.tally["baseline"][0], now["fade"] == "on")
        unbiased = np.vstack([weights[: LEARNED + 1], weights[[LEARNED, LEARNED]]])
        scores = np.eye(self.inputs.actions)[actions] - chances
        self.scores[:] = ladder_scores(weights, unbiased, steps["last"], features, scores)

    def chances(self, observations: NDArray) -> NDArray:
        return softmax(self.actor.predict(self.inputs.encode(observations)), axis=1)

    def estimates(self, observations: NDArray) -> NDArray:
        """Q for each action, and then V."""
        return self.unit * self.critic.predict(self.inputs.encode(observations))

    def read(self, observations: NDArray) -> Reading:
        return Reading(self.chances(observations), self.estimates(observations)[:, -1:])

    def write_back(self) -> None:
        self.actor.write_back()
        self.critic.write_back()


class ActorCritic(Reinforce):
    bootstraps = True
