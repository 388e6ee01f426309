"""What a run asks of a neural agent, and the compiled loop that plays the world for one."""

from collections.abc import Mapping
from typing import Any, NamedTuple, Protocol

from numpy.random import Generator
from numpy.typing import NDArray

from ..compiled import entry_point, kernel
from ..tabular.exploration import Choice
from ..tabular.loop import Job, nothing_to_flush, run_loop
from ..tabular.pending import Pending, hold
from ..tabular.tables import Settings, Tables, Transition
from .replay import Experience

Now = Mapping[str, Any]
"""The settings at this step, and the world's `rewards`."""


class Reading(NamedTuple):
    """A row for each of some observations."""

    actions: NDArray
    """Q, or a policy's chances."""
    beside: NDArray
    """The target network's Q or, in every column, the critic's V."""


class Agent(Protocol):
    def act(self, observation: NDArray, now: Now, rng: Generator) -> tuple[int, bool]: ...

    def learn(self, step: Experience, now: Now, rng: Generator) -> bool: ...

    def end_episode(self, now: Now, rng: Generator) -> bool: ...

    def read(self, observations: NDArray) -> Reading: ...

    def write_back(self) -> None: ...


@kernel
def _never_asked(agent: Tables[Pending], settings: Settings, state: int, rng: Generator) -> Choice:
    return Choice(agent.first_pair[state] + 0, False)


@kernel
def _hand_over(
    agent: Tables[Pending], settings: Settings, step: Transition, rng: Generator
) -> None:
    agent.memory.waiting[0].oldest = agent.memory.waiting[0].stop
    hold(agent.memory, step)


@entry_point
def advance(job: Job, agent_rng: Generator, world_rng: Generator) -> None:
    """Takes the action that it is given, keeps the history, and holds the transition for Python."""
    run_loop(_never_asked, _hand_over, nothing_to_flush, job, agent_rng, world_rng)
