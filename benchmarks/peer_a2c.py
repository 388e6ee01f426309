"""Stable-Baselines3's A2C on Pong: reads a task as JSON, and writes its steps a second."""

import json
import sys
import time
from importlib import import_module

import gymnasium
import torch
from stable_baselines3 import A2C
from stable_baselines3.common.env_util import make_atari_env
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
from stable_baselines3.common.vec_env import DummyVecEnv, SubprocVecEnv, VecFrameStack
from torch import nn


class SmallNetwork(BaseFeaturesExtractor):
    """That of Mnih et al., 2013."""

    def __init__(self, space: gymnasium.Space) -> None:
        super().__init__(space, 256)
        convolutions = nn.Conv2d(4, 16, 8, 4), nn.ReLU(), nn.Conv2d(16, 32, 4, 2), nn.ReLU()
        self.layers = nn.Sequential(*convolutions, nn.Flatten(), nn.Linear(2592, 256), nn.ReLU())

    def forward(self, observations: torch.Tensor) -> torch.Tensor:
        return self.layers(observations)


def main() -> None:
    task = json.load(sys.stdin)
    gymnasium.register_envs(import_module("ale_py"))
    kind, options = DummyVecEnv, {}
    if task["processes"]:
        kind, options = SubprocVecEnv, {"start_method": "fork"}
    games = make_atari_env(
        "PongNoFrameskip-v4", task["environments"], vec_env_cls=kind, vec_env_kwargs=options
    )
    shape = {"features_extractor_class": SmallNetwork}
    agent = A2C(
        "CnnPolicy", VecFrameStack(games, 4), n_steps=task["n"], policy_kwargs=shape, device="cpu"
    )
    agent.learn(task["untimed"])
    began = time.perf_counter()
    agent.learn(task["steps"], reset_num_timesteps=False)
    json.dump(task["steps"] / (time.perf_counter() - began), sys.stdout)
    games.close()


if __name__ == "__main__":
    main()
