"""A grid of chances as plain data. The terminal and Matplotlib each draw it their own way."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from math import isnan
from typing import Any

import numpy as np
from numpy.typing import NDArray

from affray import words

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
        return "n/a" if isnan(chance) else "~" * bool(self.sampled[row, column]) + words.percent(chance)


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


def colours(chance: float) -> tuple[str, str]:
    """A cell's background, and the ink that reads on it."""
    stops = np.linspace(0, 1, len(_COLOURS))
    red, green, blue = (round(np.interp(chance, stops, channel)) for channel in zip(*_COLOURS, strict=True))
    return f"#{red:02x}{green:02x}{blue:02x}", "#ffffff" if chance < 0.44 else "#000000"


def rulings_line(rulings: Mapping[str, str]) -> str:
    return f"Rulings: {', '.join(f'{key}={value}' for key, value in rulings.items()) or 'as varied'}."
