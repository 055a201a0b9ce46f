"""The SQLite file: opening it with care, migrating it, and saying what went wrong in plain words."""

import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from affray.errors import StorageError

FILE_NAME = "campaigns.sqlite3"
APPLICATION_ID = 0x41465259  # "AFRY"

# Step N takes a database from version N to N + 1. A released step is never edited.
MIGRATIONS: tuple[tuple[str, ...], ...] = (
    (
        """CREATE TABLE campaigns (
            id TEXT PRIMARY KEY, name TEXT NOT NULL, game TEXT NOT NULL, origin TEXT NOT NULL,
            created TEXT NOT NULL, deleted INTEGER NOT NULL DEFAULT 0, settings TEXT NOT NULL,
            snapshot TEXT NOT NULL, snapshot_at INTEGER NOT NULL)""",
        """CREATE TABLE entries (
            campaign TEXT NOT NULL REFERENCES campaigns, number INTEGER NOT NULL, exchange INTEGER NOT NULL,
            kind TEXT NOT NULL, time TEXT NOT NULL, undone INTEGER NOT NULL, retry TEXT, body TEXT NOT NULL,
            UNIQUE (campaign, number))""",
        "CREATE INDEX entries_by_retry ON entries (campaign, retry) WHERE retry IS NOT NULL",
        """CREATE TABLE links (
            token TEXT PRIMARY KEY, campaign TEXT REFERENCES campaigns, seat TEXT NOT NULL,
            role TEXT NOT NULL, name TEXT NOT NULL, characters TEXT NOT NULL)""",
        "CREATE INDEX links_by_campaign ON links (campaign)",
        "CREATE TABLE preferences (key TEXT PRIMARY KEY, value TEXT NOT NULL)",
    ),
)

_CAUSES = {
    "SQLITE_FULL": "The disk is full. Free some space and try again",
    "SQLITE_IOERR": "The disk refused to read or write; it may be full. Check it and try again",
    "SQLITE_READONLY": "It cannot be written to. Make its folder writable, or choose another with --data",
    "SQLITE_CANTOPEN": "It cannot be opened. Make its folder writable, or choose another with --data",
    "SQLITE_BUSY": "Another program has held it for too long. Close that program and try again",
    "SQLITE_CORRUPT": "It is damaged. Put a backup in its place, or choose another folder with --data",
    "SQLITE_NOTADB": "It is damaged or no database. Put a backup in its place, or choose another folder with --data",
}


def data_folder(given: str | os.PathLike[str] | None = None) -> Path:
    from platformdirs import user_data_path

    chosen = given or os.environ.get("AFFRAY_DATA")
    return Path(chosen).expanduser().absolute() if chosen else user_data_path("affray", appauthor=False)


class Database:
    """Each thread gets a connection of its own. A commit has reached the disk before it returns."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / FILE_NAME
        self._local = threading.local()
        self._connections: list[sqlite3.Connection] = []
        with self.explained():
            folder.mkdir(parents=True, exist_ok=True, mode=0o700)
            version = self._inspect() if self.path.exists() else 0
            if version < len(MIGRATIONS):
                self._migrate(version)

    @contextmanager
    def explained(self, path: Path | None = None) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            kind = "_".join(getattr(error, "sqlite_errorname", "").split("_")[:2])
            cause = _CAUSES.get(kind, f"SQLite says: {error}. Put a backup in its place")
            raise StorageError(f"{path or self.path}: {cause}. Nothing was changed.") from error
        except OSError as error:
            raise StorageError(
                f"{path or self.path.parent}: {error.strerror}. Choose a folder that can be written to."
            ) from error

    @property
    def connection(self) -> sqlite3.Connection:
        connection: sqlite3.Connection | None = getattr(self._local, "connection", None)
        if connection is None:
            connection = sqlite3.connect(self.path, timeout=15, isolation_level=None, check_same_thread=False)
            self._connections.append(connection)
            connection.execute("PRAGMA synchronous = FULL")
            connection.execute("PRAGMA foreign_keys = ON")
            self._local.connection = connection
        return connection

    @contextmanager
    def transaction(self, *, writing: bool = True) -> Iterator[sqlite3.Connection]:
        """All or nothing. A writer holds the lock from the start, so what it reads stays true."""
        with self.explained():
            connection = self.connection
            if connection.in_transaction:
                yield connection
                return
            connection.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
            try:
                yield connection
                connection.execute("COMMIT")
            finally:
                connection.rollback()

    def backup(self, target: Path) -> None:
        """Copy the database as it is at one instant, even while others write to it."""
        with self.explained(target):
            if target.exists():
                raise StorageError(
                    f"{target} already exists. Choose another name; a backup never overwrites."
                )
            partial = target.with_name(f"{target.name}.{os.getpid()}.partial")
            try:
                with closing(sqlite3.connect(partial)) as copy:
                    self.connection.backup(copy)
                partial.replace(target)
            finally:
                partial.unlink(missing_ok=True)

    def preference(self, key: str) -> str:
        with self.transaction(writing=False) as connection:
            row = connection.execute("SELECT value FROM preferences WHERE key = ?", (key,)).fetchone()
        return str(row[0]) if row else ""

    def prefer(self, key: str, value: str) -> None:
        with self.transaction() as connection:
            connection.execute("INSERT OR REPLACE INTO preferences VALUES (?, ?)", (key, value))

    def outside_commits(self) -> int:
        """A number that changes whenever another connection has written."""
        with self.explained():
            return int(self.connection.execute("PRAGMA data_version").fetchone()[0])

    def close(self) -> None:
        while self._connections:
            self._connections.pop().close()
        self._local = threading.local()

    def _inspect(self) -> int:
        """The version, read without the right to write, so that a file we refuse is left untouched."""
        with closing(sqlite3.connect(f"{self.path.as_uri()}?mode=ro", uri=True, timeout=15)) as connection:
            version, ours, tables = connection.execute(
                "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_user_version, pragma_application_id"
            ).fetchone()
            if tables and ours != APPLICATION_ID:
                raise StorageError(
                    f"{self.path} is another program's database. Choose another folder with --data."
                )
            if version > len(MIGRATIONS):
                raise StorageError(
                    f"{self.path} was saved by a newer Affray (format {version}; this one reads up to "
                    f"{len(MIGRATIONS)}). Upgrade Affray. Nothing was changed."
                )
            if connection.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
                raise StorageError(f"{self.path}: {_CAUSES['SQLITE_CORRUPT']}. Nothing was changed.")
            return int(version)

    def _migrate(self, found: int) -> None:
        if found:
            names = (self.path.with_name(f"before-upgrade-{found}-{n}.sqlite3") for n in range(1, 10**6))
            self.backup(next(name for name in names if not name.exists()))
        self.connection.execute("PRAGMA journal_mode = WAL")
        with self.transaction() as connection:
            # Another process may have got here first.
            (version,) = connection.execute("PRAGMA user_version").fetchone()
            for step in MIGRATIONS[version:]:
                for statement in step:
                    connection.execute(statement)
            connection.execute(f"PRAGMA user_version = {max(version, len(MIGRATIONS))}")
            connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
