"""Describes a session for drawing: a few facts, and only the arrays that are on show."""

from dataclasses import dataclass

import numpy as np

from ..agents.tabular.history import MOVES_KEPT, latest
from ..agents.tabular.method import Method
from ..agents.tabular.tables import NONE
from .arithmetic import LastMove, Update, last_move, last_updates
from .compiling import is_ready
from .curves import return_curve
from .layers import Inspection, Marking, cell_kinds, inspect, layer_arrays, markings
from .session import Look, Session


@dataclass(frozen=True)
class WorldView:
    name: str
    teaches: str
    height: int
    width: int
    actions: tuple[str, ...]
    names: tuple[str, ...]
    markings: list[Marking]


@dataclass(frozen=True)
class AgentView:
    name: str
    title: str
    formula: str
    learns_q: bool
    target: str
    """What it is held against, in words."""


@dataclass(frozen=True)
class View:
    run: int
    world: WorldView
    agent: AgentView
    settings: dict[str, float]
    look: Look
    earlier: str | None
    """The run that is one click away."""
    steps: int
    episodes: int
    last_return: float | None
    state: int
    moving: bool
    speed: float | None
    rate: float
    compiling: bool
    solving: bool
    withheld: bool
    scale: float
    """The value at which the layer's colours are strongest."""
    move: LastMove | None
    updates: list[Update]
    waiting: bool
    """Whether the update for the last move has yet to be made."""
    inspection: Inspection | None
    marks: list[tuple[int, int, list[str]]]
    """The step, the episode and the descriptions of edits."""


def describe(session: Session) -> tuple[View, dict[str, np.ndarray]]:
    run, look, withheld = session.run, session.look, session.withheld
    world, method, playback = run.world, run.setup.method, session.playback
    learned = session.shown()
    answer = session.examiner.answer(run)
    exact = answer.exact if answer else None
    layer, scale = layer_arrays(look, learned, exact, run.history.visits)
    view = View(
        run=session.current.number,
        world=WorldView(
            world.name,
            world.teaches,
            world.terrain.height,
            world.terrain.width,
            world.action_names,
            world.names,
            markings(world),
        ),
        agent=AgentView(
            method.name, method.title, method.formula, method.learns_q, _target(method)
        ),
        settings=run.setup.values,
        look=look,
        earlier=_earlier(session),
        steps=run.steps,
        episodes=run.episodes,
        last_return=float(run.returns(1)[0]) if run.episodes else None,
        state=int(run.now["state"]),
        moving=playback.moving,
        speed=playback.speed,
        rate=playback.rate,
        compiling=not is_ready(method),
        solving=answer is None,
        withheld=withheld,
        scale=scale,
        move=last_move(run),
        updates=last_updates(run, withheld),
        waiting=bool(run.agent.held[0]["pair"] != NONE),
        inspection=inspect(look.inspected, learned, exact, run.history.visits),
        marks=[
            (m.step, m.episode, [*m.labels.values()]) for m in session.current.curves.marks.points
        ],
    )
    return view, {"kinds": cell_kinds(world), "trail": _trail(session), **layer, **_curves(session)}


def _target(method: Method) -> str:
    if method.off_policy:
        return "the optimal Q*"
    return "the best ε-greedy Q" if method.learns_q else "the random policy's V"


def _earlier(session: Session) -> str | None:
    if not session.earlier:
        return None
    run = session.earlier[-1].run
    return f"{run.world.name}, {run.setup.method.title}, {run.steps:,} steps"


def _trail(session: Session) -> np.ndarray:
    """Rows of state, direction, cell entered and next state: this episode's, or the last one's."""
    run = session.run
    length = int(run.now["episode_steps"] or run.now["last_length"])
    moves = latest(np.asarray(run.history.moves), run.steps, min(length, MOVES_KEPT))
    states = run.world.table.first_pair.searchsorted(moves["pair"], side="right") - 1
    columns = states, moves["moved"], moves["entered"], moves["next_state"]
    return np.column_stack(columns).astype(np.uint32)


def _curves(session: Session) -> dict[str, np.ndarray]:
    checks = np.array(session.current.curves.checks.points, np.float64).reshape(-1, 4)
    return {"returns": np.stack(return_curve(session.run)), "checks": checks.T}
