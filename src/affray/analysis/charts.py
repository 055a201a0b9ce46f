"""Heat maps and line charts, drawn by Matplotlib with no screen."""

import re
import textwrap
import warnings
from math import ceil
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib import colormaps, rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.textpath import TextPath
from matplotlib.ticker import MaxNLocator, PercentFormatter

from affray import words
from affray.analysis.pictures import Chart, Page, Picture, Scale, colours

_STYLE: Any = {
    # Users' words are never read as mathematics or TeX.
    "text.parse_math": False,
    "text.usetex": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "affray",
    "font.size": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#777777",
}
# Okabe and Ito's colours for colour-blind readers. Each line has its own marker too.
_LINES = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#888888")
_MARKERS = "os^DvPX*"
_MOST_TICKS = 24
_MOST_LABELLED = (36, 16)
_COLUMN_CHARS = 11
_LABEL_CHARS = 28
_QUIET = "#444444"


def draw(picture: Picture, chart: Chart, path: Path, kind: str) -> None:
    with rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure_of(picture, chart).savefig(path, format=kind, metadata={"Date": None} if kind == "svg" else {})


def figure_of(picture: Picture, chart: Chart) -> Figure:
    pages = list(picture.pages())
    line_size = (5.6, 3.8) if len(pages) == 1 else (4.2, 3.2)
    wide, tall = _heat_size(picture, pages[0]) if chart == "heat" else line_size
    across = 3 if len(pages) == 3 and wide < 5 else ceil(len(pages) ** 0.5)
    down = ceil(len(pages) / across)
    width = max(7.0, across * wide + 1.3)
    caption = [line for text in picture.caption for line in textwrap.wrap(words.plain(text), int(width * 14))]
    head, foot = 0.7, 0.25 + 0.17 * len(caption)
    height = down * (tall + 0.25 * (len(pages) > 1)) + head + foot
    with rc_context(_STYLE):
        figure = Figure((width, height), dpi=130, facecolor="white")
        figure.set_layout_engine("constrained", rect=(0.01, foot / height, 0.98, 1 - (head + foot) / height))
        panels = [figure.add_subplot(down, across, place + 1) for place in range(len(pages))]
        for axes, page in zip(panels, pages, strict=True):
            (_heat if chart == "heat" else _lines)(axes, picture, page)
            axes.set_title(_short(page.title, int(wide * 11)), fontsize=10, weight="bold", pad=9)
        _key(figure, panels, picture, chart)
        left = 0.2 / width
        figure.text(left, 1 - 0.33 / height, _short(picture.title, int(width * 8)), size=14, weight="bold")
        figure.text(left, 1 - 0.56 / height, picture.measure, color=_QUIET)
        figure.text(left, 0.12 / height, "\n".join(caption), size=8.5, color=_QUIET, va="bottom")
    return figure


def _heat_size(picture: Picture, page: Page) -> tuple[float, float]:
    rows, columns = page.chances.shape
    margin = 0.6 + 0.08 * min(_LABEL_CHARS, max(map(len, picture.scales[0].labels)))
    if not _labelled(page):
        return margin + 6, 5.5
    longest = max(map(len, picture.scales[1].labels)) if picture.scales[1:] else 0
    across, down = 0.68 if longest <= 7 else 0.95, 0.36 if rows <= 16 else 0.27
    return margin + max(2.4, across * columns), 0.9 + max(1.4, down * rows)


def _labelled(page: Page) -> bool:
    return all(size <= most for size, most in zip(page.chances.shape, _MOST_LABELLED, strict=True))


def _heat(axes: Axes, picture: Picture, page: Page) -> None:
    shades = colormaps["viridis"].with_extremes(bad="#e6e6e6")
    axes.imshow(page.chances, shades, vmin=0, vmax=1, aspect="auto", interpolation="none")
    _ticks(axes.yaxis, picture.scales[0], 0, _MOST_LABELLED[0] if _labelled(page) else _MOST_TICKS)
    room = _COLUMN_CHARS if _labelled(page) else 4
    _ticks(axes.xaxis, picture.scales[1] if picture.scales[1:] else Scale("", ("",)), room)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    if not _labelled(page):
        rows, columns = np.nonzero(page.sampled)
        axes.scatter(columns, rows, s=16, marker=_tilde(-3), color="white", linewidths=0)
        return
    for row, column in np.ndindex(page.chances.shape):
        chance = float(page.chances[row, column])
        ink = _QUIET if np.isnan(chance) else colours(chance)[1]
        axes.text(column, row, page.text(row, column), ha="center", va="center", color=ink, size=8.5)


def _lines(axes: Axes, picture: Picture, page: Page) -> None:
    along = picture.scales[0]
    if all(label.removeprefix("-").isdecimal() for label in along.labels):
        spots, style = np.array([int(label) for label in along.labels]), "-"
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
        axes.set_xlabel(_short(along.title, 60))
    else:
        # Words have no order, so nothing lies between two of them.
        spots, style = np.arange(len(along.labels)), ":"
        _ticks(axes.xaxis, along, max(1, 48 // len(along.labels)))
    order = np.argsort(spots)
    for column, name in enumerate(picture.scales[1].labels if picture.scales[1:] else ("",)):
        look: dict[str, Any] = {"color": _LINES[column], "marker": _MARKERS[column], "markersize": 5}
        look |= {"markevery": ceil(len(spots) / 40), "linestyle": style, "clip_on": False}
        axes.plot(spots[order], page.chances[order, column], label=name, **look)
        sampled = page.sampled[:, column]
        mark: dict[str, Any] = {"s": 400, "marker": _tilde(4), "color": _LINES[column], "linewidths": 0}
        axes.scatter(spots[sampled], page.chances[sampled, column], clip_on=False, **mark)
    axes.set_ylim(0, 1)
    axes.set_ylabel(_short(picture.measure, 40))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(color="#e6e6e6")


def _tilde(lift: float) -> TextPath:
    """The mark of a sampled cell."""
    return TextPath((-4, lift), "~", size=10)


def _key(figure: Figure, panels: list[Axes], picture: Picture, chart: Chart) -> None:
    if chart == "heat":
        bar = figure.colorbar(panels[0].images[0], ax=panels, format=PercentFormatter(1), aspect=30, pad=0.02)
        bar.set_label(_short(picture.measure, 40))
    elif picture.scales[1:]:
        names, title = map(_short, picture.scales[1].labels), _short(picture.scales[1].title)
        figure.legend(panels[0].lines, list(names), title=title, loc="outside right center", frameon=False)


def _ticks(axis: Any, scale: Scale, room: int, most: int = _MOST_TICKS) -> None:
    """Labels are wrapped to `room` characters, or slanted if a word is longer. 0 leaves them as they are."""
    places = range(0, len(scale.labels), ceil(len(scale.labels) / most))
    labels = [_short(scale.labels[place]) for place in places]
    if room and any(len(word) > room for label in labels for word in label.split()):
        axis.set_ticks(places, labels, rotation=30, ha="right", rotation_mode="anchor")
    else:
        axis.set_ticks(places, [_wrapped(label, room) if room else label for label in labels])
    axis.set_label_text(_short(scale.title, 60))


def _wrapped(label: str, room: int) -> str:
    return "\n".join(textwrap.fill(clause, room) for clause in re.split("(?<=,) ", label))


def _short(text: str, most: int = _LABEL_CHARS) -> str:
    # XML has no way to write the two code points at the end of the first plane.
    line = " ".join(words.plain(text).replace("\ufffe", "?").replace("\uffff", "?").split())
    return line if len(line) <= most else line[: most - 1] + "\u2026"
