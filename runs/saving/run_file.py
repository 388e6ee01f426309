"""The `.bellmap` file: a recipe, and the state that it led to."""

import hashlib
import struct
import zlib
from dataclasses import dataclass

from ...worlds.table import Floats
from ..curves import Curves
from ..run import ENDLESS, Made, Run
from ..setup import Setup
from ..snapshots import Snapshot, take_snapshot
from ..timeline import Timeline
from .recipe import Json, RecipeJson, edit_to_json, pool_worlds, setup_to_json
from .signs import MAGIC
from .state import CurvesJson, HeadJson, curves_to_json, pack_head, unpack_head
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
MAX_RUN_BYTES = 50_000_000
HEADER = struct.Struct(f"<{len(MAGIC)}sHI32s")
"""The magic, the version, and the length and the SHA-256 of all that follows."""


@dataclass(frozen=True, eq=False)
class Saved:
    setup: Setup
    """The first."""
    edits: tuple[Made, ...]
    head: Snapshot
    curves: Curves
    cursor: int
    """The step on show."""
    name: str = ""
    length: int = 0
    """Beyond the head only where a link has yet to be replayed to its end."""
    checksum: str | None = None
    """Of the table at the cursor; None if a seek had not got there yet."""
    stages: tuple[Snapshot, ...] = ()
    """A shipped agent's younger selves. A file holds none."""


class FileJson(RecipeJson):
    head: HeadJson
    curves: CurvesJson


def table_checksum(values: Floats) -> str:
    return f"{zlib.crc32(values.astype('<f8', copy=False).data):08x}"


def saved_of(timeline: Timeline, name: str = "") -> Saved:
    """Quick, and shares nothing that the timeline goes on to change."""
    run, goal = timeline.run, timeline.goal
    cursor, checksum = run.steps, None
    if goal is None:
        checksum = None if run.behind else table_checksum(run.values)
    elif goal.episodes == ENDLESS:
        cursor = min(goal.steps, timeline.length)
    edits, head, curves = tuple(timeline.edits), timeline.head(), _copied(timeline.curves)
    return Saved(run.first_setup, edits, head, curves, cursor, name, timeline.length, checksum)


def saved_at_end(run: Run, curves: Curves, name: str = "") -> Saved:
    """Of a run that was trained with no timeline."""
    head, checksum = take_snapshot(run), table_checksum(run.values)
    return Saved(run.first_setup, tuple(run.edits), head, curves, run.steps, name, 0, checksum)


def timeline_of(saved: Saved) -> Timeline:
    """At the stored state, with no replay. If the cursor is elsewhere, `travel` gets there."""
    timeline = Timeline.resumed(saved.setup, saved.edits, saved.head, _copied(saved.curves))
    timeline.length = max(timeline.length, saved.length)
    for stage in saved.stages:
        timeline.keep(stage)
    if saved.cursor != saved.head.steps or timeline.in_the_past:
        timeline.seek(saved.cursor)
    return timeline


def recipe_to_json(saved: Saved, *other_setups: Json) -> Json:
    setup, edits = setup_to_json(saved.setup), [edit_to_json(made) for made in saved.edits]
    return {
        "name": saved.name.encode(errors="replace").decode(),  # a file's name need not be Unicode
        "setup": setup,
        "edits": edits,
        "length": max(saved.length, saved.head.steps),
        "cursor": saved.cursor,
        "checksum": saved.checksum,
        "worlds": pool_worlds([setup, *edits, *other_setups]),
    }


def write_run(saved: Saved) -> bytes:
    head, columns = pack_head(saved.head)
    recipe = recipe_to_json(saved, head["setup"])
    description = json_bytes({**recipe, "head": head, "curves": curves_to_json(saved.curves)})
    content = b"\n".join([description, columns])
    if len(content) > MAX_RUN_BYTES or len(file := framed(content)) > MAX_RUN_BYTES:
        raise too_large("this run", MAX_RUN_BYTES, " to save")
    return file


def framed(content: bytes) -> bytes:
    # The fastest level, since autosave comes often and learned values hardly compress.
    packed = zlib.compress(content, 1)
    return HEADER.pack(MAGIC, VERSION, len(packed), hashlib.sha256(packed).digest()) + packed


def read_run(content: bytes, filename: str) -> Saved:
    packed = _unframed(content, filename)
    with corrupt_if_refused(filename):
        description, _, columns = inflated(packed, MAX_RUN_BYTES, filename).partition(b"\n")
        data = FileJson.model_validate(parsed_json(description))
        setup, edits = data.opened()
        head = unpack_head(data.head, memoryview(columns), data.worlds, setup)
        made, ahead = edits[: head.edits], edits[head.edits :]
        in_place = len(made) == head.edits and all(step <= head.steps for step, _ in made)
        in_place = in_place and all(step >= head.steps for step, _ in ahead)
        require(in_place and head.steps <= data.length, "its state does not fit its edits")
        curves = data.curves.opened()
    return Saved(setup, edits, head, curves, data.cursor, data.name, data.length, data.checksum)


def _unframed(content: bytes, filename: str) -> bytes:
    if len(content) > MAX_RUN_BYTES:
        raise too_large(filename, MAX_RUN_BYTES)
    require(MAGIC.startswith(content[: len(MAGIC)]), f"{filename} is not a saved run, or corrupt")
    if len(version := content[len(MAGIC) :][:2]) == 2:  # a later format may differ from here on
        check_version(filename, int.from_bytes(version, "little"), VERSION)
    require(len(content) >= HEADER.size, f"{filename} is cut off: it has {len(content)} bytes")
    *_, length, digest = HEADER.unpack_from(content)
    packed = content[HEADER.size :]
    intact = hashlib.sha256(packed).digest() == digest
    has = f"it has {len(content):,} of its {HEADER.size + length:,} bytes"
    require(intact or len(packed) >= length, f"{filename} is cut off: {has}")
    require(intact and len(packed) == length, f"{filename} is corrupt: its checksum is wrong")
    return packed


def _copied(curves: Curves) -> Curves:
    twin = Curves()
    twin.checks.points, twin.marks.points = curves.checks.points.copy(), curves.marks.points.copy()
    return twin
