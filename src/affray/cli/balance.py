"""`affray balance`."""

import os
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.text import Text

from affray import words
from affray.cli.flags import read_rules
from affray.cli.options import Data, File, Json, Rules, write_new
from affray.cli.output import print_json, say, show_table, styled
from affray.cli.progress import progress_bar
from affray.cli.workbench import Vary, Workers, resumable
from affray.errors import Malformed, StorageError

if TYPE_CHECKING:
    from affray.analysis.balance import Balance, Encounter


def balance(
    file: File,
    target: Annotated[str, typer.Option(metavar="CHANCE", help="The party's chance to win, such as 70%.")],
    out: Annotated[
        str | None, typer.Option("--out", "-o", metavar="FILE", help="Save the nearest as this new scenario.")
    ] = None,
    pick: Annotated[
        int | None, typer.Option(metavar="N", help="With --out: save this one from the list instead.")
    ] = None,
    vary: Vary = None,
    effort: Annotated[
        int | None, typer.Option(metavar="N", help="How long to search a large grid. The default is 1000.")
    ] = None,
    workers: Workers = None,
    rule: Rules = None,
    data: Data = None,
    json: Json = False,
) -> None:
    """Tune the opposition to a target, and list the nearest encounters. --vary says what else to tune instead."""
    from affray.analysis.balance import EFFORT, LISTED, balance_grid, read_target
    from affray.analysis.knobs import knob_grid
    from affray.analysis.values import read_varied
    from affray.scenarios.reading import load

    chance, effort = read_target(target), EFFORT if effort is None else effort
    _require_new(out, pick)
    pick = words.whole(1 if pick is None else pick, "--pick", 1, LISTED)
    grid = knob_grid(load(file, read_rules(rule)), read_varied(vary or ()))
    with resumable(grid, data) as journal:
        with progress_bar("Searching", effort) as progress:
            found = balance_grid(grid, chance, effort, journal, workers, progress)
        chosen = found.nearest[words.whole(pick, "--pick", 1, len(found.nearest)) - 1]
        if not json:
            _show(grid.scenario.title, found)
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


def _show(title: str, found: "Balance") -> None:
    say(
        Text.assemble(
            styled(title, "bold"), f": the encounters whose chance to win is nearest {100 * found.target:g}%"
        )
    )
    say()
    show_table((f"{place}.", _chance(each), _described(each)) for place, each in enumerate(found.nearest, 1))
    say()
    say(found.verdict, "" if found.reached else "yellow")
    if errors := [each.error or 0 for each in found.nearest if each.method == "sampled"]:
        say(f"Samples follow the simple policy, and are within {100 * max(errors):.2g} points at 95%.", "dim")
    if not found.reached:
        further = "raise --effort or tune" if found.tried < found.total else "tune"
        say(f"To come nearer, {further} other keys with --vary.", "dim")


def _chance(encounter: "Encounter") -> Text:
    win = words.percent(encounter.outcomes["win"])
    return Text.assemble((win, "bold cyan"), (f"\n{encounter.method}", "dim"))


def _described(encounter: "Encounter") -> Text:
    changes = "; ".join(f"{label}: {value}" for label, value in encounter.changes.items())
    amounts = {**({} if encounter.length is None else {"Exchanges": encounter.length}), **encounter.toll}
    toll = ", ".join(f"{name} {amount:,.2f}" for name, amount in amounts.items())
    draw = f"Draw {words.percent(drawn)}. " if (drawn := encounter.outcomes["draw"]) > 0.00005 else ""
    return Text.assemble(styled(changes or "As it stands"), styled(f"\n{draw}On average: {toll}", "dim"))
