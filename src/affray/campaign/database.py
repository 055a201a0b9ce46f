"""The SQLite file: opening it with care, migrating it, and saying what went wrong in plain words."""

import os
import re
import shutil
import sqlite3
import tempfile
import threading
import weakref
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import closing, contextmanager, suppress
from functools import cache
from pathlib import Path, PurePath
from urllib.parse import quote

from affray.campaign.schema import APPLICATION_ID, MIGRATIONS
from affray.errors import AffrayError, StorageError

FILE_NAME = "campaigns.sqlite3"
LOCK_NAME = "in-use.lock"

_SCRATCH = "affray-scratch-"
# A Windows path that starts with a computer's name. \\?\C: is a long way to write a local drive.
_SHARE = re.compile(r"\\\\(?![?.]\\(?!UNC))", re.IGNORECASE)
_RESTORE = "Put a backup in its place with affray backup --restore FILE"
_CAUSES = {
    "SQLITE_FULL": "The disk is full. Free some space and try again",
    "SQLITE_IOERR": "The disk refused to read or write; it may be full. Check it and try again",
    "SQLITE_READONLY": "It cannot be written to. Make its folder writable, or choose another with --data",
    "SQLITE_CANTOPEN": "It cannot be opened. Make its folder writable, or choose another with --data",
    "SQLITE_BUSY": "Another program has held it for too long. Close that program and try again",
    "SQLITE_CORRUPT": f"It is damaged. {_RESTORE}, or choose another folder with --data",
    "SQLITE_NOTADB": f"It is damaged or no database. {_RESTORE}, or choose another folder with --data",
}


def data_folder(given: str | os.PathLike[str] | None = None) -> Path:
    if chosen := given or os.environ.get("AFFRAY_DATA"):
        return Path(chosen).expanduser().absolute()
    from platformdirs import user_data_path

    return user_data_path("affray", appauthor=False)


