"""Stable-Baselines3's DQN: reads a task as JSON, and writes its steps a second."""

import json
import sys
import time

import torch
from stable_baselines3 import DQN


def main() -> None:
    task = json.load(sys.stdin)
    torch.set_num_threads(task["threads"])
    agent = DQN(
        "MlpPolicy",
        task["id"],
        batch_size=task["batch"],
        train_freq=task["update_every"],
        learning_starts=task["warm_up"],
        target_update_interval=task["freeze_steps"],
        exploration_initial_eps=task["epsilon"],
        exploration_final_eps=task["epsilon"],
        policy_kwargs={"net_arch": [task["width"]] * 2},
        device="cpu",
        seed=0,
    )
    agent.learn(task["untimed"])
    began = time.perf_counter()
    agent.learn(task["steps"], reset_num_timesteps=False)
    json.dump(task["steps"] / (time.perf_counter() - began), sys.stdout)


if __name__ == "__main__":
    main()
