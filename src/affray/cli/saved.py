"""The commands for saved campaigns."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from affray import limits, words
from affray.campaign.backups import put_back
from affray.campaign.campaigns import Campaigns
from affray.campaign.database import data_folder
from affray.campaign.sessions import show_time
from affray.cli.options import Data, Json, Out, write_new
from affray.cli.output import print_json, say, show_table
from affray.errors import Malformed
from affray.formats.documents import read_text
from affray.games import TITLES

Name = Annotated[
    str, typer.Argument(metavar="CAMPAIGN", help="Its name or id, as `affray campaigns` lists them.")
]


def campaigns(
    deleted: Annotated[bool, typer.Option("--deleted", help="List the deleted ones.")] = False,
    data: Data = None,
    json: Json = False,
) -> None:
    """List the saved campaigns, last played first."""
    with Campaigns(data) as saved:
        listed = saved.list(deleted=deleted)
    if json:
        print_json({"campaigns": [asdict(listing) for listing in listed]})
    elif listed:
        rows = [
            (
                c.name,
                TITLES.get(c.game, f"{c.game} (not loaded)"),
                show_time(c.played),
                f"{c.entries:,}",
                c.id,
            )
            for c in listed
        ]
        show_table(rows, ("Name", "Game", "Last played", "Entries", "Id"))
        say(f"Saved in {saved.database.path}", "dim")
    else:
        say("No campaign is deleted." if deleted else "No campaign is saved yet. Start one: affray play dawn")


def recap(
    name: Name,
    players: Annotated[bool, typer.Option("--players", help="Leave out every secret.")] = False,
    since: Annotated[
        str | None, typer.Option(metavar="WHEN", help="From a day (2026-03-14), a session's number, or last.")
    ] = None,
    out: Out = None,
    data: Data = None,
) -> None:
    """Write a campaign's story as Markdown: a short summary, then each game session."""
    with Campaigns(data) as saved:
        write_new(out, saved.open(name).recap(players=players, since=since))


def export(name: Name, out: Out = None, data: Data = None) -> None:
    """Write a whole campaign, secrets included, as one JSON file."""
    with Campaigns(data) as saved:
        campaign = saved.open(name)
        write_new(out, campaign.export())
    if out and (suffix := Path(out).suffix.lower()) in (".csv", ".tsv", ".toml", ".xlsx", ".xls", ".ods"):
        party = f"party{suffix if suffix in ('.toml', '.xlsx') else '.csv'}"
        say(
            f"Whatever its name, that file is JSON: the whole campaign, for affray import. "
            f"For the party's sheets: affray sheets {campaign.id} --out {party}",
            "yellow",
        )


def import_(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A file from `affray export`.")],
    data: Data = None,
    json: Json = False,
) -> None:
    """Add an exported campaign. It is all or nothing, and never overwrites."""
    text = read_text(Path(file), limits.EXPORT_BYTES)
    with Campaigns(data) as saved:
        campaign = saved.import_(text, Path(file).name)
    if json:
        print_json(
            {"id": campaign.id, "name": campaign.name, "game": campaign.game, "entries": campaign.revision}
        )
    else:
        entries = words.count(campaign.revision, "entry", "entries")
        say(f"Imported {campaign.name}, with {entries}. Play on: affray play --campaign {campaign.id}")


def backup(
    target: Annotated[
        str | None, typer.Argument(metavar="[FILE]", help="A new file, or a folder to put one in.")
    ] = None,
    restore: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="Go back to this backup. What it replaces is kept."),
    ] = None,
    data: Data = None,
) -> None:
    """Copy all campaigns to one file, safely even while people play; or go back to such a copy."""
    if restore is None:
        with Campaigns(data) as saved:
            made = saved.backup(target or ".")
        say(f"Backed up to {made}.")
        say(f"To go back to it: affray backup --restore {_typed(made)}", "dim")
        return
    if target is not None:
        raise Malformed("Give a file to back up to, or --restore FILE, but not both.")
    kept = put_back(Path(restore).expanduser(), data_folder(data))
    with Campaigns(data) as saved:
        say(f"Restored {restore}, with {words.count(len(saved.list()), 'campaign')}.")
    if kept:
        say(f"What it replaced is kept. To go back to that: affray backup --restore {_typed(kept)}", "dim")


def _typed(path: Path) -> str:
    return f'"{path}"' if " " in str(path) else str(path)


def delete(name: Name, data: Data = None) -> None:
    """Put a campaign out of sight. `affray restore` takes that back."""
    with Campaigns(data) as saved:
        gone = saved.delete(name)
    say(f"Deleted {gone.name}. To take that back: affray restore {gone.id}")


def restore(name: Name, data: Data = None) -> None:
    """Bring back a deleted campaign."""
    with Campaigns(data) as saved:
        say(f"Restored {saved.restore(name).name}.")
