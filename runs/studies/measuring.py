"""Runs a block of seeds and measures each. A seed's run is the one that `train` makes of it."""

import numpy as np

from ...agents.tabular.history import RETURNS_KEPT, latest
from ...worlds.errors import InputError
from ...worlds.table import Floats
from ..atari.atari_run import AtariRun
from ..learner_run import LearnerRun
from ..parallel.parallel_run import ParallelRun
from ..run import Run, Stretch
from ..slices import Slicer
from .answers import Answers, Checkpoint
from .moves import Leg, stops_of, take_leg
from .restarting import Starter
from .study import Block, Measure
from .tally import Tally

SECONDS_A_SLICE = 0.02
POINTS_AT_ONCE = 100_000
HALF_A_RING = RETURNS_KEPT // 2
"""Where many episodes finish at once, a run can go a few past its goal."""


def run_block(block: Block, checkpoint: Checkpoint = lambda: None) -> Tally:
    """The tally's last column is each run's score: one number that stands for its whole curve."""
    variant, measure, seeds = block
    meter, tally = _Meter(measure, checkpoint), Tally(len(measure.x) + 1, measure.metric.by_median)
    starter, rows = Starter(variant.setup), []
    for seed in seeds:
        try:
            rows.append(meter.row(starter.start(seed)))
        except InputError as error:
            raise InputError(f"{variant.label}, seed {seed}: {error}") from None
        if seed == seeds[-1] or len(rows) * len(measure.x) > POINTS_AT_ONCE:
            tally.add(*rows)
            rows.clear()
    return tally


class _Meter:
    def __init__(self, measure: Measure, checkpoint: Checkpoint) -> None:
        self._measure, self._checkpoint = measure, checkpoint
        self._slicer = Slicer(SECONDS_A_SLICE)

    def row(self, run: Run) -> Floats:
        setup, measure, x = run.first_setup, self._measure, self._measure.x
        name = measure.metric.name
        if isinstance(run, LearnerRun):
            run.skip_dispatch()
        if measure.metric.checkpoints:
            curve = self._at_checkpoints(run, Answers(run, setup.world, self._checkpoint))
            return np.append(curve, curve[-1] if measure.metric.by_median else curve.mean())
        assert isinstance(run, LearnerRun)
        if measure.unit == "episodes" and name in ("return", "total-reward"):
            curve = self._returns(run)
        elif isinstance(run, ParallelRun | AtariRun):
            curve = self._returns_by_finish(run)
        elif setup.simulated:
            curve = self._returns_by_step(run)
        else:
            curve = self._from_moves(run, Answers(run, setup.world, self._checkpoint))
        if name == "total-reward":
            return curve.cumsum()[np.append(x, x[-1]) - 1]
        score = curve.sum() / len(curve)
        if len(x) < len(curve):
            curve = np.add.reduceat(curve, np.append(0, x[:-1])) / np.diff(x, prepend=0)
        return np.append(curve, score)

    def _go_to(self, run: Run, count: int) -> None:
        unit = self._measure.unit
        while (left := count - getattr(run, unit)) > 0:
            self._checkpoint()
            self._slicer.advance(run, Stretch(left) if unit == "steps" else Stretch(episodes=left))

    def _returns(self, run: LearnerRun) -> Floats:
        returns = np.empty(self._measure.length)
        for first in range(0, len(returns), HALF_A_RING):
            part = returns[first : first + HALF_A_RING]
            self._go_to(run, first + len(part))
            part[:] = run.history.returns[first % RETURNS_KEPT :][: len(part)]
        return returns

    def _returns_by_finish(self, run: ParallelRun | AtariRun) -> Floats:
        """At each step, that of the episode that finished last or, before any has, first."""
        steps, returns = [], []
        while run.steps < self._measure.length:
            before = run.episodes
            self._go_to(run, min(run.steps + HALF_A_RING, self._measure.length))
            steps.append(latest(run.clock.finishes["step"], run.episodes, run.episodes - before))
            returns.append(run.returns(run.episodes - before))
        newest = np.concatenate(steps).searchsorted(np.arange(run.steps) + 1, "right") - 1
        return np.concatenate([*returns, [run.now["episode_return"]]])[newest.clip(0)]

    def _returns_by_step(self, run: LearnerRun) -> Floats:
        """As `_latest_returns`, but by episodes, since a simulator has no outcomes to look up."""
        curve = np.empty(self._measure.length)
        while (first := run.steps) < len(curve):
            self._checkpoint()
            run.advance(len(curve) - first if run.episodes else 1, 1)
            latest = run.returns(1)[0] if run.episodes else run.now["episode_return"]
            curve[first : run.steps] = curve[first - 1]
            curve[run.steps - 1] = latest
        return curve

    def _at_checkpoints(self, run: Run, answers: Answers) -> Floats:
        curve, judged, value = np.empty(len(self._measure.x)), None, 0.0
        for point, count in enumerate(self._measure.x.tolist()):
            self._go_to(run, count)
            learned = run.learned()
            if self._measure.metric.name == "error":
                value = learned.distance(*answers.target())
                if np.isnan(value):
                    raise InputError("no exact value is finite, so there is no error; lower gamma")
            elif judged != (policy := (run.world, learned.best.tobytes())):
                judged, value = policy, learned.greedy_value()  # a settled policy is solved once
            curve[point] = value
        return curve

    def _from_moves(self, run: LearnerRun, answers: Answers) -> Floats:
        measure, name = self._measure, self._measure.metric.name
        totals, counts = np.zeros((2, measure.length))
        stops, so_far = list(stops_of(run, measure)), 0.0
        while getattr(run, measure.unit) < measure.length:
            choices = answers.choices() if name == "best-action" else None
            leg = take_leg(run, measure, stops, self._checkpoint)
            values, counted = leg.moves["reward"], None
            if choices:
                best, counted = (by_pair[leg.moves["pair"]] for by_pair in choices)
                values = best if measure.unit == "steps" else best & counted
            if measure.unit == "episodes":
                if not leg.episode_steps:  # a change to the world may have cut the last one short
                    totals[leg.episodes] = counts[leg.episodes] = 0
                episode = leg.episode_of_each()
                episodes = slice(leg.episodes, leg.episodes + episode[-1] + 1)
                totals[episodes] += np.bincount(episode, values)
                counts[episodes] += np.bincount(episode, counted)
                continue
            if name == "return":
                values = _latest_returns(run, leg, so_far)
                so_far = values[-1]
            totals[leg.steps : run.steps] = values
        if measure.unit == "steps":
            return totals
        # Where no choice mattered, every action was a best one.
        return np.divide(totals, counts, out=np.ones(len(totals)), where=counts > 0)


def _latest_returns(run: LearnerRun, leg: Leg, before: float) -> Floats:
    """After each move, the latest finished episode's return, or what the first has earned yet."""
    finished = leg.episodes + leg.last_moves().cumsum()
    returns = run.history.returns[(finished - 1) % RETURNS_KEPT]
    return np.where(finished > 0, returns, before + leg.moves["reward"].cumsum())
