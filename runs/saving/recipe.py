"""A setup and its edits as JSON, with nothing left to a default that a later release may change."""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Annotated, Any, Literal
from weakref import WeakKeyDictionary

from pydantic import Field, TypeAdapter

from ...agents.method import Method
from ...agents.registry import find_method
from ...worlds.errors import InputError, shown
from ...worlds.formats.toml_world import read_toml
from ...worlds.formats.writing import world_toml
from ...worlds.grid import Brush
from ...worlds.settings import SEED
from ...worlds.world import World
from ..edits import Move, Paint, Place, Replace, SetValue
from ..own.method import Own, stored_agent
from ..run import Made
from ..setup import Setup, all_settings, form_of
from .strict import Count, Strict, corrupt_if_refused, require

LONGEST_READ_BACK = 4_000_000
"""A world is read back as it is saved, unless it is a graph so vast that this would take long."""

Json = dict[str, Any]
WorldText = str | Count
"""A world's TOML, or its place in the recipe's `worlds`."""


class SetupJson(Strict):
    world: WorldText
    agent: str
    settings: dict[str, int | float | str]
    painted: dict[str, list[str]]


class _SetValue(Strict):
    step: Count
    kind: Literal["set"]
    name: str
    value: int | float | str | None


class _Paint(Strict):
    step: Count
    kind: Literal["paint"]
    states: list[Count]
    brush: Brush


class _Replace(Strict):
    step: Count
    kind: Literal["replace"]
    world: WorldText
    overruled: list[Count]


class _Place(Strict):
    step: Count
    kind: Literal["place"]
    state: Count


class _Move(Strict):
    step: Count
    kind: Literal["move"]
    action: str


EditJson = Annotated[_SetValue | _Paint | _Replace | _Place | _Move, Field(discriminator="kind")]
_EDIT: TypeAdapter[EditJson] = TypeAdapter(EditJson)


class RecipeJson(Strict):
    """All that a link holds. A file adds the state that it led to."""

    name: str
    setup: SetupJson
    edits: list[EditJson]
    length: Count
    cursor: Count
    checksum: str | None
    worlds: list[str]

    def opened(self) -> tuple[Setup, tuple[Made, ...]]:
        """The first setup, and the edits. Whether the run takes each shows only in a replay."""
        setup = setup_of(self.setup, self.worlds)
        edits = tuple(_made(edit, self.worlds) for edit in self.edits)
        reached = 0
        for step, edit in edits:
            require(step >= reached, "its edits are out of order")
            reached = step + isinstance(edit, Move)
        require(max(reached, self.cursor) <= self.length, "it goes on past its own end")
        return setup, edits


def setup_to_json(setup: Setup) -> Json:
    method = setup.method
    return {
        "world": _text_of(setup.world),
        "agent": method.stored_name if isinstance(method, Own) else method.name,
        "settings": _checked(dict(setup.own), method),
        "painted": {name: list(actions) for name, actions in sorted(setup.painted.items())},
    }


def setup_of(data: SetupJson, worlds: Sequence[str]) -> Setup:
    world = _world(data.world, worlds)
    method = form_of(stored_agent(data.agent) or find_method(data.agent), world, data.settings)
    for name in data.painted:
        world.find_state(name)
    painted = {name: tuple(dict.fromkeys(actions)) for name, actions in data.painted.items()}
    # A setting that came with a later release takes its default.
    return Setup(world, method, _checked(data.settings, method), painted).with_method(method)


def edit_to_json(made: Made) -> Json:
    match edit := made.edit:
        case SetValue():
            value = getattr(edit.value, "item", lambda: edit.value)()  # it may be numpy's
            fields = {"kind": "set", "name": edit.name, "value": value}
        case Paint():
            fields = {"kind": "paint", "states": list(map(int, edit.states)), "brush": edit.brush}
        case Replace():
            overruled = sorted(map(int, edit.overruled))
            fields = {"kind": "replace", "world": _text_of(edit.world), "overruled": overruled}
        case Place():
            fields = {"kind": "place", "state": int(edit.state)}
        case Move():
            fields = {"kind": "move", "action": edit.action}
    return {"step": int(made.step), **fields}


def edit_from_json(data: object) -> Made:
    with corrupt_if_refused("a stored edit"):
        return _made(_EDIT.validate_python(data), ())


def pool_worlds(parts: Sequence[Json]) -> list[str]:
    """The distinct worlds of these setups and edits, each of which is left with a number."""
    places: dict[str, int] = {}
    for part in parts:
        if "world" in part:
            part["world"] = places.setdefault(part["world"], len(places))
    return list(places)


def _made(data: EditJson, worlds: Sequence[str]) -> Made:
    match data:
        case _SetValue():
            edit = SetValue(data.name, data.value)
        case _Paint():
            edit = Paint(tuple(data.states), data.brush)
        case _Replace():
            edit = Replace(_world(data.world, worlds), frozenset(data.overruled))
        case _Place():
            edit = Place(data.state)
        case _Move():
            edit = Move(data.action)
    return Made(data.step, edit)


def _checked(values: Json, method: Method) -> Json:
    """The agent's settings, with those that it keeps for a switch back to another."""
    own, others, checked = (*method.settings, SEED), all_settings(), {}
    for name, value in sorted(values.items()):
        declared = [s for s in own if s.name == name] or [s for s in others if s.name == name]
        require(declared, f"there is no setting {shown(name)}")
        if "." in name:
            continue  # a family has no value of its own
        for setting in declared[1:]:
            with suppress(InputError):
                checked[name] = setting.check(value)
        if name not in checked:
            checked[name] = declared[0].check(value)
    return checked


_texts = WeakKeyDictionary[World, str]()


def _text_of(world: World) -> str:
    """Autosave writes the same worlds over and over."""
    if world not in _texts:
        text = world_toml(world)
        try:
            if len(text) <= LONGEST_READ_BACK:
                _read(text)
        except InputError as error:
            raise InputError(f"this run cannot be saved, as it would not open: {error}") from None
        _texts[world] = text
    return _texts[world]


def _world(text: WorldText, worlds: Sequence[str]) -> World:
    if isinstance(text, int):
        require(text < len(worlds), "one of its worlds is missing")
        text = worlds[text]
    return _read(text).bare()


@lru_cache(maxsize=2)
def _read(text: str) -> World:
    return read_toml(text, "its world")
