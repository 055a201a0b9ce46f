"""One campaign's entries in the database."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from pydantic_core import from_json, to_json

from affray import limits
from affray.campaign.changes import Saved
from affray.campaign.database import Database, explained
from affray.campaign.entries import NARRATION, PLAYED, Entry
from affray.errors import StorageError

_COLUMNS = "number, exchange, kind, time, undone, body"
_BODY = ("seat", "by", "command", "changes", "told", "shown", "private")
_LIVE = f"kind IN {PLAYED} AND NOT undone"
_PAGE = 2000


class Log:
    def __init__(self, database: Database, campaign: str) -> None:
        self.database = database
        self.campaign = campaign

    def append(self, entries: Iterable[Entry], retry: str | None = None) -> None:
        rows = (
            (self.campaign, retry, e.number, e.exchange, e.kind, e.time, e.undone, _body(e)) for e in entries
        )
        self.database.connection.executemany(
            f"INSERT INTO entries (campaign, retry, {_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?)", rows
        )

    def mark(self, exchange: int, *, undone: bool) -> None:
        """Keep the flag that the undo and redo entries imply, so that nobody has to read them all."""
        self.database.connection.execute(
            f"UPDATE entries SET undone = ? WHERE campaign = ? AND number >= ? AND exchange = ? AND kind IN {PLAYED}",
            (undone, self.campaign, exchange, exchange),
        )

    def keep_snapshot(self, saved: Saved, revision: int) -> None:
        self.database.connection.execute(
            "UPDATE campaigns SET snapshot = ?, snapshot_at = ? WHERE id = ?",
            (json.dumps(saved), revision, self.campaign),
        )

    def after(self, number: int, most: int = -1) -> list[Entry]:
        return self._select("number > ? ORDER BY number LIMIT ?", number, most)

    def before(self, number: int, most: int) -> list[Entry]:
        return self._select("number < ? ORDER BY number DESC LIMIT ?", number, most)[::-1]

    def all(self, until: int) -> Iterator[Entry]:
        """Every entry up to a revision, a page at a time."""
        for start in range(0, until, _PAGE):
            yield from self.after(start, min(_PAGE, until - start))

    def reversals(self, until: int) -> list[Entry]:
        return self._select("kind IN ('undo', 'redo') AND number <= ? ORDER BY number", until)

    def to_redo(self, revision: int) -> Entry | None:
        """The latest undo that has not been redone, unless play has gone on since."""
        redone = 0
        for number in range(revision, max(0, revision - 2 * limits.UNDO_DEPTH), -1):
            (entry,) = self.after(number - 1, 1)
            redone += {"redo": 1, "undo": -1}.get(entry.kind, 0)
            if redone < 0:
                return entry
            if entry.kind not in ("undo", "redo") and entry.changes:
                break
        return None

    def retried(self, retry: str) -> list[Entry]:
        return sorted(self._select("retry = ?", retry), key=lambda entry: entry.number)

    def last_live(self, most: int) -> list[int]:
        """The exchange of each of the latest entries that still stand, newest first. Narration is not play."""
        played = f"{_LIVE} AND json_extract(body, '$.command.{NARRATION}') IS NULL"
        query = f"SELECT exchange FROM entries WHERE campaign = ? AND {played} ORDER BY number DESC LIMIT ?"
        return [row[0] for row in self._rows(query, most)]

    def live_after(self, number: int) -> int:
        query = f"SELECT count(*) FROM entries WHERE campaign = ? AND number > ? AND {_LIVE}"
        return int(self._rows(query, number)[0][0])

    def standing(self) -> tuple[int, bool]:
        """The latest entry's number, and whether the campaign is deleted."""
        query = "SELECT (SELECT max(number) FROM entries WHERE campaign = id), deleted FROM campaigns WHERE id = ?"
        ((latest, deleted),) = self._rows(query)
        return latest, bool(deleted)

    def _rows(self, query: str, *values: object) -> list[Any]:
        with explained(self.database.path):
            return self.database.connection.execute(query, (self.campaign, *values)).fetchall()

    def _select(self, condition: str, *values: object) -> list[Entry]:
        rows = self._rows(f"SELECT {_COLUMNS} FROM entries WHERE campaign = ? AND {condition}", *values)
        try:
            return [_entry(*row) for row in rows]
        except (TypeError, ValueError):
            raise self.damaged() from None

    def damaged(self) -> StorageError:
        return StorageError(
            f"The log of campaign {self.campaign} in {self.database.path} is damaged. "
            "Put a backup in its place with affray backup --restore FILE, or import an export. Nothing was changed."
        )


def _body(entry: Entry) -> str:
    return to_json({key: getattr(entry, key) for key in _BODY}).decode()


def _entry(number: int, exchange: int, kind: Any, time: str, undone: int, body: str) -> Entry:
    return Entry(
        number=number, exchange=exchange, kind=kind, time=time, undone=bool(undone), **from_json(body)
    )
