"""One worker process of the asynchronous methods. It learns straight into the shared memory."""

import math
import traceback
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any, NamedTuple

from ...agents.parallel.parts import Team
from ...worlds.emulator import Bytes
from ...worlds.errors import InputError
from ..deep.network_run import torch_module
from ..deep.processes import follow_parent
from ..setup import Setup
from ..streams import seeded_streams
from .sharing import laid_over
from .training import Harvest, Together, Until

SECONDS_IDLE = 60
"""A worker that is given nothing to do for this long goes, and its memory with it."""
RUNS_KEPT = 4
LATELY = 0.05
"""The weight of the latest update in a worker's staleness."""


class Board(NamedTuple):
    """All that is in the shared memory."""

    team: Team
    background: Bytes


class Shift(NamedTuple):
    key: int
    """Tells one run from another."""
    setup: Setup | None
    """None if it is as at this worker's last shift."""
    plan: Board | None
    until: Until
    episodes: int
    """Those of all the workers at which to stop."""
    most_steps: float


class Hand:
    def __init__(self, setup: Setup, board: Board, worker: int) -> None:
        self._board, self._everyone = board, board.team.seats.records
        self._seat = self._everyone[worker]
        streams = seeded_streams(setup.values["seed"], worker, int(self._seat["steps"]))
        self._together = Together(setup, board.team, board.background, streams, worker)

    def work(self, setup: Setup, shift: Shift, harvest: Harvest) -> None:
        team, seat, everyone = self._board.team, self._seat, self._everyone
        network, every = self._together.agent.network, setup.values.get("freeze_steps", math.inf)
        network.catch_up()
        last, own, seen = (
            seat["steps"] + shift.most_steps,
            seat["updates"],
            everyone["updates"].sum(),
        )
        frozen_at = self._together.played // every

        def goes_on() -> bool:
            nonlocal own, seen, frozen_at
            if seat["updates"] > own:
                updates = everyone["updates"].sum()
                seat["staleness"] += LATELY * (updates - seen - 1 - seat["staleness"])
                own, seen = seat["updates"], updates
            if (due := self._together.played // every) > frozen_at:
                team.frozen[:], frozen_at = team.weights.online, due
            wanted = sum(everyone["episodes"].tolist()) < shift.episodes
            return wanted and seat["steps"] < last

        self._together.play(setup, shift.until, harvest, goes_on)


def serve(worker: int, block: Any, line: Connection) -> None:  # noqa: ANN401
    """It answers once when it is ready, and then each shift with a harvest and any error."""
    follow_parent()
    hands, setup, plan = dict[int, Hand](), None, None
    with torch_module("deep.network").small_steps(), suppress(EOFError, ConnectionError):
        torch_module("parallel.asynchronous")
        line.send(None)
        while line.poll(SECONDS_IDLE):
            shift: Shift = line.recv()
            setup, plan, harvest = shift.setup or setup, shift.plan or plan, Harvest([], [])
            assert setup and plan
            try:
                hand = hands.pop(shift.key, None) or Hand(setup, laid_over(plan, block), worker)
                hands = dict([*hands.items()][1 - RUNS_KEPT :]) | {shift.key: hand}
                hand.work(setup, shift, harvest)
                error = None
            except (OverflowError, InputError) as refusal:
                error = refusal
            except Exception:  # were it to die of this, so would each that took its place
                error = RuntimeError(f"worker {worker + 1} failed:\n{traceback.format_exc()}")
            line.send((harvest, error))
