"""The options that give a scenario another party: a campaign's, or a file's."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from affray import words
from affray.errors import Malformed
from affray.games.roll_line import read_rules

if TYPE_CHECKING:
    from affray.scenarios.scenario import Scenario

Party = Annotated[
    str | None, typer.Option("--party", metavar="FILE", help="Use the party in this .toml or spreadsheet.")
]
Coming = Annotated[
    str | None, typer.Option("--coming", metavar="NAMES", help="Only these of that party, parted by commas.")
]
FoesOnly = Annotated[
    bool,
    typer.Option("--foes-only", help="With --campaign: leave out the file's own party, Clues and rulings."),
]


def scenario_for(
    file: str,
    rules: list[str] | None,
    data: str | None,
    campaign: str | None = None,
    party: str | None = None,
    coming: str | None = None,
    foes_only: bool = False,
) -> "Scenario":
    """The file as it would land in the campaign, or with the other party. Nothing is changed."""
    from affray.scenarios.encounters import opposition_of, with_party
    from affray.scenarios.reading import read_any_party, read_scenario, tell
    from affray.scenarios.scenario import check

    if campaign is not None and party is not None:
        raise Malformed("Give --campaign or --party, and not both.")
    if (foes_only and campaign is None) or (coming and campaign is None and party is None):
        raise Malformed(f"--{'foes-only' if foes_only else 'coming'} needs a party. Add --campaign NAME.")
    ruled = read_rules(rules)
    scenario = read_scenario(file, ruled)
    if party is not None:
        scenario = with_party(scenario, read_any_party(scenario.game, party), coming or ())
    if campaign is None:
        tell(scenario.remarks)
        return scenario
    from affray.campaign.campaigns import Campaigns

    with Campaigns(data) as campaigns:
        table = campaigns.open(campaign)
    tell(scenario.remarks_at(table.position))
    if foes_only:
        scenario = check(opposition_of(scenario, table.position, coming or ()), scenario.source)
        scenario = scenario.vary({f"rulings.{key}": value for key, value in ruled.items()})
    landed = scenario.at(table, coming or ())
    sheets = landed.position.state.characters
    if new := [name for name in sheets if sheets[name].party and name not in table.position.state.characters]:
        note = f"The file's own {words.series(new)} would join {table.name}. --foes-only leaves them out."
        print(words.plain(note), file=sys.stderr)
    return landed
