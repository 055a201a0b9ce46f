"""A long import, written a few entries at a time so that tables in play can be saved in between."""

import time
from typing import Self

from affray.campaign.database import Database
from affray.campaign.entries import Entry
from affray.campaign.log import Log

_BATCH = 100
_ARRIVING = 2
"""In `deleted`, which keeps the campaign off both lists until it is whole. `snapshot_at` then says when it began."""
_ABANDONED_SECONDS = 24 * 3600


class Arriving:
    """On leaving the `with`, all that was kept is erased, unless the campaign's row has been put in place."""

    def __init__(self, database: Database, id: str) -> None:
        self._log = Log(database, id)
        self.unwritten: list[Entry] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        """Imports that a crash cut short go too."""
        with self._log.database.transaction(writing=False) as connection:
            unfinished = connection.execute(
                "SELECT id FROM campaigns WHERE deleted = ? AND (id = ? OR snapshot_at < ?)",
                (_ARRIVING, self._log.campaign, time.time() - _ABANDONED_SECONDS),
            ).fetchall()
        for (id,) in unfinished:
            while self._erase_some(id):
                time.sleep(0.002)  # SQLite's lock has no queue, so others need a gap in which to take it.

    def keep(self, entry: Entry) -> None:
        self.unwritten.append(entry)
        if len(self.unwritten) >= _BATCH:
            with self._log.database.unhurried() as connection:
                connection.execute(
                    """INSERT OR IGNORE INTO campaigns
                    (id, name, game, origin, created, deleted, settings, snapshot, snapshot_at)
                    VALUES (?, '', '', '', '', ?, '', '', ?)""",
                    (self._log.campaign, _ARRIVING, int(time.time())),
                )
                self._log.append(self.unwritten)
            self.unwritten.clear()

    def _erase_some(self, id: str) -> bool:
        some = "SELECT rowid FROM entries WHERE campaign = ? LIMIT ?"
        with self._log.database.unhurried() as connection:
            if connection.execute(f"DELETE FROM entries WHERE rowid IN ({some})", (id, 5 * _BATCH)).rowcount:
                return True
            connection.execute("DELETE FROM campaigns WHERE id = ?", (id,))
        return False
