"""Finished cells, a line each, kept so that interrupted work resumes where it stopped."""

import hashlib
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from affray.analysis.grid import Figures, Grid
from affray.errors import StorageError
from affray.games import plugins
from affray.version import __version__

Folder = str | os.PathLike[str]


class Journal:
    """The file is named for the version, the plug-ins, the question and the keys; a line, for its values.

    So a changed scenario or house rule starts afresh, while a wider or narrower range keeps the cells that it shares.
    With no folder nothing is kept.
    """

    def __init__(self, grid: Grid, folder: Folder | None, purpose: str = "sweep") -> None:
        self._grid = grid
        code = [
            hashlib.sha256(source).hexdigest() for files in plugins.sources() for source in files.values()
        ]
        keys = [axis.key for axis in grid.axes]
        name = _digest(
            [__version__, code, purpose, grid.policies, grid.scenario.data, grid.scenario.table, keys]
        )
        self.path = None if folder is None else Path(folder, f"{name}.jsonl")
        self._marks = [[_digest(value) for value in axis.entered] for axis in grid.axes] if self.path else []

    def replay(self) -> Iterator[tuple[int, Figures]]:
        """The cells of this grid that were finished. A line that was torn or damaged is solved again."""
        if self.path is None or not os.path.isfile(self.path):  # noqa: PTH113 (it never raises)
            return
        places = [{mark: place for place, mark in enumerate(marks)} for marks in self._marks]
        with self._explained(), self.path.open(encoding="ascii", errors="replace") as file:
            for line in file:
                check, _, body = line.rstrip("\n").partition(" ")
                if check != _digest(body):
                    continue
                marks, figures = json.loads(body)
                found = [known[mark] for known, mark in zip(places, marks, strict=True) if mark in known]
                if len(found) == len(places):
                    yield self._grid.number(found), figures

    def add(self, number: int, figures: Figures) -> None:
        if self.path is None:
            return
        marks = [marks[place] for marks, place in zip(self._marks, self._grid.places(number), strict=True)]
        body = json.dumps([marks, figures])
        # The line end goes first, so that a torn line never swallows the next.
        with self._explained():
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with self.path.open("a", encoding="ascii") as file:
                file.write(f"\n{_digest(body)} {body}")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise StorageError(
                f"Finished cells cannot be kept in {self.path and self.path.parent}: {error.strerror}. "
                "Free some space or make it writable, or choose another folder with --data."
            ) from None


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, default=str).encode()).hexdigest()[:20]
