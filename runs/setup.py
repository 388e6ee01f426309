"""A world, a method and their settings: all that a run needs but its edits."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self
from weakref import WeakKeyDictionary

import numpy as np

from ..agents.atari.methods import GAMMAS, PRESET
from ..agents.compiled import interpreted
from ..agents.deep.inputs import MOST_ONE_HOT
from ..agents.exact.solver import solve
from ..agents.features import FEATURES
from ..agents.linear.linear_td import OFF_POLICY
from ..agents.linear.visits import counted_values
from ..agents.method import PAINTED, Method, Neural, Planner
from ..agents.policies import epsilon_greedy_policy, uniform_policy
from ..agents.registry import METHODS, OTHER_FORMS, find_method
from ..agents.schedules import scheduled, steps_counted
from ..worlds.atari import Atari
from ..worlds.errors import InputError
from ..worlds.graph import Graph
from ..worlds.grid import Grid
from ..worlds.settings import ALPHA, GAMMA, SEED, Setting, find_setting
from ..worlds.simulated import BINS, Simulated
from ..worlds.table import Floats
from ..worlds.world import World
from .edits import Edit, Paint, Replace, SetValue
from .own.method import Own

_PLAIN = METHODS["q-learning"]
_optimal_policies = WeakKeyDictionary[World, Floats]()


@dataclass(frozen=True, eq=False)
class Setup:
    world: World
    method: Method
    own: Mapping[str, Any]
    """The settings that are not the world's. Those of other methods are kept for a switch back."""
    painted: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """The painted policy: by the name of a state, the actions that it takes there."""
    displaced: Mapping[Setting, Any] = field(default_factory=dict)
    """The same for those whose names another method's private settings have taken."""

    @classmethod
    def of(cls, world: World, method: Method, changes: Iterable[SetValue] = ()) -> Self:
        setup, changes = cls._first(world).with_method(method), list(changes)
        for change in changes:  # first, since it decides which settings there are
            setup = setup.edited(change) if change.name == PRESET.name else setup
        # A value switches on the choice under which it applies, unless that choice is given too.
        for change in sorted(changes, key=lambda each: bool(setup.declaration(each.name).choices)):
            setup = setup.edited(change)
        for change in changes:
            if not setup.applies(setting := setup.declaration(change.name)):
                choice, *words = setting.when
                raise InputError(f"{change.name} applies only if {choice} is {' or '.join(words)}")
        return setup

    @classmethod
    def _first(cls, world: World) -> Self:
        """With whatever the world's file sets for the agents."""
        own, painted = dict(world.suggested), {}
        if isinstance(world, Graph) and world.declared.features is not None:
            own["features"] = "own"
        if isinstance(world, Graph) and (task := world.declared.off_policy):
            own |= {"policy": "painted", "off_policy": min(task.chance, OFF_POLICY.high)}
            painted = {world.names[s]: (task.action,) for s in np.flatnonzero(world.playable)}
        return cls(world, _PLAIN, own, painted)

    @cached_property
    def settings(self) -> tuple[Setting, ...]:
        unbinned = isinstance(self.method, Neural)
        of_world = (s for s in self.world.settings if not (s is BINS and unbinned))
        return (*self.method.settings, *of_world, SEED)

    @property
    def simulated(self) -> bool:
        """Whether the world has no model, and so no exact answer."""
        return isinstance(self.world, Simulated)

    @property
    def has_table(self) -> bool:
        """False for a network on a simulation, whose inputs are not states that can be listed."""
        return not (self.simulated and isinstance(self.method, Neural))

    @cached_property
    def values(self) -> dict[str, Any]:
        """The method's and the world's settings, by name."""
        names = [s.name for s in (*self.method.settings, SEED) if "." not in s.name]
        return {name: self.own[name] for name in names} | self.world.values

    def values_at(self, steps: int, episodes: int = 0) -> dict[str, Any]:
        """The same, with those that follow a schedule as they are after so many steps."""
        steps = interpreted(steps_counted)(steps, episodes, self.method.most_steps_counted)
        falling = {
            name: interpreted(scheduled)(schedule, steps)
            for name, schedule in self.method.schedules.items()
            if self.values[f"{name}_schedule"] == "falling"
        }
        return self.values | falling | counted_values(self.values)

    @property
    def learns_q(self) -> bool:
        return self.method.learns_q or self.values.get("over") == "q"

    @property
    def n_entries(self) -> int:
        return self.world.table.n_pairs if self.learns_q else self.world.n_states

    @cached_property
    def policy(self) -> Floats:
        """The policy that a method which predicts is given."""
        world, table = self.world, self.world.table
        if self.values.get("policy") == "optimal":
            if world not in _optimal_policies:
                best = solve(table, world.gamma).best
                _optimal_policies[world] = epsilon_greedy_policy(table, best)
            return _optimal_policies[world]
        policy = uniform_policy(table)
        for name, actions in self.painted.items() if self.values.get("policy") == "painted" else ():
            legal = world.legal_pairs(world.find_state(name))
            if chosen := [legal[action] for action in actions if action in legal]:
                policy[list(legal.values())] = 0
                policy[chosen] = 1 / len(chosen)
        return policy

    def applies(self, setting: Setting) -> bool:
        return not setting.when or self.values[setting.when[0]] in setting.when[1:]

    def declaration(self, name: str) -> Setting:
        try:
            return find_setting(name, self.settings)
        except InputError:
            if any(name.split(".")[0] == s.name.split(".")[0] for s in all_settings()):
                of_grids = any(name.split(".")[0] == s.name.split(".")[0] for s in Grid.settings)
                owner = "a world that is not a grid" if of_grids else self.method.name
                owner = self.world.name if name.endswith("_bonus") else owner
                raise InputError(f"{owner} has no setting {name}") from None
            raise

    def with_method(self, method: Method) -> Self:
        method, suggested = form_of(method, self.world, self.own), self.world.suggested
        if why := unfit(method, self.world):
            raise InputError(why)
        defaults = {
            s.name: self.displaced.get(
                s, s.default if s.private else suggested.get(s.name, s.default)
            )
            for s in (*method.settings, SEED)
        }
        dropped = {s.name for s in {*method.settings} ^ {*self.method.settings} if s.private}
        kept = {name: value for name, value in self.own.items() if name not in dropped}
        left = {
            s: self.own[s.name]
            for s in self.method.settings
            if s.name in dropped & {*self.own} and s.name != PRESET.name
        }
        displaced = {**self.displaced, **left}
        setup = replace(self, method=method, own=defaults | kept, displaced=displaced)
        return setup._with_features_that_fit()

    def _with_features_that_fit(self) -> Self:
        """On a world too large for one-hot input, a network has coordinates in its place."""
        own, displaced = dict(self.own), dict(self.displaced)
        if (earlier := displaced.pop(FEATURES, None)) and own["features"] == "coordinates":
            own["features"] = earlier
        takes_states = isinstance(self.method, Neural) and FEATURES in self.method.settings
        if takes_states and own["features"] == "one-hot" and self.world.n_states > MOST_ONE_HOT:
            displaced[FEATURES], own["features"] = "one-hot", "coordinates"
        return replace(self, own=own, displaced=displaced)

    def with_world(self, world: World) -> Self:
        """On another version of the world. A painted policy is kept only if the states are."""
        kept = self.painted.items() if self.world.has_states_of(world) else ()
        painted = {world.state_name(self.world.find_state(name)): taken for name, taken in kept}
        own, senses = dict(self.own), world.declared if isinstance(world, Graph) else None
        if (
            senses
            and {"own": senses.features, "pixels": senses.pixels}.get(own.get("features", ""), 0)
            is None
        ):
            own["features"] = FEATURES.default  # an edit to its states has cost it these
        return replace(self, world=world.seeded(own["seed"]), own=own, painted=painted)

    def bare(self) -> Self:
        return replace(self, world=self.world.bare())

    def edited(self, edit: Edit) -> Self:
        """What an edit makes of the setup. Placing or moving the agent leaves it as it is."""
        match edit:
            case SetValue():
                return self._with_value(edit)
            case Paint() if isinstance(self.world, Grid):
                return replace(self, world=self.world.painted(edit.states, edit.brush))
            case Paint():
                raise InputError("only a grid can be painted")
            case Replace():
                return self.with_world(edit.world.bare())
        return self

    def _with_value(self, change: SetValue) -> Self:
        setting = self.declaration(change.name)
        if setting in self.world.settings:
            return replace(self, world=self.world.with_value(change.name, change.value))
        if setting.name == PRESET.name:
            return self._with_preset(setting.check(change.value))
        own = dict(self.own)
        if not self.applies(setting):
            own[setting.when[0]] = setting.when[1]
        if setting is PAINTED:
            return replace(self, own=own, painted=self._repainted(change))
        own[setting.name] = setting.check(change.value)
        return replace(self, own=own, world=self.world.seeded(own["seed"]))

    def _with_preset(self, preset: str) -> Self:
        if preset == self.values[PRESET.name]:
            return self
        atari = isinstance(self.world, Atari)
        world = self.world.with_value("gamma", GAMMAS[preset]) if atari else self.world
        return replace(self, world=world, own={**self.own, PRESET.name: preset}).with_method(
            self.method
        )

    def _repainted(self, change: SetValue) -> dict[str, tuple[str, ...]]:
        state = self.world.find_state(change.name.partition(".")[2])
        self.world.check_open(state)
        typed = str(change.value or "")
        words = [typed] if typed in self.world.action_names else filter(None, typed.split("+"))
        actions = dict.fromkeys(self.world.find_action(state, word) for word in words)
        return {**self.painted, self.world.state_name(state): tuple(actions)}


