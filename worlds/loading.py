"""Finds a world by its catalog name or its file."""

from functools import cache
from pathlib import Path

from .errors import InputError, unknown
from .grid import Grid
from .grid_file import read_grid

CATALOG = ("cat", "two-by-two", "slippery", "cliff", "russell-norvig", "frozen-lake")
"""In teaching order. Each is a file in `catalog/`."""
MAX_FILE_BYTES = 50_000_000


@cache
def catalog_world(name: str) -> Grid:
    if name not in CATALOG:
        raise unknown("world", name, CATALOG)
    return _read_file(Path(__file__).parent / "catalog" / f"{name}.toml")


def load_world(name: str | Path) -> Grid:
    """The catalog's world of this name, or else the world in this file."""
    path = Path(name)
    try:
        if name in CATALOG or not (path.suffix or path.parent.name or path.exists()):
            return catalog_world(str(name))
        return _read_file(path)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None


def _read_file(path: Path) -> Grid:
    with path.open("rb") as file:
        content = file.read(MAX_FILE_BYTES + 1)
    if len(content) > MAX_FILE_BYTES:
        raise InputError(f"{path.name} is larger than the limit of 50 MB")
    try:
        return read_grid(content.decode("utf-8-sig"), path.name)
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path.name}, line {line}: not UTF-8 text; save it as UTF-8") from None
