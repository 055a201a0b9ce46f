"""`affray balance`."""

import os
import sys
from collections.abc import Mapping
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.text import Text

from affray import words
from affray.cli.options import (
    CampaignName,
    Data,
    File,
    FoePolicy,
    Json,
    PolicyOption,
    Rules,
    TacticsOption,
    policies_of,
    write_new,
)
from affray.cli.output import print_json, say, show_table, styled
from affray.cli.parties import Coming, FoesOnly, Party, scenario_for
from affray.cli.progress import progress_bar
from affray.cli.workbench import Vary, Workers, resumable
from affray.errors import Malformed, StorageError

if TYPE_CHECKING:
    from affray.analysis.balance import Balance, Encounter
    from affray.analysis.tuning import Tuning


def balance(
    file: File,
    target: Annotated[str, typer.Option(metavar="CHANCE", help="The party's chance to win, such as 70%.")],
    aim: Annotated[
        str,
        typer.Option(metavar="WHAT", help="win, or out: the target is the chance that somebody goes out."),
    ] = "win",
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
    policy: PolicyOption = None,
    foe_policy: FoePolicy = None,
    rule: Rules = None,
    data: Data = None,
    json: Json = False,
) -> None:
    """List the smallest changes to the opposition that reach a target in ordinary play; with --json, in best play.

    --vary says what else to tune instead.
    """
    from affray.analysis.balance import balance_of, read_aim, read_target
    from affray.analysis.briefing import tactics_chosen, without_tactics
    from affray.analysis.knobs import knob_grid
    from affray.analysis.subjects import scenario_of
    from affray.analysis.tuning import EFFORT, LISTED, Tuning
    from affray.analysis.values import read_varied

    chance, aimed = read_target(target), read_aim(aim)
    policies = policies_of(policy, foe_policy, "best" if json else "simple")
    _require_new(out, pick)
    pick = words.whole(1 if pick is None else pick, "--pick", 1, LISTED)
    # What is saved for a campaign is an encounter, so it is as one that it must be tuned.
    scenario = scenario_for(file, rule, data, campaign, party, coming, foes_only or bool(campaign and out))
    grid = knob_grid(scenario_of(scenario, tactics), read_varied(vary or ()), policies)
    with resumable(grid, data, f"balance {aimed}") as journal:
        tuning = Tuning(grid, chance, aimed, EFFORT if effort is None else effort, journal)
        with progress_bar("Searching", tuning.effort, counted=False) as progress:
            for _ in tuning.steps(workers):
                progress(tuning.progress, so_far=_best_so_far(tuning))
        found = balance_of(tuning)
        chosen = found.nearest[words.whole(pick, "--pick", 1, len(found.nearest)) - 1]
        if not json:
            _show(tuning, found)
            if (
                tactics is None
                and not tactics_chosen(scenario)
                and (told := without_tactics(chosen.scenario.position))
            ):
                say(f"{told} To tune for that, give --tactics.", "yellow")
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


def _best_so_far(tuning: "Tuning") -> str:
    from affray.analysis.balance import changes_of
    from affray.analysis.briefing import rounded

    best = tuning.listed()[:1]
    return "".join(
        f"Best so far {rounded(tuning.chances[n])}: {_changes(changes_of(tuning, n))}" for n in best
    )


def _show(tuning: "Tuning", found: "Balance") -> None:
    from affray.analysis.balance import CHANCE_OF
    from affray.analysis.briefing import terms
    from affray.analysis.policies import play_text

    scenario, played = tuning.grid.scenario, play_text(*tuning.grid.policies)
    aim = "the smallest changes for" if found.reached else "the nearest to"
    say(
        Text.assemble(
            styled(scenario.title, "bold"), f": {aim} {100 * found.target:g}% as the {CHANCE_OF[found.aim]}"
        )
    )
    say(f"In {'; '.join((played, *terms(scenario.position)))}", "dim")
    say()
    show_table(
        (f"{place}.", _chance(each), _described(each, found.aim))
        for place, each in enumerate(found.nearest, 1)
    )
    say()
    say(found.verdict, "" if found.reached else "yellow")
    if not found.reached:
        further = "raise --effort or tune" if found.tried < found.total else "tune"
        say(f"To come nearer, {further} other keys with --vary.", "dim")


def _chance(each: "Encounter") -> Text:
    from affray.analysis.briefing import rounded

    method = f"sampled \u00b1{max(1, round(100 * each.doubt))}" if each.doubt else each.method
    return Text.assemble(
        (rounded(each.chance, sampled=bool(each.doubt)), "bold cyan"), (f"\n{method}", "dim")
    )


def _changes(changes: Mapping[str, str]) -> str:
    return "; ".join(f"{label}: {value}" for label, value in changes.items()) or "As it stands"


def _described(encounter: "Encounter", aim: str) -> Text:
    from affray.analysis.briefing import rounded

    other = {"Win": encounter.outcomes["win"]} if aim == "out" else {"Somebody out": encounter.any_out or 0}
    chances = other | {"Draw": encounter.outcomes["draw"]}
    told = (
        f"{name} {rounded(chance)}." for name, chance in chances.items() if chance >= 0.005 or name == "Win"
    )
    return Text.assemble(
        styled(_changes(encounter.changes)), styled(f"\n{' '.join((*told, encounter.feel))}", "dim")
    )
