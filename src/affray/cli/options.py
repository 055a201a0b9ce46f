"""The options that several commands share, and what they lead to."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from affray import words
from affray.cli.flags import HELP, read_rules
from affray.errors import Malformed, StorageError

if TYPE_CHECKING:
    from affray.analysis.subjects import Subject

Json = Annotated[bool, typer.Option("--json", help=HELP["json"])]
Rules = Annotated[list[str] | None, typer.Option("--rule", metavar="KEY=VALUE", help=HELP["rule"])]
TacticsOption = Annotated[
    str | None,
    typer.Option(
        "--tactics",
        metavar="NAMES",
        help="How the group plays: plain, full, or a list such as help,opportunities. affray rules GAME has them.",
    ),
]
Seed = Annotated[int | None, typer.Option(metavar="N", help=HELP["seed"])]
Data = Annotated[
    str | None, typer.Option(metavar="FOLDER", help="Where campaigns are saved. AFFRAY_DATA does the same.")
]
GameName = Annotated[
    str, typer.Argument(metavar="GAME", help="dawn, dragons, donjons, medievalien or a plug-in's.")
]
File = Annotated[str, typer.Argument(metavar="FILE", help="A scenario file, or the name of an example.")]
MaybeFile = Annotated[
    str | None, typer.Argument(metavar="[FILE]", help="A scenario file, or the name of an example.")
]
CampaignName = Annotated[str | None, typer.Option("--campaign", metavar="NAME", help="A saved campaign.")]
Out = Annotated[str | None, typer.Option("--out", "-o", metavar="FILE", help="Write to this new file.")]


def subject_of(
    file: str | None, campaign: str | None, rules: list[str] | None, data: str | None
) -> "Subject":
    """A scenario or a saved campaign. Rulings given here last for this question only."""
    if (file is None) == (campaign is None):
        raise Malformed("Give a scenario file, an example's name, or --campaign NAME; and only one of them.")
    if file is not None:
        from affray.scenarios.reading import load

        return load(file, read_rules(rules))
    from affray.analysis.subjects import Supposed
    from affray.campaign.campaigns import Campaigns

    with Campaigns(data) as campaigns:
        return Supposed(campaigns.open(campaign or "").position.under(read_rules(rules), Path()))


def write_new(path: str | None, text: str) -> None:
    """Print the text or, given a path, save it there. It never overwrites, and leaves no half file."""
    if path is None:
        print(text, end="")
        return
    try:
        file = Path(path).open("x", encoding="utf-8", newline="\n")  # noqa: SIM115 (only our own file is removed)
    except FileExistsError:
        raise StorageError(f"{path} already exists. Choose another name, or remove it first.") from None
    try:
        with file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
    except BaseException:
        Path(path).unlink()
        raise
    print(words.plain(f"Wrote {path}."))
