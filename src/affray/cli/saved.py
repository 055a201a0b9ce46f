"""The commands for saved campaigns."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from affray import limits, words
from affray.campaign.campaigns import Campaigns
from affray.cli.options import Data, Json, Out, write_new
from affray.cli.output import print_json, say, show_table
from affray.games import TITLES
from affray.kit.documents import read_text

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
        rows = [(c.name, TITLES[c.game], c.played[:10], f"{c.entries:,}", c.id) for c in listed]
        show_table(rows, ("Name", "Game", "Last played", "Entries", "Id"))
        say(f"Saved in {saved.database.path}", "dim")
    else:
        say("No campaign is deleted." if deleted else "No campaign is saved yet. Start one: affray play dawn")


def recap(
    name: Name,
    players: Annotated[bool, typer.Option("--players", help="Leave out every secret.")] = False,
    out: Out = None,
    data: Data = None,
) -> None:
    """Write a campaign's log as Markdown."""
    with Campaigns(data) as saved:
        write_new(out, saved.open(name).recap(players=players))


def export(name: Name, out: Out = None, data: Data = None) -> None:
    """Write a whole campaign, secrets included, as one JSON file."""
    with Campaigns(data) as saved:
        write_new(out, saved.open(name).export())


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
        str, typer.Argument(metavar="[FILE]", help="A new file, or a folder to put one in.")
    ] = ".",
    data: Data = None,
) -> None:
    """Copy all campaigns to one file, safely even while people play."""
    with Campaigns(data) as saved:
        say(f"Backed up to {saved.backup(target)}.")
        say(
            f"To go back to it, stop Affray and put it alone in a data folder as {saved.database.path.name}.",
            "dim",
        )


def delete(name: Name, data: Data = None) -> None:
    """Put a campaign out of sight. `affray restore` takes that back."""
    with Campaigns(data) as saved:
        gone = saved.delete(name)
    say(f"Deleted {gone.name}. To take that back: affray restore {gone.id}")


def restore(name: Name, data: Data = None) -> None:
    """Bring back a deleted campaign."""
    with Campaigns(data) as saved:
        say(f"Restored {saved.restore(name).name}.")
