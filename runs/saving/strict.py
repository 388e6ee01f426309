"""What files and links share: strict JSON, bounded unpacking, and the words for what is wrong."""

import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from ...worlds.errors import InputError, shown

MOST_STEPS = 2**60
Count = Annotated[int, Field(ge=0, le=MOST_STEPS)]


class Strict(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", allow_inf_nan=False, defer_build=True)


class TooLarge(InputError):
    """Says so in a whole sentence, and is no sign of damage."""


def require(holds: object, otherwise: str) -> None:
    if not holds:
        raise InputError(otherwise)


@contextmanager
def corrupt_if_refused(subject: str) -> Iterator[None]:
    """Turn any refusal into one line that names the file or the link."""
    try:
        yield
    except TooLarge:
        raise
    except (InputError, ValidationError) as error:
        cause = str(error)
        if isinstance(error, ValidationError):
            first = error.errors()[0]
            cause = f"at {shown('.'.join(map(str, first['loc'])))}, {first['msg'].lower()}"
        raise InputError(" ".join(f"{subject} is corrupt: {cause[:300]}".split())) from None


def check_version(subject: str, found: int, known: int) -> None:
    newer = f"a newer bellmap (format {found}; this one reads up to {known})"
    require(found <= known, f"{subject} was made by {newer}; upgrade to open it")
    require(found >= 1, f"{subject} is corrupt: it has no format version")


def too_large(subject: str, limit: int, how: str = "") -> TooLarge:
    return TooLarge(f"{subject} is too large{how}: the limit is {limit // 10**6} MB")


def json_bytes(data: object) -> bytes:
    return json.dumps(data, separators=(",", ":"), allow_nan=False).encode()


def parsed_json(text: bytes) -> Any:  # noqa: ANN401
    try:
        return json.loads(text.decode())
    except ValueError, RecursionError:
        raise InputError("its description is not JSON") from None


def inflated(packed: bytes, limit: int, subject: str) -> bytes:
    """Unpacks no more than the limit, however much a few bytes would grow to."""
    stream = zlib.decompressobj()
    try:
        content = stream.decompress(packed, limit + 1)
    except zlib.error:
        raise InputError("it does not unpack") from None
    if len(content) > limit:
        raise too_large(subject, limit, " once unpacked")
    require(stream.eof and not stream.unused_data, "it does not unpack")
    return content
