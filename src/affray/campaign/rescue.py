"""Exporting a campaign without its rules, so even one whose plug-in is missing or no longer fits."""

import json

from affray.campaign.changes import Mismatch, apply
from affray.campaign.database import Database
from affray.campaign.export import export
from affray.campaign.log import Log
from affray.campaign.shelf import Shelf


def export_as_stored(database: Database, id: str) -> str:
    log = Log(database, id)
    with database.transaction(writing=False) as connection:
        name, game, created, settings, snapshot, revision = connection.execute(
            "SELECT name, game, created, settings, snapshot, snapshot_at FROM campaigns WHERE id = ?", (id,)
        ).fetchone()
        later = log.after(revision)
        try:
            saved = apply(json.loads(snapshot), (change for entry in later for change in entry.changes))
        except (Mismatch, KeyError, TypeError, ValueError):
            raise log.damaged() from None
        about = {"name": name, "game": game, "created": created, "settings": json.loads(settings)}
        shelf = list(Shelf(database, id, game).stored().values())
        return export(about, saved, log.all(revision + len(later)), shelf)
