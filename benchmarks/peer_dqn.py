"""Stable-Baselines3's DQN: reads a task as JSON, and writes its steps a second."""

import json
import sys
import time
from importlib import import_module

import gymnasium
import torch
from stable_baselines3 import DQN
from stable_baselines3.common.env_util import make_atari_env
from stable_baselines3.common.vec_env import VecFrameStack


def main() -> None:
    task = json.load(sys.stdin)
    torch.set_num_threads(task["threads"])
    policy, env, shape = "MlpPolicy", task["id"], {"net_arch": [task.get("width")] * 2}
    if "NoFrameskip" in env:
        gymnasium.register_envs(import_module("ale_py"))
        policy, env, shape = "CnnPolicy", VecFrameStack(make_atari_env(env), 4), {}
    agent = DQN(
        policy,
        env,
        buffer_size=task.get("buffer", 100_000),
        batch_size=task["batch"],
        train_freq=task["update_every"],
        learning_starts=task["warm_up"],
        target_update_interval=task["freeze_steps"],
        exploration_initial_eps=task["epsilon"],
        exploration_final_eps=task["epsilon"],
        policy_kwargs=shape,
        device="cpu",
        seed=0,
    )
    agent.learn(task["untimed"])
    began = time.perf_counter()
    agent.learn(task["steps"], reset_num_timesteps=False)
    json.dump(task["steps"] / (time.perf_counter() - began), sys.stdout)


if __name__ == "__main__":
    main()
