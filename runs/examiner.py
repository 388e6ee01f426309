"""Holds a live run against the exact answer, in the background."""

import math
import time
from collections.abc import Callable
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from ..agents.exact.solver import Solution, evaluate, reachable_states, solve
from ..worlds.table import Flags
from ..worlds.world import World
from .curves import Check, Series
from .learned import Learned
from .run import Run
from .setup import Setup

CHECKS_SHARE_OF_A_CORE = 0.03
SECONDS_BETWEEN_CHECKS = 0.03

_threads = ThreadPoolExecutor(4, "examiner")


class Question(NamedTuple):
    """All that the exact answer depends on."""

    world: World
    epsilon: float
    policy: object
    """What fixes the policy that is being predicted, if one is."""


@dataclass(frozen=True)
class Answer:
    question: Question
    exact: Solution
    """What the method should converge to."""
    optimal_value: float
    reachable: Flags


class Examiner:
    def __init__(self, wake: Callable[[], None]) -> None:
        self.share_of_a_core = CHECKS_SHARE_OF_A_CORE
        """For checks."""
        self._wake = wake
        self._question: Question | None = None
        self._solving: Future[Answer | None] | None = None
        self._answer: Answer | None = None
        self._checking: tuple[Future[tuple[Check, float]], Series[Check]] | None = None
        self._checked: object = None
        self._checked_at = self._check_seconds = 0.0

    def answer(self, run: Run) -> Answer | None:
        """The answer for the run as it is now. It is None while solving, and never stale."""
        if self._answer and self._answer.question == _question_of(run):
            return self._answer
        return None

    def stop(self) -> None:
        """Abandon any solving."""
        self._question = None

    def collect(self) -> bool:
        """Take in the work that has finished. True if there was any."""
        news = False
        if self._solving and self._solving.done():
            finished, self._solving = self._solving, None
            if answer := finished.result():
                self._answer, news = answer, True
            self._question = None
        if self._checking and self._checking[0].done():
            (checked, series), self._checking = self._checking, None
            check, self._check_seconds = checked.result()
            series.add(check)
            news = True
        return news

    def keep_up(
        self, run: Run, checks: Series[Check], shown: Callable[[], Learned], moment: object
    ) -> float:
        """Start whatever work is due; `moment` changes when `shown` does.

        Returns the seconds until more will be.
        """
        if run.setup.simulated:
            return math.inf
        question, answer = _question_of(run), self.answer(run)
        if question != self._question:
            self.stop()
        if self._answer and self._answer.question.world is not question.world:
            self._answer = None
        # One thing at a time: on a large world, each holds a table and much more.
        if answer is None and not self._solving and not self._checking:
            self._question = question
            self._solving = self._start(partial(self._solve, question, run.setup, self._answer))
        moment = id(checks), question, moment
        if answer is None or self._checking or moment == self._checked:
            return math.inf
        apart = max(self._check_seconds / self.share_of_a_core, SECONDS_BETWEEN_CHECKS)
        if (rest := self._checked_at + apart - time.monotonic()) > 0:
            return rest
        self._checked, self._checked_at = moment, time.monotonic()
        self._checking = self._start(partial(_check, shown(), answer)), checks
        return math.inf

    def _start[T](self, work: Callable[[], T]) -> Future[T]:
        future = _threads.submit(work)
        future.add_done_callback(lambda _: self._wake())
        return future

    def _solve(self, question: Question, setup: Setup, earlier: Answer | None) -> Answer | None:
        # Caught here, since a future would keep the traceback, and with it the table.
        with suppress(CancelledError):
            return self._answer_to(question, setup, earlier)

    def _answer_to(self, question: Question, setup: Setup, earlier: Answer | None) -> Answer:
        def checkpoint() -> None:
            if self._question is not question:
                raise CancelledError

        checkpoint()
        table, gamma = question.world.table, question.world.gamma
        if question.policy:
            exact = evaluate(table, gamma, setup.policy)
        else:
            exact = solve(table, gamma, question.epsilon, checkpoint)
        if earlier and earlier.question.world is question.world:
            return Answer(question, exact, earlier.optimal_value, earlier.reachable)
        is_optimal = not (question.epsilon or question.policy)
        optimal = exact if is_optimal else solve(table, gamma, 0.0, checkpoint)
        return Answer(question, exact, optimal.start_value, reachable_states(table))


def _question_of(run: Run) -> Question:
    setup = run.setup
    policy = (setup.values["policy"], setup.painted) if setup.method.seeks == "policy" else None
    return Question(run.world, target_epsilon(setup), policy)


def target_epsilon(setup: Setup) -> float:
    """An on-policy method with a constant ε heads for the best ε-greedy values; others for Q*."""
    how = setup.values.get("exploration") or setup.values.get("epsilon_schedule")
    constant = setup.method.seeks == "followed" and how in ("epsilon-greedy", "constant")
    return setup.values["epsilon"] if constant else 0.0


def check_of(learned: Learned, answer: Answer) -> Check:
    distance = learned.distance(answer.exact, answer.reachable)
    return Check(learned.step, distance, learned.policy_value(), answer.optimal_value)


def _check(learned: Learned, answer: Answer) -> tuple[Check, float]:
    """A point for the curves, and the processor's seconds that it took."""
    began = time.thread_time()
    check = check_of(learned, answer)
    return check, time.thread_time() - began