@contextmanager
def explained(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.DatabaseError as error:
        kind = "_".join(getattr(error, "sqlite_errorname", "").split("_")[:2])
        cause = _CAUSES.get(kind, f"SQLite says: {error}")
        raise StorageError(f"{path}: {cause}. Nothing was changed.") from error
    except OSError as error:
        raise StorageError(
            f"{path.parent}: {error.strerror}. Choose a folder that can be written to."
        ) from error


def connect(path: Path) -> sqlite3.Connection:
    connection = sqlite3.connect(path, timeout=15, isolation_level=None, check_same_thread=False)
    # macOS's plain fsync leaves the data in the drive's cache. Other systems ignore fullfsync.
    for setting in ("synchronous = FULL", "fullfsync = ON", "foreign_keys = ON"):
        connection.execute(f"PRAGMA {setting}")
    return connection


def make_folder(folder: Path) -> None:
    require_local(folder)
    folder.mkdir(parents=True, exist_ok=True, mode=0o700)


def require_local(folder: PurePath) -> None:
    if _SHARE.match(folder.drive):
        raise StorageError(
            f"{folder} is on a network share, where SQLite's write-ahead log does not work. Choose a folder on "
            "this computer with --data, and copy into it any campaigns' files that are there. Nothing was changed."
        )


def alone_in(folder: Path, seconds: float) -> sqlite3.Connection:
    """A lock that keeps every other Affray out of the folder. SQLITE_BUSY means that one has it open."""
    lock = sqlite3.connect(folder / LOCK_NAME, timeout=seconds, isolation_level=None)
    try:
        lock.execute("BEGIN EXCLUSIVE")
    except BaseException:
        lock.close()
        raise
    return lock


@contextmanager
def scratch_in(folder: Path) -> Iterator[Path]:
    """A private folder for files on their way in or out. If a crash leaves it, the next start removes it."""
    with explained(folder / FILE_NAME):
        scratch = tempfile.TemporaryDirectory(prefix=_SCRATCH, dir=folder, ignore_cleanup_errors=True)
    with scratch as name:
        yield Path(name)


def _clear_scratch(folder: Path) -> None:
    """Only while no other Affray has the folder open, since it may be using its own."""
    if left := list(folder.glob(f"{_SCRATCH}*")):
        with suppress(sqlite3.OperationalError), closing(alone_in(folder, 0)):
            for each in left:
                shutil.rmtree(each, ignore_errors=True)


class _Reader:
    """A thread's own connection. Only that thread holds this, so the connection closes when it ends."""

    def __init__(self, path: Path) -> None:
        self.connection = connect(path)
        self.close = weakref.finalize(self, self.connection.close)


class _Thread(threading.local):
    reader: _Reader | None = None
    writing = False


class Database:
    """Each thread reads on a connection of its own, and all take turns at one for writing.

    A commit has reached the disk before it returns.
    """

    def __init__(self, folder: Path, *, inspect: bool = True) -> None:
        self.path = folder / FILE_NAME
        self._thread = _Thread()
        self._readers: weakref.WeakSet[_Reader] = weakref.WeakSet()
        self._writer: sqlite3.Connection | None = None
        self._turn = threading.RLock()
        self._queued: deque[tuple[Callable[[], None], Future[None]]] = deque()
        with explained(self.path):
            make_folder(folder)
            _clear_scratch(folder)
            # A reader's lock on this empty file keeps a restore away, and ends with the process, however it ends.
            self._in_use = connect(folder / LOCK_NAME)
            try:
                self._in_use.executescript("BEGIN; SELECT * FROM sqlite_master")
                if inspect and (version := self._inspect() if self.path.exists() else 0) < len(MIGRATIONS):
                    self._migrate(version)
            except BaseException:
                self.close()
                raise

    def __reduce__(self) -> tuple[Callable[[Path], "Database"], tuple[Path]]:
        return _in_a_worker, (self.path.parent,)

    @property
    def connection(self) -> sqlite3.Connection:
        thread = self._thread
        if thread.writing:
            return self._writing_connection()
        if thread.reader is None:
            thread.reader = _Reader(self.path)
            self._readers.add(thread.reader)
        return thread.reader.connection

    @contextmanager
    def transaction(self, *, writing: bool = True) -> Iterator[sqlite3.Connection]:
        """All or nothing. A writer holds the lock from the start, so what it reads stays true."""
        with explained(self.path):
            if self._thread.writing or (not writing and self.connection.in_transaction):
                yield self.connection
            elif writing:
                with self._turn, _begun(self._writing_connection(), "BEGIN IMMEDIATE") as connection:
                    self._thread.writing = True
                    try:
                        yield connection
                    finally:
                        self._thread.writing = False
            else:
                with _begun(self.connection, "BEGIN") as connection:
                    yield connection

    @contextmanager
    def unhurried(self) -> Iterator[sqlite3.Connection]:
        """A transaction that does not hold the lock while the disk catches up. The next commit makes it last."""
        with explained(self.path), self._turn:
            if self._thread.writing:
                yield self.connection
                return
            self._writing_connection().execute("PRAGMA synchronous = NORMAL")
            try:
                with self.transaction() as connection:
                    yield connection
            finally:
                self._writing_connection().execute("PRAGMA synchronous = FULL")

    def commit(self, write: Callable[[], None]) -> None:
        """Run `write` in a transaction. Writes that arrive while the disk is busy share the next one.

        So `write` may run on another thread, and may refuse only before it has written anything.
        """
        if self._thread.writing:
            return write()
        done: Future[None] = Future()
        self._queued.append((write, done))
        with self._turn:
            if not done.done():
                self._commit_group([self._queued.popleft() for _ in range(len(self._queued))])
        return done.result()

    def _commit_group(self, group: list[tuple[Callable[[], None], Future[None]]]) -> None:
        failures: dict[Future[None], BaseException] = {}
        try:
            with self.transaction():
                for write, done in group:
                    try:
                        write()
                    except StorageError:
                        raise
                    except AffrayError as refusal:
                        failures[done] = refusal
        except BaseException as error:
            failures = {done: error for _, done in group}
        for _, done in group:
            if done in failures:
                done.set_exception(failures[done])
            else:
                done.set_result(None)

    def backup(self, target: Path, *, overwrite: bool = False) -> None:
        """Copy the database as it is at one instant, even while others write to it."""
        with explained(target):
            if target.exists() and not overwrite:
                raise StorageError(
                    f"{target} already exists. Choose another name; a backup never overwrites."
                )
            partial = target.with_name(f"{target.name}.{os.getpid()}.partial")
            try:
                with closing(connect(partial)) as copy:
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
        """A number that changes whenever another process has written."""
        with explained(self.path), self._turn:
            return int(self._writing_connection().execute("PRAGMA data_version").fetchone()[0])

    def close(self) -> None:
        """The last connection to close folds SQLite's -wal file into the database."""
        with self._turn:
            for reader in list(self._readers):
                reader.close()
            if self._writer:
                self._writer.close()
            self._writer, self._thread = None, _Thread()
            self._in_use.close()

    def _writing_connection(self) -> sqlite3.Connection:
        self._writer = self._writer or connect(self.path)
        return self._writer

    def _inspect(self) -> int:
        """The version, read without the right to write, so that a file we refuse is left untouched."""
        # With its slashes escaped, no part of the path can be taken for a host, which SQLite refuses.
        address = f"file:{quote(bytes(self.path), safe='')}?mode=ro"
        with closing(sqlite3.connect(address, uri=True, timeout=15)) as connection:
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


@contextmanager
def _begun(connection: sqlite3.Connection, begin: str) -> Iterator[sqlite3.Connection]:
    connection.execute(begin)
    try:
        yield connection
        connection.execute("COMMIT")
    finally:
        connection.rollback()


@cache
def _in_a_worker(folder: Path) -> Database:
    """The process that sent the job has inspected the file already."""
    return Database(folder, inspect=False)
