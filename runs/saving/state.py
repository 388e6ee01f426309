"""The stored form of a snapshot and of a run's curves."""

import math
from dataclasses import replace
from itertools import pairwise
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field

from ...agents.tabular.tables import NONE
from ...worlds.grid import Brush, Grid
from ...worlds.settings import Setting
from ..curves import Check, Curves, Mark
from ..learner_run import LearnerRun
from ..own.own_run import OwnRun
from ..setup import Setup
from ..snapshots import Snapshot, take_snapshot
from ..starting import blank_run
from .columns import Arrays, Column, pack_columns, unpack_columns
from .recipe import Json, SetupJson, setup_of, setup_to_json
from .soundness import check_state
from .strict import Count, Strict, require

Sfc64State = Annotated[
    list[Annotated[int, Field(ge=0, lt=2**64)]], Field(min_length=4, max_length=4)
]
Extended = float | Literal["inf", "-inf", "nan"]


class _LearnerFacts(Strict):
    generators: Annotated[list[Sfc64State], Field(min_length=2, max_length=2)]
    steps_at_last_move: Count | Literal[-1]
    steps_forgotten: Count
    changes_due: Count
    changes_made: list[Annotated[tuple[Count, Count], Field(strict=False)]]
    changed: list[Annotated[tuple[Count, Brush], Field(strict=False)]]
    overruled: list[Count]


class _SimulatorFacts(_LearnerFacts):
    episode_seed: Count
    actions: list[Count]


class _OwnFacts(_LearnerFacts):
    cuts: list[Count]
    behind: bool


class _OwnSimulatorFacts(_OwnFacts, _SimulatorFacts):
    pass


class _PlannerFacts(Strict):
    backup_stands: bool


class HeadJson(Strict):
    setup: SetupJson
    edits: Count
    facts: dict[str, Any]
    columns: list[Column]


class _Check(Strict):
    step: Count
    distance: Extended
    greedy_value: Extended
    optimal_value: Extended


class _Mark(Strict):
    step: Count
    episode: Count
    labels: dict[str, str]


class CurvesJson(Strict):
    checks: list[_Check]
    marks: list[_Mark]

    def opened(self) -> Curves:
        curves = Curves()
        for points in self.checks, self.marks:
            require(all(a.step < b.step for a, b in pairwise(points)), "a curve runs backward")
        for check in self.checks:
            numbers = check.distance, check.greedy_value, check.optimal_value
            curves.checks.points.append(Check(check.step, *map(float, numbers)))
        curves.marks.points = [Mark(mark.step, mark.episode, mark.labels) for mark in self.marks]
        return curves


def curves_to_json(curves: Curves) -> Json:
    def extended(number: float) -> float | str:
        return float(number) if math.isfinite(number) else str(float(number))

    checks = [
        {name: int(n) if name == "step" else extended(n) for name, n in check._asdict().items()}
        for check in curves.checks.points
    ]
    return {"checks": checks, "marks": [mark._asdict() for mark in curves.marks.points]}


def pack_head(head: Snapshot) -> tuple[Json, bytes]:
    listing, content = pack_columns(_essential(head.arrays))
    setup = setup_to_json(head.setup)
    return {"setup": setup, "edits": head.edits, "facts": head.facts, "columns": listing}, content


def unpack_head(data: HeadJson, content: memoryview, worlds: list[str], first: Setup) -> Snapshot:
    run = blank_run(setup_of(data.setup, worlds))
    run.first_setup, world = first, run.world
    same = world.has_states_of(first.world) and world.action_names == first.world.action_names
    same = same and (run.setup.method, run.setup.learns_q) == (first.method, first.learns_q)
    same = same and all(run.setup.values.get(s.name) == first.values[s.name] for s in _fixed(first))
    require(same, "its state belongs to another run")

    if isinstance(run, LearnerRun):
        own = isinstance(run, OwnRun)
        kinds = (_OwnFacts, _OwnSimulatorFacts) if own else (_LearnerFacts, _SimulatorFacts)
        facts = kinds[bool(getattr(run, "simulator", None))].model_validate(data.facts)
        changes = first.world.changes if isinstance(first.world, Grid) else ()
        require(facts.changes_due <= len(changes), "it awaits a change that its world lacks")
        world.check_states([*facts.overruled, *dict(facts.changed)])
    else:
        facts = _PlannerFacts.model_validate(data.facts)
    run.take_facts(facts.model_dump())

    arrays = run.arrays()
    unpack_columns(data.columns, content, arrays)
    check_state(run)
    _derive(arrays)
    return replace(take_snapshot(run), edits=data.edits)


def _fixed(setup: Setup) -> list[Setting]:
    """The settings that shape an agent's arrays."""
    return [setting for setting in setup.method.settings if not setting.live]


def _essential(arrays: Arrays) -> Arrays:
    """Without what follows from the rest, which would push a large map's file over the limit."""
    arrays = dict(arrays)
    arrays.pop("memory.place", None)
    arrays.pop("checkpoint", None)  # a pickle of a user's agent, which no file may hold
    if "memory.both" in arrays:
        del arrays["values"]
    if "memory.seen" in arrays:
        # Monte Carlo's ring has leftovers of earlier episodes here, which a rewind wipes.
        steps = arrays["memory.pending.steps"] = arrays["memory.pending.steps"].copy()
        steps["reward"][arrays["history.updates"]["stop_step"].max() :] = 0
    return arrays


def _derive(arrays: Arrays) -> None:
    if "memory.place" in arrays:
        known = arrays["memory.outcomes"]["pair"][: arrays["memory.known"][0]]
        arrays["memory.place"][:] = NONE
        arrays["memory.place"][known] = np.arange(len(known))
    if "memory.both" in arrays:
        arrays["values"][:] = (arrays["memory.both"][0] + arrays["memory.both"][1]) / 2
