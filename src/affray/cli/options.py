"""The options that several commands share, and what they lead to."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from affray import words
from affray.cli.flags import HELP
from affray.cli.parties import scenario_for
from affray.errors import Malformed, StorageError
from affray.games.roll_line import read_rules

if TYPE_CHECKING:
    from affray.analysis.subjects import Subject
    from affray.kit.solving import Policies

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
PolicyOption = Annotated[
    str | None,
    typer.Option(
        "--policy", metavar="NAME", help="How well both sides play: best, simple (ordinary play) or random."
    ),
]
FoePolicy = Annotated[
    str | None,
    typer.Option("--foe-policy", metavar="NAME", help="How well the foes play, if not as the party does."),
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


def policies_of(policy: str | None, foe_policy: str | None, usual: str = "best") -> "Policies":
    from affray.analysis.policies import read_policies

    return read_policies(usual if policy is None else policy, foe_policy)


def subject_of(
    file: str | None,
    campaign: str | None,
    rules: list[str] | None,
    data: str | None,
    party: str | None = None,
    coming: str | None = None,
    foes_only: bool = False,
) -> "Subject":
    """A scenario, a saved campaign, or the one as it would land in the other. Nothing given here is saved."""
    if file is not None:
        return scenario_for(file, rules, data, campaign, party, coming, foes_only)
    if campaign is None or party or coming or foes_only:
        raise Malformed("Give a scenario file or an example's name, or else --campaign NAME alone.")
    from affray.analysis.subjects import Supposed
    from affray.campaign.campaigns import Campaigns

    with Campaigns(data) as campaigns:
        return Supposed(campaigns.open(campaign).position.under(read_rules(rules), Path()))


def write_new(path: str | None, text: str | bytes) -> None:
    """Print the text or, given a path, save it there. It never overwrites, and leaves no half file."""
    if path is None:
        print(text if isinstance(text, str) else text.decode(), end="")
        return
    try:
        file = Path(path).open("xb")  # noqa: SIM115 (only our own file is removed)
    except FileExistsError:
        raise StorageError(f"{path} already exists. Choose another name, or remove it first.") from None
    try:
        with file:
            file.write(text.encode() if isinstance(text, str) else text)
            file.flush()
            os.fsync(file.fileno())
    except BaseException:
        Path(path).unlink()
        raise
    print(words.plain(f"Wrote {path}."))
