"""All the campaigns in one data folder."""

import json
import os
import secrets
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import Self

from affray import limits, words
from affray.campaign.arriving import Arriving
from affray.campaign.campaign import Campaign, free_name
from affray.campaign.changes import Saved, difference
from affray.campaign.commands import Bring
from affray.campaign.database import Database, data_folder
from affray.campaign.entries import Entry
from affray.campaign.entry_writer import timestamp
from affray.campaign.links import Links
from affray.campaign.log import Log
from affray.campaign.referee import Referee
from affray.campaign.seats import GM_SEAT, Settings
from affray.campaign.shelf import Shelf
from affray.campaign.snapshots import Snapshot
from affray.dice.sources import Dice
from affray.engine.position import Position
from affray.engine.saving import save
from affray.errors import Unknown
from affray.games import find_game
from affray.scenarios.reading import blank_scenario
from affray.scenarios.scenario import Scenario, check


@dataclass(frozen=True)
class Listing:
    """A campaign in the list. `origin` is the file or example that it was started from."""

    id: str
    name: str
    game: str
    origin: str
    played: str
    entries: int
    deleted: bool = False


class Campaigns:
    """The saved campaigns: in `folder`, or in AFFRAY_DATA, or in the user's data directory."""

    def __init__(self, folder: str | os.PathLike[str] | None = None) -> None:
        self.database = Database(data_folder(folder))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.database.close()

    def start(
        self, scenario: Scenario | str, *, name: str = "", seed: int | None = None, origin: str = ""
    ) -> Campaign:
        """A new campaign from a scenario, or a blank one from a game's name. `seed` makes its dice repeatable."""
        if isinstance(scenario, str):
            scenario = blank_scenario(scenario)
        game, id = find_game(scenario.game), _new_id()
        blank = Snapshot(game, save(Position(game, game.state())))
        referee = Referee(Log(self.database, id), blank, 0, GM_SEAT, dice=Dice(seed))
        referee.handle(Bring(scenario))
        saved = referee.now.saved
        first = replace(referee.entries[0], kind="start", changes=list(difference({}, saved)))
        self._insert(
            id, name or scenario.title, game.name, origin, timestamp(), Settings(), [first], saved, 1
        )
        return Campaign(self.database, id, seed)

    def open(self, name: str, *, seed: int | None = None) -> Campaign:
        """A campaign by its id or name, or by enough of its name to tell."""
        return Campaign(self.database, self.find(name).id, seed)

    def list(self, *, deleted: bool = False) -> list[Listing]:
        """The campaigns, last played first; or those that were deleted."""
        with self.database.transaction(writing=False) as connection:
            rows = connection.execute(
                """SELECT id, name, game, origin, time, number FROM campaigns JOIN entries ON campaign = id
                AND number = (SELECT max(number) FROM entries WHERE campaign = id)
                WHERE deleted = ? ORDER BY time DESC, entries.rowid DESC""",
                (deleted,),
            ).fetchall()
        return [replace(Listing(*row), deleted=deleted) for row in rows]

    def marks(self) -> dict[str, object]:
        """For each campaign, something that differs after any change to its log, its settings or its links."""
        with self.database.transaction(writing=False) as connection:
            rows = connection.execute(
                """SELECT id, deleted, settings, (SELECT max(number) FROM entries WHERE campaign = id),
                (SELECT group_concat(token || characters) FROM links WHERE campaign = id) FROM campaigns"""
            )
            return {row[0]: row for row in rows}

    def find(self, name: str, *, deleted: bool = False) -> Listing:
        listed = self.list(deleted=deleted)
        what = "deleted campaign" if deleted else "campaign"
        if not listed:
            raise Unknown(
                f"There is no {what} {words.quoted(name)} in {self.database.path.parent}, nor any other."
            )
        named = {listing.name: listing for listing in listed}
        by_id = next((listing for listing in listed if listing.id == name), None)
        return by_id or named[words.match(name, named, what, loose=True)]

    def delete(self, name: str) -> Listing:
        """Put a campaign out of sight. Nothing is erased, and `restore` brings it back."""
        return self._set_deleted(self.find(name), True)

    def restore(self, name: str) -> Listing:
        return self._set_deleted(self.find(name, deleted=True), False)

    def import_(self, text: str, source: str = "the export") -> Campaign:
        """Add an exported campaign, all or nothing. It gets a new id and so never overwrites one."""
        from affray.campaign.export import read_export

        id = _new_id()
        with Arriving(self.database, id) as log:
            read = read_export(text, source, log.keep)
            with self.database.transaction():
                self._insert(
                    id,
                    read.name,
                    read.game,
                    "",
                    read.created,
                    read.settings,
                    log.unwritten,
                    read.position,
                    len(read.entries),
                )
                for keys in read.shelf:
                    Shelf(self.database, id, read.game).add(check(keys, source))
        return Campaign(self.database, id)

    def backup(self, target: str | os.PathLike[str]) -> Path:
        """Copy every campaign to a new file, safely even during play. A folder gets a dated name."""
        path = Path(target)
        if os.path.isdir(path):  # noqa: PTH112 (it never raises)
            path /= f"affray-{datetime.now():%Y-%m-%dT%H%M%S}.sqlite3"
        self.database.backup(path)
        return path

    def _set_deleted(self, listing: Listing, deleted: bool) -> Listing:
        with self.database.transaction() as connection:
            connection.execute("UPDATE campaigns SET deleted = ? WHERE id = ?", (deleted, listing.id))
        return replace(listing, deleted=deleted)

    def _insert(
        self,
        id: str,
        name: str,
        game: str,
        origin: str,
        created: str,
        settings: Settings,
        entries: Iterable[Entry],
        saved: Saved,
        revision: int,
    ) -> None:
        with self.database.transaction() as connection:
            name = free_name(connection, id, name[: limits.NAME_CHARS], game)
            connection.execute(
                "INSERT OR REPLACE INTO campaigns VALUES (?, ?, ?, ?, ?, 0, ?, ?, ?)",
                (
                    id,
                    name,
                    game,
                    words.plain(origin),
                    created,
                    json.dumps(asdict(settings)),
                    json.dumps(saved),
                    revision,
                ),
            )
            Log(self.database, id).append(entries)
            # Now, so that a disk which then fills up cannot leave a table that nobody can list.
            Links(self.database).standing(id, "gm")


def _new_id() -> str:
    return secrets.token_hex(5)
