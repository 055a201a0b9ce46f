"""`affray sheets`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from affray import words
from affray.cli.options import Data, write_new
from affray.cli.output import say
from affray.errors import Malformed

if TYPE_CHECKING:
    from affray.campaign.campaign import Campaign


def sheets(
    name: Annotated[str, typer.Argument(metavar="NAME", help="A saved campaign.")],
    out: Annotated[
        str | None,
        typer.Option("--out", "-o", metavar="FILE", help="Write to this new .toml, .csv or .xlsx."),
    ] = None,
    update: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="Show how a corrected party differs from the campaign's."),
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", help="With --update: make those changes.")] = False,
    data: Data = None,
) -> None:
    """Write a campaign's party as it stands, or correct it from a file."""
    from affray.campaign.campaigns import Campaigns
    from affray.scenarios.sheets import MEDIA_TYPES, write_sheets

    kind = Path(out).suffix.lower()[1:] if out else "toml"
    if kind not in MEDIA_TYPES:
        raise Malformed(
            f"Sheets are written as .toml, .csv or .xlsx, so {words.quoted(out)} must end in one."
        )
    if (update and out) or (yes and not update):
        raise Malformed(
            "Give --out FILE to write the sheets, or --update FILE to correct them, with --yes if sure."
        )
    with Campaigns(data) as campaigns:
        campaign = campaigns.open(name)
        if update:
            _update(campaign, update, yes=yes)
        else:
            write_new(out, write_sheets(campaign.position, kind))


def _update(campaign: "Campaign", file: str, *, yes: bool) -> None:
    from affray.campaign.commands import Bring
    from affray.scenarios.reading import load_any_party
    from affray.scenarios.sheets import differences

    party, seen = load_any_party(campaign.game, file), campaign.revision
    changes = differences(campaign.position, party)
    for change in changes:
        say(change)
    if not changes:
        say(f"These sheets are the same as those of {campaign.name}.")
    elif yes:
        campaign.submit(Bring(party, updating=True), seen=seen)
        say("The sheets are updated. One undo takes that back.", "green")
    else:
        say("Nothing has changed yet. Add --yes to update the sheets.", "yellow")