def form_of(method: Method, world: World, own: Mapping[str, Any]) -> Method:
    """The method in the form that it takes on this world under these settings."""
    if isinstance(method, Own):
        return method
    where = "atari" if isinstance(world, Atari) else "simulated" * isinstance(world, Simulated)
    preset = find_method(method.name, form := f"{where} {own.get(PRESET.name)}")
    return preset if preset.form == form else find_method(method.name, where)


def unfit(method: Method, world: World) -> str:
    """Why this method cannot run on this world, if it cannot."""
    if isinstance(world, Atari):
        able = form_of(method, world, {}).form
        return "" if able else f"{method.name} cannot play Atari; choose {_in_form('atari')}"
    if not isinstance(world, Simulated) or isinstance(form_of(method, world, {}), Neural):
        return ""
    if isinstance(method, Planner) or method.seeks == "policy":
        return f"{world.name} is a simulation with no table of outcomes, which {method.name} needs"
    networks = _in_form("simulated")
    return "" if world.axes else f"{world.name} has no bins for a table; choose from {networks}"


def _in_form(form: str) -> str:
    return ", ".join(each.name for each in OTHER_FORMS if each.form == form)


def fitting(method: Method, world: World) -> Method:
    """This method or, if it cannot run on this world, one that can."""
    return METHODS["dqn"] if unfit(method, world) else method


def all_settings() -> list[Setting]:
    """Every setting there is, in the order of the page: the Greek letters first."""
    of_methods = [
        setting for each in (*METHODS.values(), *OTHER_FORMS) for setting in each.settings
    ]
    of_worlds = (*Grid.settings, *Graph.settings, *Simulated.settings, *Atari.settings)
    settings = dict.fromkeys([ALPHA, GAMMA, *of_methods, *of_worlds, SEED])
    return sorted(settings, key=lambda setting: setting.folded)
