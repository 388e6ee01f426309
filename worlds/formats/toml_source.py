"""A TOML file that can say on which line a key stands, so that errors can name it."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from ..errors import InputError

COMMENT_OR_STRING = r"""#.*|"{3}(?s:.*?)"{3,5}|'{3}(?s:.*?)'{3,5}|"(?:\\.|[^"\\])*+"|'[^']*'"""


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
    def blaming(self, *path: str, row: int | None = None) -> Iterator[None]:
        """Put the file's name and the line of a key, or of a row of its text, on any error."""
        try:
            yield
        except InputError as error:
            line = self._line(path, row)
            where = f"{self.filename}, line {line}" if line else self.filename
            raise InputError(f"{where}: {error}") from None

    def _line(self, path: tuple[str, ...], row: int | None) -> int | None:
        # tomllib keeps no positions, so look for each key of the path after the one before it.
        end = None
        for key in path:
            pattern = rf"""(?:^|[\[.{{,])[ \t]*["']?{re.escape(key)}["']?[ \t]*[=.\]]"""
            scanner = re.compile(f"({pattern})|{COMMENT_OR_STRING}", re.MULTILINE)
            matches = scanner.finditer(self.text, end or 0)
            found = next((match for match in matches if match[1]), None)
            end = found.end() - 1 if found else end
        if end is None:
            return None
        line = self.text.count("\n", 0, end) + 1
        block = re.compile(r"""=[ \t]*(?:\"{3}|'{3})(\r?\n)?""").match(self.text, end)
        if row is not None and block:
            line += row + bool(block[1])  # TOML drops a line break after the opening quotes
        return line
