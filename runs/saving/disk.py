"""Saved runs by their paths."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ...worlds.errors import InputError
from .links import Link, read_link
from .pretrained import pretrained
from .run_file import MAX_RUN_BYTES, Saved, read_run, write_run
from .signs import SUFFIX, is_link, is_pretrained
from .strict import require


def load_run(text: str) -> Saved | Link:
    """From a link, a shipped agent's name, or a file's path."""
    if is_pretrained(text):
        return pretrained(text)
    if is_link(text) and not text.lower().endswith(SUFFIX):
        return read_link(text)
    return read_run(_start_of(Path(text), MAX_RUN_BYTES + 1), Path(text).name)


def check_destination(path: Path, overwrite: bool = False) -> None:
    """Refuse now what `save_run` would refuse after an hour of training."""
    with _draft_beside(path):
        require(not path.is_dir(), f"cannot save to {path}: it is a folder")
        if not overwrite and os.path.lexists(path):
            raise FileExistsError


def save_run(saved: Saved, path: Path, overwrite: bool = False) -> None:
    write_whole(write_run(saved), path, overwrite)


def write_whole(content: bytes, path: Path, overwrite: bool) -> None:
    """The file appears whole or not at all."""
    with _draft_beside(path) as draft:
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if overwrite:
            draft.replace(path)
            return
        try:
            path.hardlink_to(draft)  # unlike a rename, this fails if the name is taken
        except OSError:  # it is taken, or this disk has no hard links
            path.touch(exist_ok=False)
            draft.replace(path)


@contextmanager
def _draft_beside(path: Path) -> Iterator[Path]:
    draft = path.parent / f".bellmap-{secrets.token_hex(8)}.tmp"
    try:
        draft.touch(exist_ok=False)
        try:
            yield draft
        finally:
            draft.unlink(missing_ok=True)
    except FileExistsError:
        raise InputError(f"{path} exists already; choose another name, or add --force") from None
    except OSError as error:
        raise InputError(f"cannot save to {path}: {error.strerror}") from None


def _start_of(path: Path, count: int) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(count)
    except OSError as error:
        raise InputError(f"cannot read {str(path)[:200]}: {error.strerror}") from None
