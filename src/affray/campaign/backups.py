"""Dated backups that keep themselves, and putting one back."""

import os
import shutil
import sqlite3
from contextlib import closing
from datetime import date, datetime
from itertools import count
from pathlib import Path

from affray.campaign.database import (
    FILE_NAME,
    Database,
    alone_in,
    connect,
    explained,
    make_folder,
    scratch_in,
)
from affray.campaign.schema import APPLICATION_ID, MIGRATIONS
from affray.errors import BadFile, StorageError

FOLDER = "backups"
DAYS_KEPT = 7


def keep_daily(database: Database) -> None:
    """Bring today's backup up to date, if anything was saved since the last one, and drop the oldest."""
    folder = database.path.with_name(FOLDER)
    today = folder / f"daily-{date.today()}.sqlite3"
    with database.transaction(writing=False) as connection:
        if not connection.execute("SELECT 1 FROM campaigns").fetchone():
            return
    with explained(today):
        kept = sorted(folder.glob("daily-????-??-??.sqlite3"))
        files = (file.stat() for file in (database.path, _beside(database.path, "-wal")) if file.exists())
        if kept and kept[-1].stat().st_mtime > max(file.st_mtime for file in files if file.st_size):
            return
        folder.mkdir(exist_ok=True, mode=0o700)
        for cut_short in folder.glob("daily-*.partial*"):
            cut_short.unlink(missing_ok=True)
        database.backup(today, overwrite=True)
        for old in [file for file in kept if file != today][: 1 - DAYS_KEPT]:
            old.unlink(missing_ok=True)


def put_back(backup: Path, folder: Path) -> Path | None:
    """Put a backup in the database's place, and say where the database that was there is kept.

    The old one need not open: it may be damaged, or have its last actions in the -wal file of a crash.
    Wherever this is cut short, the database is the old one or the backup, and a kept copy is whole or absent.
    """
    database = folder / FILE_NAME
    if not backup.is_file():
        raise BadFile([f"There is no file {backup}. The automatic backups are in {folder / FOLDER}."])
    with explained(database):
        make_folder(folder)
        with closing(_stopped(folder)), scratch_in(folder) as scratch:
            staged = _copy(backup, scratch / "backup")
            if problem := _problem(staged):
                raise BadFile([f"{backup} {problem} Nothing was changed."])
            kept = _set_aside(database, scratch) if database.exists() else None
            # Only a damaged database still has these, and they would be laid over the backup.
            for suffix in ("-wal", "-shm", "-journal"):
                _beside(database, suffix).unlink(missing_ok=True)
            staged.replace(database)
    return kept


def _stopped(folder: Path) -> sqlite3.Connection:
    try:
        return alone_in(folder, 1)
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
            raise
        raise StorageError(
            f"Affray is running with the campaigns in {folder}. Stop the server and any game at the terminal, "
            "then try again. Nothing was changed."
        ) from None


def _problem(copy: Path) -> str:
    """Why this file cannot be played on, if it cannot. Opening it folds in its -wal file."""
    try:
        with closing(connect(copy)) as connection:
            version, ours, page = connection.execute(
                "SELECT * FROM pragma_user_version, pragma_application_id, pragma_page_size"
            ).fetchone()
            if ours != APPLICATION_ID:
                return "is not a backup of Affray's. Those come from affray backup."
            if version > len(MIGRATIONS):
                return "was saved by a newer Affray. Upgrade Affray."
            # SQLite fills a last page that was cut short with zeros, which its check may not notice.
            whole = copy.stat().st_size % page == 0
            if whole and connection.execute("PRAGMA integrity_check(1)").fetchone()[0] == "ok":
                connection.execute("PRAGMA journal_mode = WAL")
                return ""
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_NOTADB:
            return "is no database. If it is an export, add it with affray import."
        if isinstance(error, sqlite3.OperationalError):
            raise
    return "is damaged. Try an earlier backup."


def _set_aside(database: Path, scratch: Path) -> Path:
    """Keep a copy, and leave the database as one file."""
    folder, now = database.with_name(FOLDER), f"{datetime.now():%Y-%m-%d-%H%M%S}"
    folder.mkdir(exist_ok=True, mode=0o700)
    names = (folder / f"replaced-{now}{f'-{n}' if n > 1 else ''}.sqlite3" for n in count(1))
    kept, copy = next(name for name in names if not name.exists()), _copy(database, scratch / "replaced")
    _fold_in_wal(copy)
    for suffix in ("-wal", ""):
        if _beside(copy, suffix).exists():
            shutil.move(_beside(copy, suffix), _beside(kept, suffix))
    _fold_in_wal(database)
    return kept


def _fold_in_wal(database: Path) -> None:
    """A -wal file holds saved actions, and only SQLite can safely remove it. A damaged database stays as it is."""
    if not _beside(database, "-wal").exists():
        return
    try:
        with closing(connect(database)) as connection:
            (busy, *_) = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    except sqlite3.OperationalError:
        raise
    except sqlite3.DatabaseError:
        return
    if busy:
        raise StorageError(
            f"Another program has {database} open. Close it, then try again. Nothing was changed."
        )


def _copy(database: Path, target: Path) -> Path:
    for suffix in ("", "-wal"):
        if (source := _beside(database, suffix)).exists():
            with source.open("rb") as old, _beside(target, suffix).open("xb") as new:
                shutil.copyfileobj(old, new)
                new.flush()
                os.fsync(new.fileno())
    return target


def _beside(database: Path, suffix: str) -> Path:
    return database.with_name(database.name + suffix)
