"""Where a run stands in its timeline, and what tells it from the runs beside it."""

from dataclasses import dataclass

from ...agents.method import Parallel
from ..events import Event
from ..lane import Lane
from ..session import Session
from .working import number


@dataclass(frozen=True)
class Past:
    length: int
    """The furthest step that it has reached."""
    episodes: int
    branched_at: int | None
    seeking: int | None
    """The step that it, or a run beside it, is on its way to."""
    event: Event | None
    paused_by_event: bool
    can_compare_earlier: bool
    checkpoints: list[int]
    """Of a run that is slow to replay: the steps that it can go to at once."""


def past_of(session: Session, lane: Lane) -> Past:
    transport, timeline = session.transport, lane.timeline
    return Past(
        length=timeline.length,
        episodes=timeline.episodes_done,
        branched_at=lane.branched_at,
        seeking=transport.seeking,
        event=transport.event,
        paused_by_event=transport.paused_at == lane.run.steps and not transport.moving,
        can_compare_earlier=session.can_compare_earlier(),
        checkpoints=timeline.checkpoints if lane.run.costly else [],
    )


def label_of(lane: Lane, lanes: list[Lane]) -> str:
    """Its agent, and the settings in which it differs from the others."""
    setup, words = lane.run.setup, []
    for setting in setup.settings if len(lanes) > 1 else ():
        value = setup.values.get(setting.name)
        if value is None or not setup.applies(setting):
            continue
        # Between two parallel methods, the tuning that comes with each is not the point.
        tuning = setting.private and setting.folded and isinstance(setup.method, Parallel)
        others = [each.run.setup for each in lanes]
        others = [other for other in others if not tuning or other.method is setup.method]
        if any(other.values.get(setting.name, value) != value for other in others):
            text = value if isinstance(value, str) else number(value)
            words.append(f"{setting.symbol or setting.label} {text}")
    branch = [] if lane.branched_at is None else [f"branch at {lane.branched_at:,}"]
    return ", ".join([setup.method.title, *(words[:3] or branch)])
