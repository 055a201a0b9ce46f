"""`affray sweep`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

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
)
from affray.cli.output import say
from affray.cli.parties import Coming, FoesOnly, Party, scenario_for
from affray.cli.workbench import Scheduler, Vary, Workers, cells_progress, resumable

if TYPE_CHECKING:
    from affray.analysis.sweep import Sweep

_SHOWN_CELLS = 2_000
_SHOWN_PROBLEMS = 5


def sweep(
    file: File,
    vary: Vary = None,
    out: Annotated[
        list[str] | None,
        typer.Option(
            "--out", "-o", metavar="FILE", help="Save as .csv, .json, .png or .svg. Repeat it for more."
        ),
    ] = None,
    chart: Annotated[
        str | None,
        typer.Option(metavar="KIND", help="heat or lines. One key gives lines, and more give heat."),
    ] = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    campaign: CampaignName = None,
    party: Party = None,
    coming: Coming = None,
    foes_only: FoesOnly = False,
    rule: Rules = None,
    tactics: TacticsOption = None,
    policy: PolicyOption = None,
    foe_policy: FoePolicy = None,
    data: Data = None,
    json: Json = False,
) -> None:
    """Solve a scenario for every mix of some values. Ctrl-C stops, and the same command goes on.

    \b
    affray sweep medievalien --vary clues=0..6 --vary foes.0.lethality=2..7 --out grid.csv --out grid.png
    """
    from affray.analysis.subjects import scenario_of
    from affray.analysis.sweep import solve_grid, sweep_grid
    from affray.analysis.tables import picture_of, read_chart, require_savable, write_json
    from affray.analysis.values import read_varied
    from affray.cli.grids import show_picture

    scenario = scenario_for(file, rule, data, campaign, party, coming, foes_only)
    grid = sweep_grid(
        scenario_of(scenario, tactics), read_varied(vary or ()), policies_of(policy, foe_policy)
    )
    shape, paths = [len(axis.values) for axis in grid.axes], out or []
    kind = read_chart(chart, shape)
    for path in paths:
        require_savable(Path(path), shape, kind)
    with resumable(grid, data) as journal:
        with cells_progress(grid.size) as progress:
            swept = solve_grid(grid, journal, workers, scheduler, progress)
        for path in paths:
            swept.save(path, chart=kind)
    if json:
        write_json(swept, sys.stdout)
        return
    if paths and len(swept) > _SHOWN_CELLS:
        say(f"Solved {len(swept):,} cells, too many to show here.")
    else:
        show_picture(picture_of(swept))
    _show_problems(swept)
    if paths:
        say(f"Wrote {words.series(paths)}.")


def _show_problems(swept: "Sweep") -> None:
    from affray.analysis.grid import shown

    told: set[str] = set()
    more = 0
    for cell in (cell for cell in swept if cell.problem):
        if cell.problem in told or len(told) == _SHOWN_PROBLEMS:
            more += 1
            continue
        told.add(cell.problem)
        where = ", ".join(f"{key}={shown(value)}" for key, value in cell.values.items())
        say(f"Impossible at {where}: {cell.problem}", "yellow")
    if more:
        say(
            f"And at {words.count(more, 'more cell')}. A saved table gives each reason under `problem`.",
            "yellow",
        )
