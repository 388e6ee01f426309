"""How someone is looking at a run. None of it affects learning."""

from dataclasses import dataclass, replace
from typing import Literal, Self

from ..agents.method import Planner
from ..worlds.graph import Graph
from .setup import Setup

MOST_STATES_TO_OPEN_ON_Q = 30

Layer = Literal["values", "q", "visits", "error"]
Panel = Literal["table", "backup"] | None


@dataclass(frozen=True)
class Look:
    layer: Layer = "q"
    arrows: bool = True
    lookahead: bool = False
    """Whether a method that predicts shows the best actions by its values, not its policy."""
    panel: Panel = None
    """What stands beside the picture."""
    hide_results: bool = False
    blind: bool = False
    """Whether the world's model is hidden."""
    inspected: int | None = None
    table_row: int = 0
    """The first row of the table that is in sight."""
    span: tuple[int, int] | None = None
    """In a large world: the states in sight begin and stop here."""
    cell: float = 0
    """In a large grid: a cell's side in pixels, which decides how much detail is worth sending."""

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
        plans = isinstance(setup.method, Planner)
        if plans != (before is not None and isinstance(before.method, Planner)):
            look = replace(look, panel="backup" if plans else None)
        return look.fitting(setup)

    def fitting(self, setup: Setup) -> Self:
        """Without whatever makes no sense for this world and method."""
        if isinstance(setup.method, Planner):  # its every number comes from the model
            return replace(
                self, blind=False, layer="values" if self.layer == "visits" else self.layer
            )
        panel = None if self.panel == "backup" else self.panel
        return replace(self, panel=panel, blind=self.blind and isinstance(setup.world, Graph))
