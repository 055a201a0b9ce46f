"""`affray solve` and `affray simulate`."""

from typing import Annotated

import typer

from affray.cli.options import CampaignName, Data, Json, MaybeFile, Rules, Seed, subject_of
from affray.cli.output import print_json
from affray.cli.progress import progress_bar
from affray.cli.solutions import show_solution
from affray.cli.workbench import Scheduler, Workers


def solve(
    file: MaybeFile = None,
    campaign: CampaignName = None,
    rule: Rules = None,
    data: Data = None,
    json: Json = False,
) -> None:
    """Who wins a whole conflict under best play, how long it takes and what it costs."""
    from affray.analysis.solve import solve as solve_subject
    from affray.analysis.threads import one_thread

    with one_thread():
        solution = solve_subject(subject_of(file, campaign, rule, data))
    if json:
        print_json(solution.to_json())
    else:
        show_solution(solution)


def simulate(
    file: MaybeFile = None,
    runs: Annotated[int, typer.Option(metavar="N", help="How many times to play it.")] = 100_000,
    seed: Seed = None,
    policy: Annotated[
        str, typer.Option(metavar="NAME", help="How everyone plays: best, simple or random.")
    ] = "best",
    workers: Workers = None,
    scheduler: Scheduler = None,
    campaign: CampaignName = None,
    rule: Rules = None,
    data: Data = None,
    json: Json = False,
) -> None:
    """Play a conflict many times and count how it ends."""
    from affray.analysis.simulate import read_policy
    from affray.analysis.simulate import simulate as simulate_subject

    subject = subject_of(file, campaign, rule, data)
    with progress_bar("Playing", runs) as progress:
        solution = simulate_subject(
            subject,
            runs=runs,
            seed=seed,
            policy=read_policy(policy),
            workers=workers,
            scheduler=scheduler,
            progress=progress,
        )
    if json:
        print_json(solution.to_json())
    else:
        show_solution(solution)
