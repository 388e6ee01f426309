"""Describes a session for drawing: a few facts, and only the arrays that are on show."""

import math
from dataclasses import dataclass, replace
from typing import Any, cast

import numpy as np

from ...agents.method import Learner, Neural, Parallel, Planner
from ...agents.registry import METHODS
from ...agents.tabular.history import latest
from ...worlds.settings import Setting
from ...worlds.simulated import BINS
from ..atari.live_run import LiveAtariRun
from ..examiner import target_epsilon
from ..lane import Lane, summary_of
from ..learner_run import LAP, LearnerRun
from ..look import Look, own_panel
from ..parallel.parallel_run import ParallelRun
from ..planner_run import PlannerRun
from ..run import Run
from ..session import Session
from ..setup import unfit
from ..starting import is_ready
from .arithmetic import learner_working, trail_of
from .backups import Backup, planner_working
from .curves import shown_checks, shown_progress, timed_scores
from .game import REACHES, Game, game_of, game_working
from .inside.figures import Figure
from .inside.panel import figures_of, formula_of, marks_of
from .inspection import Inspection, Sheet, inspect, sheet_of
from .layers import layer_arrays
from .lesson import LessonView, lesson_of
from .memories import glow_of
from .own import OwnView, own_view
from .past import Past, label_of, past_of
from .scenery import Scenery, scenery_of
from .screen import Screen, screen_of
from .seats import is_asynchronous, seat_working, seats_of, state_on_show
from .wall import Wall, wall_of
from .wall_screens import screens_of
from .working import Working

MOST_CHOICES = 200
FASTEST_TO_WATCH = 100
"""Steps a second."""
NEW_RUN = " Changing it begins a new run."

Arrays = dict[str, np.ndarray]


@dataclass(frozen=True)
class AgentView:
    name: str
    title: str
    formula: str
    backup: str
    """A learner's backup diagram; empty for a planner."""
    learns_q: bool
    plans: bool
    has_phases: bool
    has_policy: bool
    """Whether it has a policy apart from its values: a given one, or policy iteration's."""
    target: str
    """What it is held against, in words."""
    samples: bool
    """Whether it learns a policy of chances, and its values are only a critic's."""
    approximates: bool
    neural: bool
    parallel: bool
    asynchronous: bool
    controls: dict[str, Control]
    """By name, the settings that it declares in a way of its own."""


@dataclass(frozen=True)
class Control:
    help: str
    reach: float
    """Where its slider stops."""
    scheduled: bool
    symbol: str
    label: str
    live: bool
    folded: bool
    choices: tuple[str, ...]
    default: float | str | None
    high: float


@dataclass(frozen=True)
class Position:
    """Where a learner is, and how it is doing."""

    state: int
    name: str
    choices: list[str]
    """The actions that can be taken there by hand."""
    score: float
    """All rewards so far."""
    last_return: float | None
    """Of a continuing task, per step."""


@dataclass(frozen=True)
class View:
    run: int
    label: str
    """What tells it from the runs beside it."""
    chosen: bool
    past: Past
    world: Scenery
    agent: AgentView
    own: OwnView | None
    unfit: list[str]
    """The agents that cannot run on this world."""
    settings: dict[str, Any]
    """Those that apply."""
    look: Look
    earlier: str | None
    """The run that is one click away."""
    can_undo: bool
    can_redo: bool
    steps: int
    episodes: int
    position: Position | None
    moving: bool
    speed: float | None
    rate: float
    settled: bool
    compiling: bool
    solving: bool
    withheld: bool
    scale: float
    """The value at which the layer's colours are strongest."""
    working: Working
    backup: Backup | None
    inside: list[Figure] | None
    screen: Screen | None
    game: Game | None
    wall: Wall | None
    seconds: float | None
    """Of training, for a run whose `scores` go by the clock."""
    inspection: Inspection | None
    sheet: Sheet | None
    marks: list[tuple[int, int, list[str]]]
    """The step, the episode and the descriptions of edits."""
    lesson: LessonView | None
    """Only the chosen run's view has it."""


