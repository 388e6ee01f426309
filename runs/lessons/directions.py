"""Reads each step's block of TOML, and follows where the runs stand from one step to the next."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, get_args

from ...agents.registry import METHODS, find_method
from ...worlds.atari import Atari
from ...worlds.errors import InputError, unknown
from ...worlds.formats.importing import import_world
from ...worlds.formats.toml_keys import Keys, typed
from ...worlds.formats.toml_source import Step as Place
from ...worlds.formats.toml_source import TomlSource
from ...worlds.loading import listed_world
from ...worlds.settings import Setting
from ...worlds.world import World
from ..edits import Edit, Replace, SetValue
from ..look import Layer
from ..saving.pretrained import pretrained
from ..saving.run_file import Saved
from ..saving.signs import is_pretrained
from ..session import MOST_LANES
from ..setup import Setup, all_settings, fitting
from .cues import Cue, Deed, deeds_of, setting_name
from .lesson import Scene
from .predictions import Prediction, prediction_of

KEYS = ("world", "agent", "seed", "set", "do", "look", "show", "speed", "play", "chosen", "ask")
AGENT_KEYS = ("name", "world", "set", "do")
ASK_KEYS = ("prompt", "answer", "choices", "do", "look")
LOOK_FLAGS = ("arrows", "lookahead", "saliency", "blind", "hide_results")
LOOK_CHOICES = {"layer": get_args(Layer), "panel": ("table", "backup", "inside", "none")}
CONTROLS = (
    *("reset", "back", "step", "episode", "phase", "play", "speed", "drive", "timeline"),
    *("layers", "paint", "formula", "return", "greedy", "distance"),
    *("frames", "actions", "value", "errors"),
)
"""The parts of the page that `show` can name, beside any setting. Each is a `data-part` there."""
SPEED = Setting("speed", "", "", 1, 1e12)
GUESS = Setting("a choice", "", "", -1e15, 1e15)
FLAT_OUT = "flat out"


class Director:
    """Its fields are as the steps so far have left them."""

    def __init__(self) -> None:
        self.scene = Scene((), (), {})
        self.setups: list[Setup] = []
        self.controls: tuple[str, ...] = ("formula", "back", "step", "play")
        self.speed: float | None = 5
        self.chosen = 0
        self._world: World | Saved | None = None

    def direct(self, keys: Keys) -> None:
        """Take in all of a step's directions but its question."""
        for name in (each.name for each in all_settings() if each.name not in KEYS):
            if name in keys:
                raise keys.error(f"a setting goes in set, as in set = {{ {name} = … }}", name)
        keys.allow(KEYS)
        if "world" in keys or "agent" in keys or not self.setups:
            self._open(keys)
        else:
            for change, place in _changes(keys):
                self._cue(change, range(len(self.setups)), keys, *place)
        self._go_on(keys)
        if "show" in keys:
            self.controls = tuple(_listed(keys).items("show", _control))
        if "speed" in keys:
            flat_out = str(keys.table["speed"]).lower() == FLAT_OUT
            self.speed = None if flat_out else keys.setting(SPEED)
        if "chosen" in keys:
            self.chosen = (
                keys.setting(Setting("chosen", "", "", 1, len(self.setups), whole=True)) - 1
            )

    def ask(self, step: Keys) -> Prediction:
        """Read a step's question, and go on to the scene that answers it."""
        keys = lowered(step.inner("ask"))
        keys.allow(ASK_KEYS, above=KEYS)
        if re.fullmatch(r"[-−\d./ ]+", str(keys.table.get("answer"))):
            raise keys.error('an answer is what to read off the run, as in "Q(2,W)"', "answer")
        if "{{" in keys.text("prompt"):
            raise keys.error("a prompt is plain text, so put its figures above it", "prompt")
        for needed in "prompt", "answer":
            if not keys.text(needed):
                raise keys.error(f"a question needs its {needed}")
        self._go_on(keys)
        guesses = keys.items("choices", GUESS.check)
        with keys.blaming("answer"):
            return prediction_of(keys.text("prompt"), keys.text("answer"), guesses, self.setups)

    def _open(self, keys: Keys) -> None:
        self._world = _world_of(keys) or self._world
        if self._world is None:
            raise keys.error('the first step needs a toml block with a world, as in world = "cat"')
        agents = list(_agents(keys))
        if not 0 < len(agents) <= MOST_LANES:
            raise keys.error(f"from 1 to {MOST_LANES} agents fit side by side", "agent")
        opening = tuple(_start(_world_of(agent) or self._world, keys, agent) for agent in agents)
        self.setups = [each if isinstance(each, Setup) else each.setup for each in opening]
        self.scene, self.chosen = Scene(opening, (), {}), 0
        if len(agents) > 1 and any(isinstance(each.world, Atari) for each in self.setups):
            raise keys.error("an Atari run cannot have another beside it", "agent")
        if not all(each.world.has_states_of(self.setups[0].world) for each in self.setups):
            raise keys.error("worlds side by side must have the same states", "agent")
        for lane, agent in enumerate(agents):
            for source in (keys, agent) if isinstance(opening[lane], Saved) else ():
                for change, place in _changes(source):
                    self._cue(change, [lane], source, *place)
            self._do(agent, [lane])

    def _go_on(self, keys: Keys) -> None:
        self._do(keys, range(len(self.setups)))
        self.scene = replace(self.scene, look={**self.scene.look, **_look(keys)})

    def _do(self, keys: Keys, lanes: Sequence[int]) -> None:
        for n, item in enumerate(_listed(keys).items("do", lambda item: item)):
            with keys.blaming("do", n):
                # Each is read for every run, so that one which cannot take it is found now.
                deeds, *_ = [_deeds(item, self.setups[lane]) for lane in lanes]
            for deed in deeds:
                self._cue(deed, lanes, keys, "do", n)

    def _cue(self, deed: Deed, lanes: Sequence[int], keys: Keys, *place: Place) -> None:
        with keys.blaming(*place):
            if isinstance(deed, SetValue):
                lanes = [lanes[n] for n in _having(deed, [self.setups[n] for n in lanes])]
                if not all(self.setups[n].declaration(deed.name).live for n in lanes):
                    raise InputError(f"{deed.name} begins a new run, so name the agent here too")
            if isinstance(deed, Edit):
                for lane in lanes:
                    self.setups[lane] = self.setups[lane].edited(deed)
        cue = Cue(deed, tuple(lanes), partial(_blame, keys, place))
        self.scene = replace(self.scene, cues=(*self.scene.cues, cue))


