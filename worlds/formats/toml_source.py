"""A TOML file that can say on which line a key stands, so that errors can name it."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from ..errors import InputError

COMMENT_OR_STRING = r"""#.*|"{3}(?s:.*?)"{3,5}|'{3}(?s:.*?)'{3,5}|"(?:\\.|[^"\\])*+"|'[^']*'"""
LIST_TOKEN = re.compile(rf"{COMMENT_OR_STRING}|[\w.+-]+|\S")

Step = str | int
"""A key of a table, or an index into a list."""


class TomlSource:
    def __init__(self, text: str, filename: str) -> None:
        self.filename = filename
        self.text = text
        try:
            self.data: dict[str, Any] = tomllib.loads(text)
        except ValueError as error:  # a TOMLDecodeError, or an integer of thousands of digits
            raise InputError(f"{filename} is not valid TOML: {error}") from None
        except RecursionError:
            raise InputError(f"{filename} is not valid TOML: it nests too deeply") from None

    @contextmanager
    def blaming(self, *path: Step, row: int | None = None) -> Iterator[None]:
        """Put the file's name and the line of a key, or of a row of its text, on any error."""
        try:
            yield
        except InputError as error:
            raise self.error(error, *path, row=row) from None

    def error(self, cause: object, *path: Step, row: int | None = None) -> InputError:
        line = self._line(path, row)
        where = f"{self.filename}, line {line}" if line else self.filename
        return InputError(f"{where}: {cause}")

    def _line(self, path: tuple[Step, ...], row: int | None) -> int | None:
        # tomllib keeps no positions, so look for each step of the path after the one before it.
        end, key = None, ""
        for step in path:
            if isinstance(step, str):
                end, key = self._find_key(step, end or 0) or end, step
            elif end is not None:
                end = self._find_item(key, step, end) or end
        if end is None:
            return None
        line = self.text.count("\n", 0, end) + 1
        block = re.compile(r"""=[ \t]*(?:\"{3}|'{3})(\r?\n)?""").match(self.text, end)
        if row is not None and block:
            line += row + bool(block[1])  # TOML drops a line break after the opening quotes
        return line

    def _find_key(self, key: str, after: int) -> int | None:
        """Where the `=`, `.` or `]` that follows this key stands."""
        pattern = rf"""(?:^|[\[.{{,])[ \t]*["']?{re.escape(key)}["']?[ \t]*[=.\]]"""
        scanner = re.compile(f"({pattern})|{COMMENT_OR_STRING}", re.MULTILINE)
        return next((m.end() - 1 for m in scanner.finditer(self.text, after) if m[1]), None)

    def _find_item(self, key: str, index: int, key_end: int) -> int | None:
        """Where an item of a list begins, whether it is `key = [...]` or a run of `[[key]]`."""
        if self.text[key_end] != "=":
            for _ in range(index):
                key_end = self._find_key(key, key_end) or key_end
            return key_end
        depth = commas = 0
        for token in LIST_TOKEN.finditer(self.text, key_end + 1):
            if depth == 1 and commas == index and not token[0].startswith("#"):
                return token.start()
            depth += (token[0] in ("[", "{")) - (token[0] in ("]", "}"))
            commas += depth == 1 and token[0] == ","
            if depth == 0:
                break
        return None