def describe(session: Session) -> list[tuple[View, Arrays]]:
    """Each run on screen, on one colour scale."""
    described = [_describe_lane(session, lane) for lane in session.lanes]
    scale = max(view.scale for view, _ in described)
    return [(replace(view, scale=scale), arrays) for view, arrays in described]


def _describe_lane(session: Session, lane: Lane) -> tuple[View, Arrays]:
    run, transport, curves = lane.run, session.transport, lane.timeline.curves
    look, withheld = session.look.fitting(run.setup), lane.before_results is not None
    if lane is not session.current:
        look = replace(look, panel=None, inspected=None)
    setup, learned, answer = run.setup, lane.shown(), lane.examiner.answer(run)
    lesson = session.lesson
    secret = look.blind or (lesson is not None and lesson.hides_exact)
    exact = answer.exact if answer and not secret else None
    scenery, kinds = scenery_of(run.world, look.span, look.blind)
    screen = inside = game = wall = None
    racing = transport.moving and (transport.playback.speed or math.inf) > FASTEST_TO_WATCH
    if isinstance(run, LiveAtariRun):
        (game, arrays), scale = game_of(run), 1.0
    elif scenery.picture == "screen":
        screen, arrays, scale = screen_of(run, look, learned, exact, racing)
    else:
        arrays, scale = layer_arrays(run, look, scenery, learned, exact)
    checks, progress = shown_checks(lane, secret), shown_progress(lane, scenery.one_return)
    arrays |= {"kinds": kinds, "checks": checks, "progress": progress}
    marks = [(m.step, m.episode, [*m.labels.values()]) for m in curves.marks.points]

    position = backup = None
    steps = run.steps
    if isinstance(run, LiveAtariRun):
        steps = max(steps, run.steps_by_now)
    if isinstance(run, LearnerRun) and (seats := seats_of(run)):
        working, position = seat_working(run, seats, look, withheld), _position(run, look)
        wall = wall_of(run, seats, look, learned, scenery.picture, withheld)
        if (screen or game) and session.look.panel is None:
            hurried = racing or game is not None
            arrays["wall_png"] = screens_of(run, seats, wall.selected, transport.moving, hurried)
        if isinstance(run, ParallelRun) and not scenery.one_return:
            arrays["scores"] = timed_scores(run, run.clock)
    elif isinstance(run, LiveAtariRun):
        working, position = game_working(run), _position(run, look)
    elif isinstance(run, LearnerRun):
        working, position = learner_working(run, withheld), _position(run, look)
        arrays |= {"trail": trail_of(run), "glow": glow_of(run)}
        if own_panel(setup) == "inside":
            arrays |= marks_of(run, look, withheld)
        if look.panel == "inside":
            inside = [] if withheld else figures_of(run, look, transport.moving)
        if look.blind and working.move:  # an edge's number tells how many come before it
            working = replace(working, move=replace(working.move, moved=0))
            arrays["trail"][:, 1] = 0
    else:
        working, backup = planner_working(cast(PlannerRun, run), withheld)
    if isinstance(run, LearnerRun):
        marks = sorted([*marks, *((*when, ["the world changed"]) for when in run.changes_made)])

    values = setup.values_at(steps, run.episodes)
    if isinstance(run, LearnerRun) and values.get("alpha_schedule") == "visits" and run.updates:
        # Each action has its own, so the latest update's is shown.
        values["alpha"] = float(latest(run.history.updates, run.updates, 1)["alpha"][0])
    updated = working.updates[-1].written.state if working.updates else None
    view = View(
        run=lane.number,
        label=label_of(lane, session.lanes),
        chosen=lane is session.current,
        past=past_of(session, lane),
        world=scenery,
        agent=_agent(run),
        own=own_view(session),
        unfit=[name for name, each in METHODS.items() if unfit(each, run.world)],
        settings={
            s.name: values[s.name]
            for s in setup.settings
            if s.name in values and (setup.applies(s) or s.name in setup.method.schedules)
            if not (s is BINS and values["bins"] == 1)
        },
        look=look,
        earlier=_earlier(session),
        can_undo=bool(session.versions.earlier),
        can_redo=bool(session.versions.later),
        steps=steps,
        episodes=run.episodes,
        position=position,
        moving=transport.moving,
        speed=transport.playback.speed,
        rate=transport.playback.rate,
        settled=run.settled and not withheld,
        compiling=not all(is_ready(each.run.setup.method) for each in session.lanes),
        solving=answer is None and not (look.blind or setup.simulated),
        withheld=withheld,
        scale=scale,
        working=working,
        backup=backup if look.panel == "backup" else None,
        inside=inside,
        screen=screen,
        game=game,
        wall=wall,
        seconds=float(run.clock.seconds[0])
        if isinstance(run, ParallelRun | LiveAtariRun)
        else None,
        inspection=None if screen or game else inspect(run, look, learned, exact),
        sheet=sheet_of(look, learned, updated) if look.panel == "table" else None,
        marks=marks,
        lesson=lesson_of(lesson) if lesson and lane is session.current else None,
    )
    return view, arrays


