"""How a run is told from a world. Reading one needs much more, which is slow to import."""

import re
from pathlib import Path
from urllib.parse import unquote

SUFFIX = ".bellmap"
MAGIC = b"\x89bellmap\r\n"
"""A file begins so. The high bit and the line break show when it has been handled as text."""
MARKER = "#run="
"""In an address, the link follows this."""
PREFIX = "pretrained:"


def is_run(text: str) -> bool:
    """Whether a word of the command line is a RUN, not a WORLD."""
    if is_link(text) or is_pretrained(text) or text.lower().endswith(SUFFIX):
        return True
    try:
        if not Path(text).is_file():  # a pipe can be read only once
            return False
        with Path(text).open("rb") as file:
            return file.read(len(MAGIC)) == MAGIC
    except OSError:
        return False


def is_link(text: str) -> bool:
    """Whether it is meant as one, however damaged. Every zlib stream here begins with `eN`."""
    return MARKER in unquote(text) or bool(re.match(r"\s*[0-9]+\.eN", text))


def is_pretrained(text: str) -> bool:
    return text.startswith(PREFIX)
