"""What every importer returns, and the words that they share."""

from typing import NamedTuple

from ..errors import counted
from ..graph import END, Graph
from ..world import World


class Reading(NamedTuple):
    world: World
    notes: list[str]
    """Plain sentences that say how the file was read and which rules were assumed."""


def describe_graph(kind: str, graph: Graph) -> str:
    states, actions = counted(graph.n_states, "state"), counted(len(graph.actions), "action")
    ahead = graph.transitions.next_state
    ending = int(((ahead == END) | ~graph.playable[ahead]).sum())
    transitions = (
        f"{counted(len(ahead), 'transition')}, {ending or 'none':} of them ending the episode"
    )
    return f"Read as {kind}: {states}, {actions} and {transitions}."
