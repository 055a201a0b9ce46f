"""What was assumed in reading a file, for whoever gave it."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

from pydantic import ValidationError

from affray import words
from affray.kit.game import Game
from affray.kit.rulings import Rules
from affray.kit.sheet_files import entry_name, sheet_table
from affray.scenarios.keys import Keys, tables_of, value_of

_WHY_BLANK = (
    "A merged cell, an error, or a formula with no saved value can read as blank. "
    "If a cell should hold something, type the value into it."
)


@dataclass(frozen=True)
class Blanks:
    """The empty cells in a column of ratings: each one's address, by its character's place under `side`."""

    source: str
    side: str
    path: tuple[str, ...]
    label: str
    cells: Mapping[int, str]


@dataclass(frozen=True)
class Remarks:
    """A blank is put into words only when asked, since a ruling or an update can decide what it stands for."""

    said: tuple[str, ...] = ()
    blanks: tuple[Blanks, ...] = ()

    def __add__(self, other: "Remarks") -> "Remarks":
        return Remarks(self.said + other.said, self.blanks + other.blanks)

    def but_for_party(self, said: Iterable[str]) -> "Remarks":
        """With these lines in place of the party's blanks, once another party has taken its place."""
        return Remarks((*self.said, *said), tuple(each for each in self.blanks if each.side != "party"))

    def told(self, game: Game[Any], rulings: Rules, keys: Keys) -> list[str]:
        """For the characters in these keys."""

        @cache
        def sheet(side: str, place: int) -> Keys | None:
            model = sheet_table(game.scenario, party=side == "party")
            try:
                read = model.model_validate(tables_of(keys, side)[place])
            except ValidationError:  # An encounter may only name a foe whom the table has met.
                return None
            return vars(read) | model.written(read.name, read.sheet(rulings))

        blanks = [line for column in self.blanks for line in _assumed(column, game, sheet)]
        lines = dict.fromkeys((*self.said, *blanks, *([_WHY_BLANK] if blanks else [])))
        return [words.plain(line) for line in lines]


def _assumed(column: Blanks, game: Game[Any], sheet: Callable[[str, int], Keys | None]) -> Iterator[str]:
    model, (key, *item) = sheet_table(game.scenario, party=column.side == "party"), column.path
    name = entry_name(model, key, item[0]) if item else column.label
    alike: dict[str, dict[str, str]] = {}
    for place, cell in column.cells.items():
        if keys := sheet(column.side, place):
            value = value_of(keys[key], name) if item else keys[key]
            ratings = value if isinstance(value, Mapping) else {} if value in (None, "") else {name: value}
            has = words.series(f"{each} {rating}" for each, rating in ratings.items())
            alike.setdefault(has or f"no {name}", {})[cell] = keys["name"]
    for has, whose in alike.items():
        cells, names = words.series(whose, most=8), words.series(whose.values(), most=8)
        if len(whose) == 1:
            yield f"{column.source}: cell {cells} is blank, so {names} is taken to have {has}."
        else:
            yield f"{column.source}: cells {cells} are blank, so {names} are taken to have {has}."
