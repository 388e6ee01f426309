"""What every importer returns, and the words that they share."""

from typing import NamedTuple

from ..world import World


class Reading(NamedTuple):
    world: World
    notes: list[str]
    """Plain sentences that say how the file was read and which rules were assumed."""
