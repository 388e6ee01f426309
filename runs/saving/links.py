"""The share link: a recipe, small enough for an address, which whoever opens it replays."""

import base64
import re
import zlib
from dataclasses import dataclass
from urllib.parse import unquote

from ...worlds.atari import Atari
from ...worlds.errors import InputError
from ..run import Made
from ..setup import Setup
from ..timeline import Timeline
from .recipe import RecipeJson
from .run_file import Saved, recipe_to_json, table_checksum
from .signs import MARKER
from .strict import (
    check_version,
    corrupt_if_refused,
    inflated,
    json_bytes,
    parsed_json,
    require,
    too_large,
)

VERSION = 2
LONGEST_LINK = 3_900
"""With the address before it, this fits a chat message of 4,000 characters."""
MAX_LINK_BYTES = 8_000_000
"""For reading, packed or unpacked. No link of the longest length unpacks to as much."""
SUBJECT = "this link"


class LinkTooLong(InputError):
    pass


@dataclass(frozen=True, eq=False)
class Link:
    setup: Setup
    edits: tuple[Made, ...]
    length: int
    cursor: int
    checksum: str | None
    name: str = ""

    def timeline(self) -> Timeline:
        """At step 0, with its seek set. `travel` replays."""
        timeline = Timeline(self.setup.bare(), self.edits, self.length)
        timeline.seek(self.cursor)
        return timeline

    def matches(self, timeline: Timeline) -> bool:
        """Whether the replay, now at the cursor, came out as it did where the link was made."""
        run = timeline.run
        same = run.behind or self.checksum in (None, table_checksum(run.values))
        return same and run.steps == self.cursor and not timeline.refused


def link_of(saved: Saved) -> str:
    """The text that follows `#run=`."""
    if isinstance(saved.setup.world, Atari) and saved.head.steps:
        raise LinkTooLong("a link cannot hold what a network has learned of Atari; share the file")
    text = link_text(json_bytes(recipe_to_json(saved)))
    if len(text) > LONGEST_LINK:
        size = f"{len(text):,} characters, and the limit is {LONGEST_LINK:,}"
        raise LinkTooLong(f"this run is too big for a link ({size}); share it as a file")
    return text


def link_text(recipe: bytes) -> str:
    # Ending in a digit or a letter keeps chat programs from taking the end for punctuation.
    body = base64.urlsafe_b64encode(zlib.compress(recipe, 9)).decode().rstrip("=")
    return f"{VERSION}.{body}.{_seal(body)}"


def read_link(text: str) -> Link:
    """From a whole address, or from what follows `#run=` in one."""
    if len(text) > MAX_LINK_BYTES:
        raise too_large(SUBJECT, MAX_LINK_BYTES)
    # Mail wraps long lines, and some programs escape what needs no escaping.
    text = "".join(unquote(text).split()).rpartition(MARKER)[2]
    require(not re.fullmatch("[0-9]{0,6}", text), f"{SUBJECT} is cut off; copy all of it")
    if not (parts := re.match(r"([0-9]{1,6})\.([\w-]*)(\.?)(\w{0,8})(.?)", text, re.ASCII)):
        raise InputError(f"{SUBJECT} holds no run, or is corrupt")
    version, body, _, seal, more = parts.groups()
    check_version(SUBJECT, int(version), VERSION)
    require(len(seal) == 8 or more, f"{SUBJECT} is cut off; copy all of it")
    with corrupt_if_refused(SUBJECT):
        require(seal == _seal(body) and len(body) % 4 != 1, "its checksum is wrong")
        recipe = inflated(base64.urlsafe_b64decode(f"{body}=="), MAX_LINK_BYTES, SUBJECT)
        data = RecipeJson.model_validate(parsed_json(recipe))
        return Link(*data.opened(), data.length, data.cursor, data.checksum, data.name)


def _seal(body: str) -> str:
    return f"{zlib.crc32(body.encode()):08x}"
