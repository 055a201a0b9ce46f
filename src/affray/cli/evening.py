"""`affray simulate` with several encounters."""

from collections.abc import Sequence
from pathlib import Path

from rich.text import Text

from affray import words
from affray.analysis.briefing import rounded
from affray.analysis.evening import Evening, Programme, Stage, programme_of
from affray.analysis.policies import play_text
from affray.analysis.subjects import Subject, Supposed
from affray.campaign.campaigns import Campaigns
from affray.cli.output import say, show_table, styled
from affray.cli.progress import progress_bar
from affray.errors import Malformed
from affray.games.roll_line import read_rules
from affray.kit.solving import Policies
from affray.scenarios.reading import load, read_any_party, tell


def programme(
    files: Sequence[str],
    campaign: str | None,
    party: str | None,
    coming: str | None,
    rules: list[str] | None,
    data: str | None,
    tactics: str | None,
    policies: Policies,
    seed: int,
) -> Programme:
    if campaign is not None and party is not None:
        raise Malformed("Give --campaign or --party, and not both.")
    ruled = read_rules(rules)
    scenarios = [load(file, ruled) for file in files]
    table: Subject | None = None
    if party is not None:
        read = read_any_party(scenarios[0].game, party)
        # A ruling can decide what a blank stands for.
        shared = {**scenarios[0].data.get("rulings", {}), **ruled} if read.columns else ruled
        table = read.vary({f"rulings.{key}": value for key, value in shared.items()})
        tell(read.remarks_at(table.position))
    if campaign is not None:
        with Campaigns(data) as campaigns:
            table = Supposed(campaigns.open(campaign).position.under(ruled, Path()))
    return programme_of(scenarios, table, coming or (), tactics, policies, seed)


def play(programme: Programme, runs: int | None, workers: int | None, scheduler: str | None) -> Evening:
    with progress_bar("Playing") as progress:
        runs = runs or programme.usual_runs()
        for so_far in programme.steps(runs, workers, scheduler):
            progress(so_far.runs, runs, f"So far, all are won {rounded(so_far.outcomes['win'])} of the time.")
    return so_far


def show(played: Evening) -> None:
    tactics = f", with {words.series(played.tactics)}" if played.tactics else ""
    say(
        Text.assemble(
            styled("The evening", "bold"),
            styled(f" in {play_text(played.policy, played.foe_policy)}{tactics}"),
        )
    )
    say()
    stages = (_row(f"{place}. {stage.title}", stage) for place, stage in enumerate(played.encounters, 1))
    show_table(
        [*stages, _row("All of them", played)], ("", "Win", "Somebody out", "Exchanges", "Ends here"), ""
    )
    say()
    say("\n".join((played.verdict, *played.cautions)), "yellow")
    say(
        f"Sampled from {played.runs:,} runs, seed {played.seed}. Each row counts the runs that reached it.",
        "dim",
    )
    say(" ".join(played.assumptions), "dim")


def _row(title: str, each: Stage | Evening) -> tuple[str | Text, ...]:
    if not each.runs:
        return title, "not reached", "", "", ""
    win = Text.assemble(
        (rounded(each.outcomes["win"]), "bold cyan"), (f" \u00b1{100 * each.error:.0f}", "dim")
    )
    stops = rounded(each.stops) if isinstance(each, Stage) else ""
    return styled(title, "" if stops else "bold"), win, rounded(each.any_out), f"{each.length:,.0f}", stops
