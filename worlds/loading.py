"""Finds a world by its catalog name or its file."""

from pathlib import Path

from .catalog import CATALOG, catalog_world
from .errors import InputError
from .formats.toml_world import read_toml
from .world import World

MAX_FILE_BYTES = 50_000_000


def load_world(name: str | Path) -> World:
    """The catalog's world of this name, or else the world in this file."""
    path = Path(name)
    try:
        if name in CATALOG or not (path.suffix or path.parent.name or path.exists()):
            return catalog_world(str(name))
        return _read_file(path)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None


def _read_file(path: Path) -> World:
    with path.open("rb") as file:
        content = file.read(MAX_FILE_BYTES + 1)
    if len(content) > MAX_FILE_BYTES:
        raise InputError(f"{path.name} is larger than the limit of 50 MB")
    try:
        return read_toml(content.decode("utf-8-sig"), path.name)
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path.name}, line {line}: not UTF-8 text; save it as UTF-8") from None
