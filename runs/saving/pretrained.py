"""Shipped agents: the playing weights of some stages of one run, as safetensors.

`python -m bellmap.runs.saving.pretrained NAME FILE…` makes one of the files that `train` saved.
"""

import json
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import safe_open
from safetensors.numpy import save_file

from ... import agents
from ...agents.atari.parts import playing_weights
from ...worlds.errors import unknown
from ...worlds.loading import load_world
from ..atari.atari_run import AtariRun
from ..curves import Curves
from ..evaluating import evaluate_run
from ..setup import Setup
from ..snapshots import Snapshot, resume, take_snapshot
from .recipe import SetupJson, setup_of, setup_to_json
from .run_file import Saved, read_run
from .signs import PREFIX

FOLDER = Path(agents.__file__).with_name("pretrained")
GAMES_TO_EVALUATE = 30
INVITATION = "This agent has been trained already. The timeline holds its younger selves."


def shipped() -> list[str]:
    return sorted(path.stem for path in FOLDER.glob("*.safetensors"))


def game_and_agent(name: str) -> tuple[str, str]:
    """A shipped agent is named GAME-AGENT or, if it is `dqn`, only GAME."""
    game, _, agent = name.removeprefix(PREFIX).partition("-")
    return game, agent or "dqn"


def pretrained(text: str) -> Saved:
    """At its last stage, with a new optimiser."""
    if (name := text.removeprefix(PREFIX).lower()) not in shipped():
        raise unknown("pretrained agent", name, shipped())
    with safe_open(FOLDER / f"{name}.safetensors", "numpy") as file:
        record = json.loads(file.metadata()["record"])
        setup, stages = setup_of(SetupJson.model_validate(record["setup"]), ()), []
        setup = replace(setup, world=replace(setup.world, teaches=INVITATION))
        for stage in record["stages"]:
            run, steps = AtariRun(setup), stage["steps"]
            network, weights = run.network, file.get_tensor(f"{steps}.weights")
            network.weights.online[:] = network.steady[:] = weights
            network.background[:] = file.get_tensor(f"{steps}.background")
            run.now["steps"], run.clock.seconds[0] = steps, stage["seconds"]
            stages.append(take_snapshot(run))
    head = stages.pop()
    return Saved(setup, (), head, Curves(), head.steps, PREFIX + name, stages=tuple(stages))


def ship(name: str, paths: list[Path]) -> dict[str, Any]:
    """Returns the record that goes with the weights."""
    tensors, stages = dict[str, np.ndarray](), []
    runs = sorted((read_run(p.read_bytes(), p.name) for p in paths), key=lambda r: r.head.steps)
    origin: Snapshot | None = None
    for before, saved in zip([None, *runs], runs, strict=False):
        if before and before.head.setup.values != saved.head.setup.values:
            origin = before.head  # it was trained further from there, with other settings
        run = resume(saved.head, saved.setup, saved.edits)
        assert isinstance(run, AtariRun)
        tensors[f"{run.steps}.weights"] = playing_weights(run.network, run.design)
        tensors[f"{run.steps}.background"] = run.network.background
        seconds = round(float(run.clock.seconds[0]), 1)
        stages.append(
            {"steps": run.steps, "seconds": seconds, "command": _command(saved.head, origin)}
        )
    last = runs[-1].head
    scores = evaluate_run(resume(last, last.setup, ()), GAMES_TO_EVALUATE, 0)
    record = {"setup": setup_to_json(last.setup), "stages": stages, "scores": scores.tolist()}
    save_file(tensors, FOLDER / f"{name}.safetensors", {"record": json.dumps(record)})
    return record


def _command(stage: Snapshot, origin: Snapshot | None) -> str:
    setup = stage.setup
    if origin:
        start, plain = f"{origin.steps}.bellmap", origin.setup.values
    else:
        game = f"atari:{getattr(setup.world, 'id', '')}"
        start = f"{game} --agent {setup.method.name} --seed {setup.values['seed']}"
        plain = Setup.of(load_world(game), setup.method).values | {"seed": setup.values["seed"]}
    changed = "".join(f" --set {n}={v}" for n, v in setup.values.items() if v != plain[n])
    steps = stage.steps - (origin.steps if origin else 0)
    return f"bellmap train {start} --steps {steps}{changed} --save {stage.steps}.bellmap"


if __name__ == "__main__":
    print(json.dumps(ship(sys.argv[1], [Path(word) for word in sys.argv[2:]]), indent=1))
