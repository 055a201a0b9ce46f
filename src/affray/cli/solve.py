"""`affray solve` and `affray simulate`."""

from typing import Annotated

import typer

from affray.cli.options import (
    CampaignName,
    Data,
    FoePolicy,
    Json,
    MaybeFile,
    PolicyOption,
    Rules,
    Seed,
    TacticsOption,
    policies_of,
    subject_of,
)
from affray.cli.output import print_json, say
from affray.cli.parties import Coming, FoesOnly, Party
from affray.cli.progress import progress_bar
from affray.cli.workbench import Scheduler, Workers
from affray.errors import Malformed


def solve(
    file: MaybeFile = None,
    campaign: CampaignName = None,
    party: Party = None,
    coming: Coming = None,
    foes_only: FoesOnly = False,
    rule: Rules = None,
    tactics: TacticsOption = None,
    policy: PolicyOption = None,
    foe_policy: FoePolicy = None,
    why: Annotated[
        bool, typer.Option("--why", help="Add the toll, the method and every assumption.")
    ] = False,
    data: Data = None,
    json: Json = False,
) -> None:
    """Who wins a whole conflict in ordinary play and in best play, how long it takes and what it costs."""
    from affray.analysis.solve import solve_position
    from affray.analysis.subjects import position_of
    from affray.analysis.threads import one_thread
    from affray.cli.briefing import solve_and_show

    policies, subject = (
        policies_of(policy, foe_policy),
        subject_of(file, campaign, rule, data, party, coming, foes_only),
    )
    with one_thread():
        if not json:
            solve_and_show(subject, tactics, policy, foe_policy, why=why)
            return
        with progress_bar("Solving"):
            solved = solve_position(position_of(subject, tactics), policies, detail=True)
    print_json(solved.to_json())


def simulate(
    files: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[FILE]...", help="A scenario or an example; or an evening's encounters, in order."
        ),
    ] = None,
    runs: Annotated[
        int | None,
        typer.Option(
            metavar="N", help="How many times to play it. The default is 100,000, or fewer if that is slow."
        ),
    ] = None,
    seed: Seed = None,
    policy: PolicyOption = None,
    foe_policy: FoePolicy = None,
    out: Annotated[
        str | None, typer.Option("--out", "-o", metavar="FILE", help="Save a row for each run, as .csv.")
    ] = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    campaign: CampaignName = None,
    party: Party = None,
    coming: Coming = None,
    foes_only: FoesOnly = False,
    rule: Rules = None,
    tactics: TacticsOption = None,
    data: Data = None,
    json: Json = False,
) -> None:
    """Play a conflict, or a whole evening of them, many times and count how it ends."""
    from affray.analysis.simulate import read_runs, simulate_position
    from affray.analysis.subjects import position_of
    from affray.cli import evening
    from affray.cli.solutions import show_solution

    if files and len(files) > 1:
        if out:
            raise Malformed("--out saves the runs of one conflict. For an evening's figures, use --json.")
        asked, drawn = read_runs(runs, seed)
        policies = policies_of(policy, foe_policy, "best" if json else "simple")
        programme = evening.programme(files, campaign, party, coming, rule, data, tactics, policies, drawn)
        played = evening.play(programme, asked, workers, scheduler)
        return print_json(played.to_json()) if json else evening.show(played)
    subject = subject_of(files[0] if files else None, campaign, rule, data, party, coming, foes_only)
    position, policies = position_of(subject, tactics), policies_of(policy, foe_policy)
    with progress_bar("Playing") as progress:
        solution = simulate_position(position, policies, runs, seed, out, workers, scheduler, progress)
    if json:
        return print_json(solution.to_json())
    show_solution(solution, position.game)
    return say(f"\nWrote {out}.") if out else None
