"""Finished jobs on disk, so that a study that is asked for again does only what is missing."""

import hashlib
import os
import zlib
from contextlib import suppress
from pathlib import Path

from safetensors.numpy import load, save

from ...worlds.errors import InputError
from ..keeping.database import data_folder
from ..saving.disk import write_whole
from .fingerprints import SOURCE, fingerprint, variant_fingerprint
from .jobs import Finished
from .study import Study
from .tally import Tally

MOST_BYTES = 256 * 2**20
SMALLEST_FILE = 4_096
SECONDS_WORTH_KEEPING = 1.0
"""For a job of compiled loops. Every job of a costly study is kept."""
SEAL_BYTES = 32


class Shelf:
    """One study's view of the folder that all share. No trouble with the disk stops a study."""

    def __init__(self, study: Study, fresh: bool = False) -> None:
        self.folder, self._fresh = data_folder() / "jobs", fresh
        self._least_seconds = 0 if study.costly else SECONDS_WORTH_KEEPING
        self._variants = [variant_fingerprint(each.setup, study.measure) for each in study.variants]
        self.asked = self.reused = self.kept = self._bytes_to_spare = 0
        self._trouble = ""

    def find(self, index: int, seeds: range) -> Tally | None:
        self.asked += 1
        if self._fresh:
            return None
        path = self._path(index, seeds)
        try:
            content = path.read_bytes()
        except OSError:
            return None
        if content[:SEAL_BYTES] != _seal(path, packed := content[SEAL_BYTES:]):
            return None
        with suppress(OSError):
            os.utime(path)  # those longest unused go first
        self.reused += 1
        return Tally.of_arrays(load(zlib.decompress(packed)))

    def keep(self, index: int, seeds: range, job: Finished) -> None:
        # A process that started after bellmap's files changed ran other code than the name says.
        if job.seconds < self._least_seconds or job.source != SOURCE:
            return
        path, packed = self._path(index, seeds), zlib.compress(save(job.tally.arrays()), 1)
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            self._make_room(max(SEAL_BYTES + len(packed), SMALLEST_FILE))
            write_whole(_seal(path, packed) + packed, path, overwrite=True)
            self.kept += 1
        except (OSError, InputError) as error:
            self._trouble = getattr(error, "strerror", None) or str(error).rpartition(": ")[2]

    def notes(self) -> list[str]:
        reused = f"Reused {self.reused:,} of {self.asked:,} jobs, which had been done before."
        trouble = f"Finished jobs could not be kept in {self.folder}: {self._trouble}."
        return [reused] * bool(self.reused) + [trouble] * bool(self._trouble)

    def _path(self, index: int, seeds: range) -> Path:
        return self.folder / f"{fingerprint(self._variants[index], seeds.start, seeds.stop)}.job"

    def _make_room(self, size: int) -> None:
        """Clears a tenth more than it needs, so that the folder is seldom listed."""
        if size > self._bytes_to_spare:
            self._bytes_to_spare, files = MOST_BYTES // 10 + size, []
            for path in (*self.folder.glob("*.job"), *self.folder.glob(".bellmap-*.tmp")):
                with suppress(FileNotFoundError):  # another study may be clearing it too
                    facts = path.stat()
                    files.append((facts.st_mtime, max(facts.st_size, SMALLEST_FILE), path))
            taken = self._bytes_to_spare
            for _, its_size, path in sorted(files, reverse=True):
                if (taken := taken + its_size) > MOST_BYTES:
                    path.unlink(missing_ok=True)
        self._bytes_to_spare -= size


def _seal(path: Path, packed: bytes) -> bytes:
    return hashlib.sha256(path.name.encode() + packed).digest()
