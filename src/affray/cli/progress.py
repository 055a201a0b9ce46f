"""Progress on standard error, for a person who is watching."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Protocol

from affray import words


class Report(Protocol):
    def __call__(self, done: int, total: int | None = None, so_far: str = "") -> object: ...


@contextmanager
def progress_bar(doing: str, total: int | None = None, *, counted: bool = True) -> Iterator[Report]:
    """With no total yet, the bar only shows that work goes on. `so_far` is a first figure to show beside it."""
    if not sys.stderr.isatty():
        yield lambda done, total=None, so_far="": None
        return
    from rich import progress
    from rich.console import Console
    from rich.table import Column

    note = progress.TextColumn(
        "{task.fields[note]}", markup=False, table_column=Column(ratio=1, no_wrap=True)
    )
    columns = (doing, progress.BarColumn(12), progress.TimeElapsedColumn(), note)
    with progress.Progress(
        *columns, console=Console(stderr=True), transient=True, redirect_stdout=False, expand=True
    ) as bar:
        task = bar.add_task(doing, total=total, note="")

        def report(done: int, total: int | None = total, so_far: str = "") -> None:
            count = f"{done:,} of {total:,}" if counted and total else ""
            bar.update(task, completed=done, total=total, note=words.plain(f"{count}  {so_far}".strip()))

        yield report