def keys_of(toml: str, first_line: int, where: str) -> Keys:
    """Blank lines before it make each error name a line of the lesson, not of the block."""
    source = TomlSource("\n" * (first_line - 1) + toml, where)
    return lowered(Keys(source, source.data))


def lowered(keys: Keys) -> Keys:
    return Keys(keys.source, {k.lower(): v for k, v in keys.table.items()}, *keys.path)


def _blame(keys: Keys, place: tuple[Place, ...], cause: object) -> InputError:
    return keys.error(cause, *place)


def _listed(keys: Keys) -> Keys:
    """One item needs no brackets."""
    table = {k: v if isinstance(v, list) else [v] for k, v in keys.table.items()}
    return Keys(keys.source, table, *keys.path)


def _world_of(keys: Keys) -> World | Saved | None:
    if "world" not in keys:
        return None
    with keys.blaming("world"):
        text = typed(keys.table["world"], str, "world")
        if "\n" in text:
            return _written_world(text)
        name = text.strip() if text.lower().startswith("gym:") else text.strip().lower()
        return pretrained(name) if is_pretrained(name) else listed_world(name)


def _written_world(text: str) -> World:
    """A world file or, with no key in it, a bare map."""
    return import_world(text.encode(), "World.toml" if "=" in text else "World").world


def _agents(keys: Keys) -> Iterator[Keys]:
    given = _listed(keys).table.get("agent", [{}])
    for n, agent in enumerate(given):
        table = agent if isinstance(agent, dict) else {"name": agent}
        own = lowered(Keys(keys.source, table, "agent", n))
        own.allow(AGENT_KEYS, above=KEYS)
        yield own


def _start(world: World | Saved, step: Keys, agent: Keys) -> Setup | Saved:
    name = agent.text("name").lower()
    if isinstance(world, Saved):
        if name not in ("", world.setup.method.name):
            raise agent.error("a pretrained run has its own agent")
        return world
    with agent.blaming():
        method = find_method(name) if name else fitting(METHODS["q-learning"], world)
        Setup.of(world, method)
    # The agent's own settings go last, and so win.
    changes = {change.name: change for keys in (step, agent) for change, _ in _changes(keys)}
    with (agent if "set" in agent else step).blaming("set"):
        return Setup.of(world, method, changes.values())


def _changes(keys: Keys) -> Iterator[tuple[SetValue, tuple[str, ...]]]:
    """Each setting that is given, and where."""

    def flat(table: Mapping[str, Any], prefix: str = "") -> Iterator[SetValue]:
        for name, value in table.items():
            if isinstance(value, dict):  # as TOML reads `reward.5 = 1`
                yield from flat(value, f"{prefix}{name}.")
            else:
                word = ("off", "on")[value] if isinstance(value, bool) else value
                yield SetValue(setting_name(prefix + name), word)

    yield from ((change, ("set",)) for change in flat(keys.inner("set").table))
    if "seed" in keys:
        yield SetValue("seed", keys.table["seed"]), ("seed",)


def _having(change: SetValue, setups: Sequence[Setup]) -> list[int]:
    """Which of these have the setting. At least one must."""
    having, refusals = [], []
    for n, setup in enumerate(setups):
        try:
            setup.declaration(change.name)
            having.append(n)
        except InputError as error:
            refusals.append(error)
    if not having:
        raise refusals[0]
    return having


def _deeds(item: object, setup: Setup) -> list[Deed]:
    text = typed(item, str, "a cue")
    if "\n" not in text:
        return list(deeds_of(text, setup))
    return [Replace(_written_world(text))]


def _look(step: Keys) -> dict[str, Any]:
    keys = lowered(step.inner("look"))
    keys.allow((*LOOK_CHOICES, *LOOK_FLAGS))
    look: dict[str, Any] = {name: keys.flag(name) for name in LOOK_FLAGS if name in keys}
    for name in LOOK_CHOICES.keys() & keys.table:
        word = keys.setting(Setting(name, "", "", choices=LOOK_CHOICES[name]))
        look[name] = None if word == "none" else word
    return look


def _control(item: object) -> str:
    known = [*CONTROLS, *(setting.name for setting in all_settings() if "." not in setting.name)]
    name = typed(item, str, "each item of show").strip().lower()
    if (name := "episode" if name == "sweep" else name) not in known:
        raise unknown("control", name, dict.fromkeys(known))
    return name
