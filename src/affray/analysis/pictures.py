"""A grid of chances as plain data. The terminal and Matplotlib each draw it their own way."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice, product
from math import isnan
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from affray import limits, words
from affray.kit.notebook import escaped, notes_html

_SHOWN_ROWS, _SHOWN_COLUMNS = 60, 25

Chart = Literal["heat", "lines"]

# Viridis, which stays in order for every kind of colour blindness, and in grey.
_COLOURS = (
    (68, 1, 84),
    (71, 45, 123),
    (59, 82, 139),
    (44, 114, 142),
    (33, 145, 140),
    (40, 174, 128),
    (94, 201, 98),
    (173, 220, 48),
    (253, 231, 37),
)


@dataclass(frozen=True)
class Scale:
    title: str
    labels: tuple[str, ...]


@dataclass(frozen=True)
class Page:
    """Rows by columns, for one value of each further key."""

    title: str
    chances: NDArray[np.float64]
    sampled: NDArray[np.bool_]

    def text(self, row: int, column: int) -> str:
        chance = float(self.chances[row, column])
        return "n/a" if isnan(chance) else ("~" if self.sampled[row, column] else "") + words.percent(chance)


@dataclass(frozen=True)
class Picture:
    """The arrays have a dimension for each scale. An impossible cell is NaN."""

    title: str
    measure: str
    scales: tuple[Scale, ...]
    chances: NDArray[np.float64]
    sampled: NDArray[np.bool_]
    caption: Sequence[str]

    def pages(self) -> Iterator[Page]:
        """The first scale gives the rows, and the second, if there is one, the columns."""
        further = self.scales[2:]
        for places in product(*(range(len(scale.labels)) for scale in further)):
            chosen = zip(further, places, strict=True)
            title = ", ".join(f"{scale.title} = {scale.labels[place]}" for scale, place in chosen)
            where: Any = (..., *places) if len(self.scales) > 1 else (..., None)
            yield Page(title, self.chances[where], self.sampled[where])


def picture_html(picture: Picture) -> str:
    """For a notebook: a table for each page, coloured as a heat map."""
    rows, columns = picture.scales[0], picture.scales[1] if picture.scales[1:] else Scale("", ("",))

    def cell(page: Page, row: int, column: int) -> str:
        chance = float(page.chances[row, column])
        style = "" if isnan(chance) else "background:{};color:{}".format(*colours(chance))
        return f'<td style="{style}">{escaped(page.text(row, column))}</td>'

    def table(page: Page) -> str:
        across = range(len(columns.labels))[:_SHOWN_COLUMNS]
        head = "".join(f"<th>{escaped(columns.labels[column])}</th>" for column in across)
        body = "".join(
            f"<tr><th>{escaped(label)}</th>{''.join(cell(page, row, column) for column in across)}</tr>"
            for row, label in enumerate(rows.labels[:_SHOWN_ROWS])
        )
        over = f'<tr><td></td><th colspan="{len(across)}">{escaped(columns.title)}</th></tr>'
        named = f"<caption>{escaped(page.title)}</caption>{over}<tr><th>{escaped(rows.title)}</th>{head}</tr>"
        return f"<table>{named}{body}</table>"

    pages = list(islice(picture.pages(), limits.CHART_PANELS))
    shown = len(pages) * min(len(rows.labels), _SHOWN_ROWS) * min(len(columns.labels), _SHOWN_COLUMNS)
    cut = (
        f"These are {shown:,} of {picture.chances.size:,} cells; rows() has all."
        if shown < picture.chances.size
        else ""
    )
    title = f"<p><b>{escaped(picture.title)}</b><br>{escaped(picture.measure)}</p>"
    return title + "".join(map(table, pages)) + notes_html([cut, *picture.caption])


def colours(chance: float) -> tuple[str, str]:
    """A cell's background, and the ink that reads on it."""
    stops = np.linspace(0, 1, len(_COLOURS))
    red, green, blue = (round(np.interp(chance, stops, channel)) for channel in zip(*_COLOURS, strict=True))
    return f"#{red:02x}{green:02x}{blue:02x}", "#ffffff" if chance < 0.44 else "#000000"


def rulings_line(rulings: Mapping[str, str]) -> str:
    return f"Rulings: {', '.join(f'{key}={value}' for key, value in rulings.items()) or 'as varied'}."
