"""A world, a method and their settings: all that a run needs but its edits."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Self

from ..agents.registry import METHODS
from ..agents.tabular.method import Method
from ..worlds.errors import InputError, unknown
from ..worlds.grid import CELL_REWARD, GRID_SETTINGS, Grid
from ..worlds.settings import ALPHA, GAMMA, Setting
from .edits import SetValue

SEED = Setting(
    name="seed",
    label="seed",
    help="Fixes every random choice, so that the same seed gives the same run.",
    low=0,
    high=2**53 - 1,
    default=0,
    whole=True,
    live=False,
    folded=True,
)


@dataclass(frozen=True)
class Setup:
    world: Grid
    method: Method
    own: Mapping[str, float]
    """The settings that are not the world's. Those of other methods are kept for a switch back."""

    @classmethod
    def of(cls, world: Grid, method: Method, changes: Iterable[SetValue] = ()) -> Self:
        setup = cls(world, method, world.suggested).with_method(method)
        for change in changes:
            setup = setup.with_value(change)
        return setup

    @property
    def values(self) -> dict[str, float]:
        """Every setting that applies, by name."""
        return {s.name: self.own[s.name] for s in (*self.method.settings, SEED)} | self.world.values

    def with_method(self, method: Method) -> Self:
        defaults = {s.name: s.default or 0 for s in (*method.settings, SEED)}
        return replace(self, method=method, own=defaults | dict(self.own))

    def declaration(self, name: str) -> Setting:
        if name not in self.values and any(name == s.name for s in all_settings()):
            raise InputError(f"{self.method.name} has no setting {name}")
        return declaration(name, (*self.method.settings, SEED))

    def with_value(self, change: SetValue) -> Self:
        setting = self.declaration(change.name)
        if setting is CELL_REWARD or setting in GRID_SETTINGS:
            return replace(self, world=world_with_value(self.world, change))
        return replace(self, own={**self.own, setting.name: setting.check(change.value)})


def all_settings() -> list[Setting]:
    """Every setting there is, the Greek letters first."""
    of_methods = (setting for method in METHODS.values() for setting in method.settings)
    settings = dict.fromkeys([ALPHA, GAMMA, *of_methods, *GRID_SETTINGS, CELL_REWARD, SEED])
    return sorted(settings, key=lambda setting: setting.folded)


def declaration(name: str, others: Iterable[Setting] = ()) -> Setting:
    """The setting of this name, among a world's and these others."""
    if name.startswith("reward."):
        return CELL_REWARD
    settings = {setting.name: setting for setting in (*others, *GRID_SETTINGS, CELL_REWARD)}
    if name not in settings:
        raise unknown("setting", name, settings)
    return settings[name]


def world_with_value(world: Grid, change: SetValue) -> Grid:
    setting = declaration(change.name)
    restored = change.value is None and setting.default is None
    value = None if restored else replace(setting, name=change.name).check(change.value)
    if setting is CELL_REWARD:
        return world.with_cell_reward(world.find_state(change.name.removeprefix("reward.")), value)
    return world.with_setting(change.name, value)


def with_live_value(setup: Setup, change: SetValue) -> Setup:
    if not setup.declaration(change.name).live:
        raise InputError(f"{change.name} cannot change during a run")
    return setup.with_value(change)
