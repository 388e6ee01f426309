"""Typed values from a TOML table, and the keys that grids and graphs have in common."""

from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import AbstractContextManager
from pathlib import PurePath
from typing import Any

from ..errors import InputError, shown, unknown
from ..graph_rows import CONTROL
from ..settings import GAMMA, MAX_STEPS, SUGGESTIBLE, Setting
from .toml_source import Step, TomlSource

TEXT_KEYS = ("name", "teaches", "source")
COMMON_KEYS = (*TEXT_KEYS, *(setting.name for setting in (GAMMA, MAX_STEPS, *SUGGESTIBLE)))
MAX_TEXT = 400
KINDS = {
    str: "text in quotes",
    bool: "true or false",
    dict: "a table of keys",
    list: "a list in square brackets",
}


class Keys:
    """One table of a file. Whatever is wrong with a value is reported with its line."""

    def __init__(self, source: TomlSource, table: Mapping[str, Any], *path: Step) -> None:
        self.source, self.table, self.path = source, table, path

    def __contains__(self, key: str) -> bool:
        return key in self.table

    def blaming(self, *path: Step) -> AbstractContextManager[None]:
        return self.source.blaming(*self.path, *path)

    def error(self, cause: object, *path: Step) -> InputError:
        return self.source.error(cause, *self.path, *path)

    def allow(self, known: Collection[str], above: Sequence[str] = (), kind: str = "key") -> None:
        """Refuse any other key. Those in `above` are the file's own, put under a heading."""
        for key in self.table:
            if key not in known:
                if key in above:
                    listed = isinstance(self.path[-1], int)
                    heading = f"[[{self.path[0]}]]" if listed else f"[{self.path[0]}]"
                    raise self.error(f"{key} belongs above the first {heading} heading", key)
                raise self.error(unknown(kind, key, known), key)

    def inner(self, key: str) -> Keys:
        with self.blaming(key):
            table = typed(self.table.get(key, {}), dict, ".".join(map(str, (*self.path, key))))
        return Keys(self.source, table, *self.path, key)

    def text(self, key: str) -> str:
        if key not in self:
            return ""
        with self.blaming(key):
            text = typed(self.table[key], str, key)
            if len(text) > MAX_TEXT:
                raise InputError(f"{key} is longer than {MAX_TEXT} characters")
            return " ".join(printable(text, key).split())

    def flag(self, key: str) -> bool:
        if key not in self:
            return False
        with self.blaming(key):
            return typed(self.table[key], bool, key)

    def setting(self, setting: Setting) -> Any:  # noqa: ANN401
        if setting.name not in self:
            return setting.default
        with self.blaming(setting.name):
            return setting.check(self.table[setting.name])

    def items[T](self, key: str, read: Callable[[Any], T]) -> list[T]:
        """Each item of a list, as `read` makes it."""
        with self.blaming(key):
            given = typed(self.table.get(key, []), list, key)
        items: list[T] = []
        try:
            for item in given:
                items.append(read(item))
        except InputError as error:
            raise self.error(error, key, len(items)) from None
        return items


def read_common(keys: Keys) -> dict[str, Any]:
    """The fields that every `World` has."""
    return {
        "name": keys.text("name") or PurePath(keys.source.filename).stem,
        "teaches": keys.text("teaches"),
        "source": keys.text("source"),
        "gamma": keys.setting(GAMMA),
        "max_steps": keys.setting(MAX_STEPS),
        "suggested": {s.name: keys.setting(s) for s in SUGGESTIBLE if s.name in keys},
    }


def typed[T](value: object, kind: type[T], what: str) -> T:
    if not isinstance(value, kind):
        raise InputError(f"{what} must be {KINDS[kind]}, not {shown(value)}")
    return value


def printable(text: str, key: str) -> str:
    if found := CONTROL.search(text):
        raise InputError(f"{key} holds the control character {shown(found[0])}")
    return text
