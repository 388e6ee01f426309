"""The whole check. The agent is driven as a run drives it, in the same kind of worker."""

from pathlib import Path

from ..own.faults import AgentError
from ..own.guest import Guest, silenced
from ..own.source import AgentFile, read_agent
from ..own.worker import current_worker
from .exploring import check_exploring
from .trial import record_trial
from .updates import check_updates

SHAPES = (4, 3), (3, 5)
"""States and actions: more of one and then of the other, and never a grid's four moves."""


def check_agent(path: Path, like: str) -> list[str]:
    """The first difference in its updates, and the first in its exploration."""
    try:
        file = read_agent(path)
        return current_worker().ask(path.name, _problems, file, like).result()
    except AgentError as error:
        return [f"{error}."]


def _problems(file: AgentFile, like: str) -> list[str]:
    for shape in SHAPES:
        with (guest := Guest(file, *shape, seed=0)).present():
            guest.create()
            of_updates = check_updates(record_trial(guest), like)
        with (guest := Guest(file, *shape, seed=1)).present(), silenced():  # thousands of steps
            guest.create()
            of_exploring = check_exploring(guest, thorough=shape == SHAPES[0])
        if of_updates or of_exploring:
            return [problem for problem in (of_updates, of_exploring) if problem]
    return []
