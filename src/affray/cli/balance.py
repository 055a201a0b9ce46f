"""`affray balance`."""

import os
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.text import Text

from affray import words
from affray.cli.options import CampaignName, Data, File, Json, Rules, TacticsOption, write_new
from affray.cli.output import print_json, say, show_table, styled
from affray.cli.parties import Coming, FoesOnly, Party, scenario_for
from affray.cli.progress import progress_bar
from affray.cli.workbench import Vary, Workers, resumable
from affray.errors import Malformed, StorageError

if TYPE_CHECKING:
    from affray.analysis.balance import Balance, Encounter
    from affray.kit.solving import Solution


def balance(
    file: File,
    target: Annotated[str, typer.Option(metavar="CHANCE", help="The party's chance to win, such as 70%.")],
    out: Annotated[
        str | None,
        typer.Option(
            "--out",
            "-o",
            metavar="FILE",
            help="Save the first as this new scenario; with --campaign, an encounter.",
        ),
    ] = None,
    pick: Annotated[
        int | None, typer.Option(metavar="N", help="With --out: save this one from the list instead.")
    ] = None,
    vary: Vary = None,
    effort: Annotated[
        int | None, typer.Option(metavar="N", help="How long to search a large grid. The default is 1000.")
    ] = None,
    workers: Workers = None,
    campaign: CampaignName = None,
    party: Party = None,
    coming: Coming = None,
    foes_only: FoesOnly = False,
    tactics: TacticsOption = None,
    rule: Rules = None,
    data: Data = None,
    json: Json = False,
) -> None:
    """List the smallest changes to the opposition that reach a target. --vary says what else to tune instead."""
    from affray.analysis.balance import EFFORT, LISTED, balance_grid, read_target
    from affray.analysis.knobs import knob_grid
    from affray.analysis.subjects import scenario_of
    from affray.analysis.tactics import tactics_chosen
    from affray.analysis.values import read_varied

    chance, effort = read_target(target), EFFORT if effort is None else effort
    _require_new(out, pick)
    pick = words.whole(1 if pick is None else pick, "--pick", 1, LISTED)
    # What is saved for a campaign is an encounter, so it is as one that it must be tuned.
    scenario = scenario_for(file, rule, data, campaign, party, coming, foes_only or bool(campaign and out))
    grid = knob_grid(scenario_of(scenario, tactics), read_varied(vary or ()))
    with resumable(grid, data) as journal:
        with progress_bar("Searching", effort) as progress:
            found = balance_grid(grid, chance, effort, journal, workers, progress)
        chosen = found.nearest[words.whole(pick, "--pick", 1, len(found.nearest)) - 1]
        if not json:
            _show(grid.scenario.title, found, with_full=tactics is None and not tactics_chosen(scenario))
        if out:
            with redirect_stdout(sys.stderr if json else sys.stdout):
                write_new(out, chosen.scenario.to_toml())
    if json:
        print_json(found.to_json())
    elif not out:
        say("Save the first with --out FILE, or another with --pick N as well.", "dim")


def _require_new(out: str | None, pick: int | None) -> None:
    from affray.analysis.tables import require_writable

    if out is None:
        if pick is not None:
            raise Malformed("--pick chooses which encounter to save, so add --out FILE.")
        return
    if Path(out).suffix.lower() != ".toml":
        raise Malformed(
            f"A scenario is TOML, so {words.quoted(out)} must end in .toml. For figures, use --json."
        )
    if os.path.lexists(out):
        raise StorageError(f"{out} already exists. Choose another name, or remove it first.")
    require_writable(Path(out))


def _show(title: str, found: "Balance", *, with_full: bool) -> None:
    """Where no tactics were chosen, the chance under full play stands beside the plain one."""
    from affray.analysis.tactics import plain_and_full

    spans = [span for each in found.nearest if with_full and (span := plain_and_full(each.scenario))]
    under = f" with {words.series(found.tactics)}" if found.tactics else " under plain play" if spans else ""
    aim = "the smallest changes for" if found.reached else "the nearest to"
    say(Text.assemble(styled(title, "bold"), f": {aim} a chance to win of {100 * found.target:g}%{under}"))
    say()
    rows: list[tuple[str | Text, ...]] = [("", "Plain", "Full", "")] if spans else []
    for place, each in enumerate(found.nearest):
        full = [_chance(spans[place].full, "cyan")] if spans else []
        rows.append((f"{place + 1}.", _chance(each, "bold cyan"), *full, _described(each)))
    show_table(rows)
    say()
    say(found.verdict, "" if found.reached else "yellow")
    if policies := {each.policy or "" for each in found.nearest if each.method == "sampled"}:
        say(f"Samples follow {words.series(sorted(policies), 'or')} play. Their errors are at 95%.", "dim")
    if spans:
        say(f"For the first: {spans[0].lever()} To tune for how your group plays, give --tactics.", "yellow")
    if not found.reached:
        further = "raise --effort or tune" if found.tried < found.total else "tune"
        say(f"To come nearer, {further} other keys with --vary.", "dim")


def _chance(solved: "Encounter | Solution", style: str) -> Text:
    error = f" \u00b1{100 * (solved.error or 0):.1f}" if solved.method == "sampled" else ""
    return Text.assemble(
        (words.percent(solved.outcomes["win"]) + error, style), (f"\n{solved.method}", "dim")
    )


def _described(encounter: "Encounter") -> Text:
    changes = "; ".join(f"{label}: {value}" for label, value in encounter.changes.items())
    draw = f"Draw {words.percent(drawn)}. " if (drawn := encounter.outcomes["draw"]) > 0.00005 else ""
    return Text.assemble(styled(changes or "As it stands"), styled(f"\n{draw}{encounter.feel}", "dim"))
