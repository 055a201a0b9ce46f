"""What the commands for long work share: their options, and resuming after Ctrl-C."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Annotated

import typer

from affray import words
from affray.cli.progress import progress_bar

if TYPE_CHECKING:
    from affray.analysis.grid import Grid
    from affray.analysis.journal import Journal


def _without_dask_logs(address: str | None) -> str | None:
    """Dask logs tracebacks of what we go on to say in one sentence."""
    if address is not None:
        import logging

        logging.disable()
    return address


Workers = Annotated[
    int | None, typer.Option(metavar="N", help="How many processes to use. Long work takes every core.")
]
Scheduler = Annotated[
    str | None,
    typer.Option(
        metavar="ADDRESS", help="Run on the Dask cluster at this address.", callback=_without_dask_logs
    ),
]
Vary = Annotated[
    list[str] | None,
    typer.Option(
        metavar="KEY=VALUES",
        help="A key of the scenario or a ruling, and its values: 0..6, 20..80:5, d4..d12, 2d6..6d6 or easy,hard. "
        "Repeat it for more.",
    ),
]

_ABANDONED_SECONDS = 30 * 24 * 3600


@contextmanager
def resumable(grid: "Grid", data: str | None, purpose: str = "sweep") -> Iterator["Journal"]:
    """A journal in the data folder. It goes once the command has delivered its results, and not before."""
    from affray.analysis.journal import Journal
    from affray.campaign.database import data_folder

    folder = data_folder(data) / "unfinished"
    with suppress(OSError):
        folder.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        for old in folder.glob("*.jsonl"):
            if time.time() - old.stat().st_mtime > _ABANDONED_SECONDS:
                old.unlink()
    journal = Journal(grid, folder, purpose)
    try:
        yield journal
    except KeyboardInterrupt:
        print("\nStopped. The finished cells are kept: run the same command to go on.", file=sys.stderr)
        raise typer.Exit(130) from None
    if journal.path:
        journal.path.unlink(missing_ok=True)


@contextmanager
def cells_progress(total: int) -> Iterator[Callable[[int], object]]:
    """A progress bar whose first report is of the cells that an earlier run finished."""
    with progress_bar("Solving", total) as show:
        first = True

        def report(done: int) -> None:
            nonlocal first
            if first and done:
                print(f"Resuming with {words.count(done, 'cell')} already solved.", file=sys.stderr)
            first = False
            show(done)

        yield report
