"""One SQLite file, which is never replaced or repaired: whatever is wrong with it is reported."""

import os
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from platformdirs import user_data_path

from ...worlds.errors import InputError

SCHEMA_VERSION = 1
SECONDS_TO_AWAIT_A_LOCK = 1.0

_CAUSES = {
    sqlite3.SQLITE_BUSY: "is locked by another program",
    sqlite3.SQLITE_CANTOPEN: "cannot be opened for writing",
    sqlite3.SQLITE_CORRUPT: "is damaged",
    sqlite3.SQLITE_FULL: "is on a full disk",
    sqlite3.SQLITE_NOTADB: "is damaged",
    sqlite3.SQLITE_READONLY: "is read-only",
}


class StoreError(InputError):
    """The store cannot be used just now."""


def data_folder() -> Path:
    home = os.environ.get("BELLMAP_HOME")
    return Path(home).expanduser() if home else user_data_path("bellmap", appauthor=False)


class Database:
    """Each thread gets its own connection, on first use."""

    def __init__(self, path: Path, tables: Sequence[str]) -> None:
        self.path, self._tables = path, tables
        self._local = threading.local()

    def ask(self, statement: str, *parameters: object) -> list[Any]:
        with self._connected() as connection:
            return connection.execute(statement, parameters).fetchall()

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        with self._connected() as connection, connection:
            connection.execute("BEGIN IMMEDIATE")
            yield connection

    def close(self) -> None:
        """Close this thread's connection."""
        if connection := vars(self._local).pop("connection", None):
            connection.close()

    @contextmanager
    def _connected(self) -> Iterator[sqlite3.Connection]:
        try:
            if not hasattr(self._local, "connection"):
                self._local.connection = self._connect()
            yield self._local.connection
        except sqlite3.Error as error:
            self.close()  # the next try may find the file put right
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            cause = _CAUSES.get(code, f"cannot be used ({error})")
            raise StoreError(f"{self.path} {cause}") from None
        except OSError as error:
            raise StoreError(f"{self.path.parent} cannot be made ({error.strerror})") from None

    def _connect(self) -> sqlite3.Connection:
        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        connection = sqlite3.connect(
            self.path, timeout=SECONDS_TO_AWAIT_A_LOCK, isolation_level=None
        )
        try:
            [version] = connection.execute("PRAGMA user_version").fetchone()
            if version > SCHEMA_VERSION:
                raise StoreError(f"{self.path} belongs to a newer bellmap")
            # A commit then outlives the process at once, without waiting for the disk.
            connection.execute("PRAGMA synchronous = NORMAL")
            if version == 0:
                connection.execute("PRAGMA auto_vacuum = FULL")
                connection.execute("PRAGMA journal_mode = WAL")
                for table in self._tables:
                    connection.execute(f"CREATE TABLE IF NOT EXISTS {table}")
                connection.execute(f"PRAGMA user_version = {SCHEMA_VERSION}")
            connection.execute("PRAGMA journal_size_limit = 4000000")
        except BaseException:
            connection.close()
            raise
        return connection
