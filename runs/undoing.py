"""Undo and redo for edits to a world's layout. What the agent learned meanwhile stays learned."""

from collections import deque
from dataclasses import replace

from ..worlds.errors import InputError
from ..worlds.grid import Grid
from ..worlds.world import World
from .edits import Edit, Paint, Replace, SetValue
from .setup import Setup

VERSIONS_KEPT = 50


class Versions:
    def __init__(self) -> None:
        self.earlier: deque[Replace] = deque(maxlen=VERSIONS_KEPT)
        self.later: deque[Replace] = deque()

    def keep(self, version: Replace) -> None:
        self.earlier.append(version)
        self.later.clear()

    def step(self, now: Replace, back: bool) -> Replace:
        """The version before this one, or after it."""
        source, target = (self.earlier, self.later) if back else (self.later, self.earlier)
        if not source:
            what = "undo; Earlier run undoes a Reset" if back else "redo"
            raise InputError(f"there is nothing to {what}")
        target.append(now)
        version = source.pop()
        return replace(version, world=_with_sliders_of(now.world, version.world))


def changes_layout(setup: Setup, edit: Edit) -> bool:
    if isinstance(edit, SetValue):
        setting = setup.declaration(edit.name)
        return setting in setup.world.settings and ("." in setting.name or not setting.live)
    return isinstance(edit, Paint | Replace)


def _with_sliders_of(now: World, version: World) -> World:
    version = replace(version, gamma=now.gamma, max_steps=now.max_steps)
    if isinstance(version, Grid) and isinstance(now, Grid):
        version = replace(version, step_reward=now.step_reward, bump_reward=now.bump_reward)
        return version.with_value("slip", now.terrain.slip)
    return version
