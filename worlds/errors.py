"""The one kind of error that is shown to users."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import SupportsInt


class InputError(ValueError):
    """Something that a user gave cannot be used. The message is one line that names the cause."""


def shown(value: object) -> str:
    """A user's value, quoted, on one line and short enough for a message."""
    text = repr(value)
    return text if len(text) <= 60 else f"{text[:57]}..."


def counted(count: SupportsInt, noun: str, plural: str = "") -> str:
    return f"{int(count):,} {noun if count == 1 else plural or noun + 's'}"


def listed(names: list[str]) -> str:
    return ", ".join(names if len(names) <= 30 else [*names[:10], "...", names[-1]])


def unknown(kind: str, name: str, known: Iterable[str]) -> InputError:
    """An error for a name that does not exist, with the likeliest repair."""
    names = list(known)
    close = get_close_matches(name[:60].lower(), names[:2000], n=1)
    hint = f"did you mean {close[0]!r}?" if close else f"choose from {listed(names)}"
    return InputError(f"unknown {kind} {shown(name)}; {hint}")
