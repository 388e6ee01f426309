"""How someone is looking at a run. None of it affects learning."""

from dataclasses import dataclass, replace
from typing import Literal, Self

from ..agents.method import Approximator, Neural, Parallel, Planner
from ..worlds.atari import Atari
from ..worlds.errors import InputError
from ..worlds.graph import Graph
from .setup import Setup

MOST_STATES_TO_OPEN_ON_Q = 30

Layer = Literal["values", "q", "visits", "error"]
Panel = Literal["table", "backup", "inside"] | None


@dataclass(frozen=True)
class Look:
    layer: Layer = "q"
    arrows: bool = True
    lookahead: bool = False
    """Whether a method that predicts shows the best actions by its values, not its policy."""
    saliency: bool = False
    """Whether a game is overlaid with what its network is attending to."""
    panel: Panel = None
    """What stands beside the picture."""
    hide_results: bool = False
    blind: bool = False
    """Whether the world's model is hidden."""
    inspected: int | None = None
    seat: int = 0
    """The environment or worker of a parallel run that the picture follows."""
    table_row: int = 0
    """The first row of the table that is in sight."""
    span: tuple[int, int] | None = None
    """In a large world: the states in sight begin and stop here."""
    cell: float = 0
    """In a large grid: a cell's side in pixels, which decides how much detail is worth sending."""

    def check_in_sight(self) -> None:
        """For whatever would give the model away."""
        if self.blind:
            raise InputError("the model is hidden; reveal it first")

    def adapted(self, before: Setup | None, setup: Setup) -> Self:
        """How to begin looking at another run."""
        look, world = replace(self, inspected=None), setup.world
        if before is None or not before.world.has_states_of(world):
            look = replace(look, table_row=0, span=None, cell=0)
            if look.layer in ("q", "values"):
                small = world.n_states <= MOST_STATES_TO_OPEN_ON_Q
                look = replace(look, layer="q" if small else "values")
        if before is None or before.world.name != world.name:
            look = replace(look, blind=isinstance(world, Graph) and world.blind)
        if own_panel(setup) != (before and own_panel(before)):
            look = replace(look, panel=own_panel(setup))
        return look.fitting(setup)

    def fitting(self, setup: Setup) -> Self:
        """Without whatever makes no sense for this world and method."""
        fits = self.panel in (own_panel(setup), "table" if setup.has_table else None)
        look = replace(self, panel=self.panel if fits else None)
        if isinstance(setup.method, Planner):  # its every number comes from the model
            layer = "values" if self.layer == "visits" else self.layer
            return replace(look, blind=False, layer=layer)
        layer = "values" if self.layer == "error" and setup.simulated else self.layer
        return replace(look, layer=layer, blind=self.blind and isinstance(setup.world, Graph))


def own_panel(setup: Setup) -> Panel:
    """The one that only this kind of method has."""
    if isinstance(setup.method, Planner):
        return "backup"
    if isinstance(setup.world, Atari) or isinstance(setup.method, Parallel):
        return None
    return "inside" if isinstance(setup.method, Approximator | Neural) else None
