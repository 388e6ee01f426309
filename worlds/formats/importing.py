"""Reads a world from a file or from pasted text, whose kind is told by its content."""

import io
import re
from itertools import chain, islice
from pathlib import PurePath
from zipfile import ZipFile

import numpy as np

from ..errors import InputError, shown
from ..table import MAX_OUTCOMES
from .arrays import read_arrays
from .bare_map import MAX_MARGIN, read_map, within_limit
from .cells import PREAMBLE, SEPARATORS, Line, split_lines
from .literals import parse_literal
from .map_text import read_map_text
from .reading import Reading
from .structures import read_structure
from .toml_world import read_toml
from .transition_table import has_header, read_table
from .workbook import read_sheets

__all__ = ["MAX_FILE_BYTES", "Reading", "import_world"]

MAX_FILE_BYTES = 50_000_000
HEAD = 200_000
"""The characters from which the kind of a text is told."""
TOML = re.compile(
    r"""^[ \t]*+(map *+= *+["']|transitions *+= *+\[(?!\s*+(\(|\[\s*+\[))|\[cells\.)""",
    re.MULTILINE,
)
LITERAL = re.compile(
    r"(\s|#.*|//.*)*+([\[{(]|(import|from) \w|[\w.]++\(|[\w.]++ *+(:[\w\[\], |]++)?= *+[^\s,;])"
)
FENCE = re.compile(r"^```\w*+[ \t]*+$", re.MULTILINE)


def import_world(content: bytes, filename: str) -> Reading:
    if len(content) > MAX_FILE_BYTES:
        raise InputError(f"{filename} is larger than the limit of 50 MB")
    path = PurePath(filename)
    text = None if content.startswith(b"PK\x03\x04") else _text(content, filename)
    if text is not None and (path.suffix.lower() == ".toml" or TOML.search(text, 0, HEAD)):
        return Reading(read_toml(text, filename), [])
    try:
        return _read_archive(content, path.stem) if text is None else _read_text(text, path)
    except InputError as error:
        joint = "," if re.match(r"(line|row|sheet) ", str(error)) else ":"
        raise InputError(f"{filename}{joint} {error}") from None
    except RecursionError:
        raise InputError(f"{filename}: the data nests too deeply") from None


def _text(content: bytes, filename: str) -> str:
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        fix = "save it as UTF-8, .xlsx or .npz"
        raise InputError(f"{filename}, line {line}: not UTF-8 text; {fix}") from None
    if "\0" in text:
        raise InputError(f"{filename} is not UTF-8 text; save it as UTF-8, .xlsx or .npz")
    text = io.StringIO(text, newline=None).read()
    return FENCE.sub("", text) if text.lstrip().startswith("```") else text


def _read_text(text: str, path: PurePath) -> Reading:
    head = text[:HEAD]
    if path.suffix.lower() in (".json", ".py") or (
        path.suffix.lower() not in (".csv", ".tsv") and LITERAL.match(head)
    ):
        return read_structure(parse_literal(text), path.stem)
    if text.startswith("sep="):  # a hint that Excel reads, and some programs write for it
        text = text[text.find("\n") :]
    head = "\n".join(line[:5000] for line in head.split("\n", PREAMBLE)[:PREAMBLE])
    for separator in (*SEPARATORS, " "):
        if separator in head and has_header(split_lines(head, separator)):
            if separator == " " and not re.search(r"(?im)^ *state +action +\S+ +\S+ +\S+ *$", head):
                break  # a sentence that happens to use the words
            if text.count("\n") > MAX_OUTCOMES + MAX_MARGIN:
                raise InputError(f"a table is limited to {MAX_OUTCOMES:,} rows")
            return read_table(split_lines(text, separator), path.stem, separator == ";")
    return read_map_text(text, path.stem)


def _read_archive(content: bytes, name: str) -> Reading:
    try:
        members = ZipFile(io.BytesIO(content)).infolist()
        if sum(member.file_size for member in members) > MAX_FILE_BYTES:
            raise InputError("once unpacked, it is larger than the limit of 50 MB")
        if all(member.filename.endswith(".npy") for member in members):
            return read_arrays(dict(np.load(io.BytesIO(content), allow_pickle=False)), name)
        return _read_workbook(content, name)
    except InputError:
        raise
    except Exception as error:  # zipfile, zlib, NumPy and openpyxl each have many ways to fail
        if "allow_pickle" in str(error):
            raise InputError("it holds pickled objects; save plain, dense arrays") from None
        raise InputError(f"not a readable .xlsx or .npz file: {shown(str(error))}") from None


def _read_workbook(content: bytes, name: str) -> Reading:
    """The first sheet that holds a world; others may be instructions or workings."""
    errors = []
    for title, lines in read_sheets(content):
        try:
            head = list(islice(lines, PREAMBLE))
            if has_header(head):
                world, notes = read_table(chain(head, lines), name)
            else:
                rows = within_limit(chain(head, lines))
                # A sheet stores no empty cells at the ends of its rows.
                width = max((len(row.cells) for row in rows), default=0)
                padded = (Line(n, cells + [""] * (width - len(cells))) for n, cells in rows)
                world, notes = read_map(padded, name)
            return Reading(world, [*notes, f"Read the sheet {shown(title)}; colours are ignored."])
        except InputError as error:
            if not str(error).startswith("found no"):
                raise InputError(f"sheet {shown(title)}: {error}") from None
            errors.append(error)
    raise errors[0] if errors else InputError("the workbook has no visible sheet")
