"""`affray solve` and `affray simulate`."""

from typing import Annotated

import typer

from affray.cli.options import CampaignName, Data, Json, MaybeFile, Rules, Seed, TacticsOption, subject_of
from affray.cli.output import print_json, say
from affray.cli.parties import Coming, FoesOnly, Party
from affray.cli.progress import progress_bar
from affray.cli.solutions import show_solution, solve_and_show
from affray.cli.workbench import Scheduler, Workers


def solve(
    file: MaybeFile = None,
    campaign: CampaignName = None,
    party: Party = None,
    coming: Coming = None,
    foes_only: FoesOnly = False,
    rule: Rules = None,
    tactics: TacticsOption = None,
    data: Data = None,
    json: Json = False,
) -> None:
    """Who wins a whole conflict under best play, how long it takes and what it costs."""
    from affray.analysis.solve import solve as solve_subject
    from affray.analysis.threads import one_thread

    subject = subject_of(file, campaign, rule, data, party, coming, foes_only)
    with one_thread():
        if json:
            print_json(solve_subject(subject, tactics=tactics, detail=True).to_json())
        else:
            solve_and_show(subject, tactics)


def simulate(
    file: MaybeFile = None,
    runs: Annotated[int, typer.Option(metavar="N", help="How many times to play it.")] = 100_000,
    seed: Seed = None,
    policy: Annotated[
        str, typer.Option(metavar="NAME", help="How everyone plays: best, simple or random.")
    ] = "best",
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
    """Play a conflict many times and count how it ends."""
    from affray.analysis.simulate import read_policy
    from affray.analysis.simulate import simulate as simulate_subject

    subject = subject_of(file, campaign, rule, data, party, coming, foes_only)
    with progress_bar("Playing", runs) as progress:
        solution = simulate_subject(
            subject,
            runs=runs,
            seed=seed,
            policy=read_policy(policy),
            tactics=tactics,
            out=out,
            workers=workers,
            scheduler=scheduler,
            progress=progress,
        )
    if json:
        print_json(solution.to_json())
        return
    show_solution(solution, subject.position.game)
    if out:
        say(f"\nWrote {out}.")