def _agent(run: Run) -> AgentView:
    setup, method = run.setup, run.setup.method
    formula = formula_of(run) if isinstance(run, LearnerRun) else method.formula
    if isinstance(method, Planner) and setup.values.get("over") == "q":
        formula = method.formula_over_q
    symbol = "VQ"[setup.learns_q]
    if method.seeks == "policy":
        target = f"the {setup.values['policy']} policy's {symbol}"
    else:
        target = "the best ε-greedy Q" if target_epsilon(setup) else f"the optimal {symbol}*"
    return AgentView(
        name=method.name,
        title=method.title,
        formula=formula,
        backup=method.backup if isinstance(method, Learner) else "",
        learns_q=setup.learns_q,
        plans=isinstance(method, Planner),
        has_phases=method.improves,
        has_policy=method.improves or method.samples or method.seeks == "policy",
        target=target,
        samples=method.samples,
        approximates=own_panel(setup) == "inside",
        neural=isinstance(method, Neural),
        parallel=isinstance(method, Parallel),
        asynchronous=is_asynchronous(run),
        controls={
            s.name: _control(s, s.reach or s.high, not setup.applies(s))
            for s in method.settings
            if s.private
        }
        | {
            s.name: _control(s, REACHES[s.name], False)
            for s in run.world.settings
            if isinstance(run, LiveAtariRun) and s.name in REACHES
        },
    )


def _control(setting: Setting, reach: float, scheduled: bool) -> Control:
    return Control(
        help=setting.help + NEW_RUN * (not setting.live),
        reach=reach,
        scheduled=scheduled,
        symbol=setting.symbol,
        label=setting.label,
        live=setting.live,
        folded=setting.folded,
        choices=setting.choices,
        default=setting.default,
        high=setting.high,
    )


def _position(run: LearnerRun, look: Look) -> Position:
    world, now, state = run.world, run.now, state_on_show(run, look)
    actions = world.table.action[world.table.pairs(state)[:MOST_CHOICES]].tolist()
    actions *= not isinstance(run, ParallelRun)
    last = float(run.returns(1)[0]) / (LAP if world.continuing else 1) if run.episodes else None
    return Position(
        state=state,
        name=world.state_name(state),
        choices=[world.action_names[action] for action in actions],
        score=float(now["earlier_returns"] + now["episode_return"]),
        last_return=last,
    )


def _earlier(session: Session) -> str | None:
    if not session.earlier:
        return None
    lanes = session.earlier[-1]
    return summary_of(lanes, lanes[0].run.world.name, lanes[0].timeline.length)
