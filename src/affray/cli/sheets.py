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
    rename: Annotated[
        bool | None,
        typer.Option(
            "--rename/--no-rename", help="With --update: whether a name that is nearly someone's is theirs."
        ),
    ] = None,
) -> None:
    """Write a campaign's party as it stands, or correct it from a file."""
    from affray.campaign.campaigns import Campaigns
    from affray.scenarios.sheets import MEDIA_TYPES, write_sheets

    kind = Path(out).suffix.lower()[1:] if out else "toml"
    if kind not in MEDIA_TYPES:
        raise Malformed(
            f"Sheets are written as .toml, .csv or .xlsx, so {words.quoted(out)} must end in one."
        )
    if (update and out) or ((yes or rename is not None) and not update):
        raise Malformed(
            "Give --out FILE to write the sheets, or --update FILE to correct them, with --yes if sure."
        )
    with Campaigns(data) as campaigns:
        campaign = campaigns.open(name)
        if update:
            _update(campaign, update, yes=yes, rename=rename)
        else:
            write_new(out, write_sheets(campaign.position, kind))


def _update(campaign: "Campaign", file: str, *, yes: bool, rename: bool | None) -> None:
    from affray.campaign.commands import Bring, Make
    from affray.scenarios.updates import compare, load_update

    table, seen = campaign.position, campaign.revision
    party = load_update(table, file)
    renames = {} if rename is False else compare(table, party).renames
    moves = [Make("rename", {"who": old, "to": new}) for old, new in renames.items()]
    for move in moves:
        table, _ = table.begin(table.bind(move.verb, move.values), 0)
    update = compare(table, party)
    for old, new in renames.items():
        say(f"Rename {old} to {new}{'.' if rename else '?'}")
    for change in update.changes:
        say(change.text, "bold red" if change.removal else "")
    for remark in update.remarks:
        say(remark, "yellow")
    undecided = "Add --rename if they are the same, or --no-rename if the name is a newcomer's." * (
        bool(renames) and not rename
    )
    if not (update.changes or renames):
        say(f"These sheets are the same as those of {campaign.name}.")
    elif not yes:
        say(f"Nothing has changed yet. Add --yes to update the sheets. {undecided}".strip(), "yellow")
    elif undecided:
        raise Malformed(f"The file leaves out {words.series(renames)}, and has nearly that name. {undecided}")
    else:
        commands: list[Bring | Make] = [*moves, *([Bring(party, updating=True)] if update.changes else [])]
        for command in commands:
            campaign.submit(command, seen=seen)
            seen = campaign.revision
        undo = f"{len(commands)} undos take" if len(commands) > 1 else "One undo takes"
        say(f"The sheets are updated. {undo} that back.", "green")
