"""In the worker: a thread trains flat out, while the server's calls play the game on show."""

import sys
import threading
import time
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np

from ...agents.parallel.parts import Seats
from ...worlds.emulator import Bytes
from ...worlds.errors import InputError
from ..deep.network_run import torch_module
from ..deep.worker import Original
from ..run import ENDLESS, Stretch
from ..setup import Setup
from ..streams import seeded_streams
from .atari_run import AtariRun
from .show import Show, Sight

if TYPE_CHECKING:
    from ...agents.atari.player import Player

STUDIOS_KEPT = 2
SECONDS_A_LEASE = 3.0
"""Training stops by itself this long after the server last asked for it."""
SECONDS_A_SLICE = 0.05
COPIED_BYTES_A_SECOND = 5_000_000
SURPRISES = 3
SHOW_STREAM = 2**61

Arrays = dict[str, np.ndarray]
Wish = Literal["step", "back", "new-game"] | int
"""A number is one step with that action."""


class Order(NamedTuple):
    key: int
    original: Original | None
    setup: Setup | None
    """Given after an edit."""
    training: bool
    watched: bool
    wishes: list[Wish]
    held: int | None
    salient: bool
    younger: Arrays | None
    """A checkpoint's arrays, to be shown from now on; empty to go back to the latest."""


class Surprise(NamedTuple):
    """A transition with a large error: its frames, its action, and the terms of its target."""

    stack: Bytes
    action: int
    terms: np.void


class State(NamedTuple):
    arrays: Arrays
    facts: dict[str, Any]
    surprises: list[Surprise]


class Report(NamedTuple):
    steps: int
    buffered: int
    sight: Sight | None
    state: State | None
    """Only when there is a newer one."""
    refusal: str
    seats: Seats | None
    """A parallel method's, without their rollouts."""


class Studio:
    def __init__(self, original: Original) -> None:
        self._run = run = AtariRun(original.setup)
        run.load(original.arrays, original.facts)
        rng = seeded_streams(run.setup.values["seed"] + SHOW_STREAM).world
        self._show = Show(run.game, run.design.size, rng)
        self._latest, self._younger = self._player(original.arrays), None
        self._thread = threading.Thread()
        self._until, self._refusal = 0.0, ""
        self._states: list[State] = []

    def serve(self, order: Order) -> Report:
        run, show = self._run, self._show
        if order.setup:
            run.setup = order.setup
            show.game = run.game
        self._keep_training(order.training and not self._refusal)
        state = None
        while self._states:
            state = self._states.pop(0)
        if state:
            self._latest = self._player(state.arrays)
        if order.younger is not None:
            self._younger = self._player(order.younger) if order.younger else None
        refusal, self._refusal = self._refusal, ""
        buffered = run.replay.size if run.replay else 0
        seats = run.seats and run.seats.for_show()
        return Report(run.steps, buffered, self._play(order), state, refusal, seats)

    def stop(self) -> None:
        self._keep_training(False)

    def _play(self, order: Order) -> Sight | None:
        if not order.watched:
            return None
        show, player = self._show, self._younger or self._latest
        with torch_module("deep.network").small_steps():
            for wish in order.wishes:
                if wish == "back":
                    show.back()
                elif wish == "new-game":
                    show.new_game()
                else:
                    show.step(player, order.held if wish == "step" else wish)
            if order.training:
                show.play(player, order.held)
            else:
                show.settle(player)
            return show.sight(player, order.salient)

    def _player(self, arrays: Arrays) -> Player:
        """With weights of its own, which no other thread is changing."""
        parts = self._run.network
        own = parts._replace(
            weights=parts.weights._replace(online=arrays["network.weights.online"]),
            steady=arrays["network.steady"],
            background=arrays["network.background"],
        )
        return self._run.player(own)

    def _keep_training(self, training: bool) -> None:
        self._until = time.monotonic() + SECONDS_A_LEASE if training else 0.0
        if training and not self._thread.is_alive():
            self._thread = threading.Thread(target=self._train, daemon=True)
            self._thread.start()
        elif not training and self._thread.is_alive():
            self._thread.join()

    def _train(self) -> None:
        run, due = self._run, 0.0
        try:
            while time.monotonic() < self._until:
                run.cover(Stretch(ENDLESS // 2, seconds=SECONDS_A_SLICE))
                if time.monotonic() > due:
                    due = time.monotonic() + self._publish() / COPIED_BYTES_A_SECOND
        except InputError as error:
            self._refusal = str(error)
        finally:
            self._publish()

    def _publish(self) -> int:
        """Returns its size in bytes."""
        run, arrays = self._run, self._run.copied_arrays()
        self._states.append(State(arrays, run.facts(), _surprises(run)))
        return sum(array.nbytes for array in arrays.values())


def _surprises(run: AtariRun) -> list[Surprise]:
    lessons = run.network.lessons
    if not run.replay or run.replay.size < run.setup.values["warm_up"]:
        return []
    replay, samples = run.replay, lessons.samples[: lessons.tally["samples"][0]]
    samples = samples[np.unique(samples["slot"], return_index=True)[1]]
    errors = samples["reward"] + samples["discount"] * samples["bootstrap"] - samples["old"]
    largest = samples[np.argsort(-np.abs(errors))[:SURPRISES]]
    stacks, actions = replay.stacks(largest["slot"]), replay.at(largest["slot"])["action"].tolist()
    return list(map(Surprise, stacks, actions, largest, strict=False))


_studios: dict[int, Studio] = {}


def serve_order(order: Order) -> Report | None:
    """None if it was sent no original, and has no studio under this key."""
    studio = _studios.pop(order.key, None)
    if studio is None and order.original:
        sys.setswitchinterval(0.001)  # or the show could wait 5 ms at a time for the training
        studio = Studio(order.original)
    if studio is None:
        return None
    _studios[order.key] = studio
    if len(_studios) > STUDIOS_KEPT:
        _studios.pop(next(iter(_studios))).stop()
    return studio.serve(order)
