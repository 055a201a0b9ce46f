"""Results as files: CSV and JSON for a spreadsheet or pandas, PNG and SVG for people."""

import csv
import json
import os
import secrets
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from math import prod
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO

from affray import limits, words
from affray.analysis.pictures import Chart, Picture, picture_html
from affray.errors import Malformed, StorageError, TooLarge
from affray.extras import require_extra

if TYPE_CHECKING:
    from matplotlib.figure import Figure

CHARTS: tuple[Chart, ...] = ("heat", "lines")

_PICTURES = (".png", ".svg")
_SUFFIXES = (".csv", ".json", *_PICTURES)


class Tabular(ABC):
    """A grid of chances that can be listed and saved."""

    @abstractmethod
    def rows(self) -> Iterator[dict[str, Any]]:
        """A flat record for each cell, as in the CSV. `pandas.DataFrame(table.rows())` takes them."""

    @abstractmethod
    def _picture(self) -> Picture: ...

    @abstractmethod
    def _about(self) -> dict[str, Any]:
        """What --json prints beside the cells."""

    def _repr_html_(self) -> str:
        return picture_html(self._picture())

    def figure(self, *, chart: Chart | None = None) -> "Figure":
        """The chart that `save` draws, as a Matplotlib figure."""
        picture = self._picture()
        _require_drawable(picture.chances.shape, chart)
        from affray.analysis.charts import figure_of

        return figure_of(picture, read_chart(chart, picture.chances.shape))

    def save(self, path: str | os.PathLike[str], *, chart: Chart | None = None) -> None:
        """Write a .csv, .json, .png or .svg. A file that is there is replaced whole, or not at all."""
        path, picture = Path(path), self._picture()
        require_savable(path, picture.chances.shape, chart)
        with replacing(path) as draft:
            if path.suffix.lower() in _PICTURES:
                from affray.analysis.charts import draw

                draw(picture, read_chart(chart, picture.chances.shape), draft, path.suffix.lower()[1:])
            elif path.suffix.lower() == ".csv":
                _write_csv(self, draft)
            else:
                with draft.open("w", encoding="utf-8", newline="\n") as file:
                    _write_records(self, file)
                    file.write("\n")


def picture_of(table: Tabular) -> Picture:
    return table._picture()


def write_json(table: Tabular, file: TextIO) -> None:
    """One object, written a cell at a time."""
    file.write(json.dumps(table._about())[:-1] + ', "cells": ')
    _write_records(table, file)
    file.write("}\n")


def read_chart(typed: str | None, shape: Sequence[int]) -> Chart:
    if typed is None:
        return "lines" if len(shape) == 1 else "heat"
    return CHARTS[CHARTS.index(words.match(typed, CHARTS, "chart", loose=True))]


def require_savable(path: Path, shape: Sequence[int], chart: str | None) -> None:
    """Refuse now what could not be saved once the work is done."""
    if path.suffix.lower() not in _SUFFIXES:
        raise Malformed(f"{words.quoted(path.name)} must end in {words.series(_SUFFIXES, 'or')}. Rename it.")
    require_writable(path)
    if path.suffix.lower() in _PICTURES:
        _require_drawable(shape, chart)


def _require_drawable(shape: Sequence[int], chart: str | None) -> None:
    if prod(shape[2:]) > limits.CHART_PANELS:
        raise TooLarge(
            f"Keys after the second make a panel for each mix of their values: {prod(shape[2:]):,} here, and a "
            f"chart holds {limits.CHART_PANELS}. Put the longest two first, vary less, or save a .csv."
        )
    if read_chart(chart, shape) == "lines" and prod(shape[1:2]) > limits.CHART_LINES:
        raise TooLarge(
            f"The second key makes a line for each value: {shape[1]:,} here, and a chart holds "
            f"{limits.CHART_LINES}. Swap the keys, vary less, or use --chart heat."
        )
    require_extra("matplotlib", "charts", "Drawing a chart")


def require_writable(path: Path) -> None:
    if os.path.isdir(path):  # noqa: PTH112 (it never raises)
        raise StorageError(f"{words.quoted(path)} is a folder. Name a file.")
    with _draft(path):
        pass


@contextmanager
def _draft(path: Path) -> Iterator[Path]:
    draft = path.resolve().with_name(f".affray-{secrets.token_hex(6)}.part")
    try:
        draft.touch(exist_ok=False)
        try:
            yield draft
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise StorageError(
            f"{words.quoted(path)} cannot be written: {error.strerror}. Check its folder, or choose another."
        ) from None


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    with _draft(path) as draft:
        yield draft
        with draft.open("r+b") as file:
            os.fsync(file.fileno())
        draft.replace(path.resolve())


def _write_records(table: Tabular, file: TextIO) -> None:
    for place, row in enumerate(table.rows()):
        file.write((",\n" if place else "[\n") + json.dumps(row))
    file.write("\n]")


def _write_csv(table: Tabular, path: Path) -> None:
    # Excel garbles accents without a byte-order mark, and plainer readers trip on one: so only where needed.
    plain = all(f"{key}{value}".isascii() for row in table.rows() for key, value in row.items())
    with path.open("w", encoding="utf-8" if plain else "utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        for place, row in enumerate(table.rows()):
            if not place:
                writer.writerow(map(csv_field, row))
            writer.writerow(map(csv_field, row.values()))


def csv_field(value: object) -> object:
    """A spreadsheet runs text that starts like a formula, unless an apostrophe goes first."""
    if isinstance(value, bool):
        return str(value).lower()
    if not isinstance(value, str):
        return value
    text = " ".join(words.plain(value).split())
    return f"'{text}" if text.startswith(("=", "+", "-", "@")) else text
