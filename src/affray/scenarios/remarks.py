"""What was assumed in reading a file, for whoever gave it."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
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
        blanks = [line for column in self.blanks for line in _assumed(column, game, rulings, keys)]
        lines = dict.fromkeys((*self.said, *blanks, *([_WHY_BLANK] if blanks else [])))
        return [words.plain(line) for line in lines]


def _assumed(column: Blanks, game: Game[Any], rulings: Rules, keys: Keys) -> Iterator[str]:
    model, sheets = sheet_table(game.scenario, party=column.side == "party"), tables_of(keys, column.side)
    key, *item = column.path
    alike: dict[str, dict[str, str]] = {}
    for place, cell in column.cells.items():
        try:
            read = model.model_validate(sheets[place])
        except ValidationError:  # An encounter may only name a foe whom the table has met.
            continue
        value = model.written(read.name, read.sheet(rulings)).get(key, vars(read)[key])
        if item:
            name = entry_name(model, key, item[0])
            value = {name: rating} if (rating := value_of(value, name)) is not None else {}
        ratings = (
            value if isinstance(value, Mapping) else {} if value in (None, "") else {column.label: value}
        )
        has = words.series(f"{name} {rating}" for name, rating in ratings.items())
        alike.setdefault(has or f"no {column.label}", {})[cell] = read.name
    for has, whose in alike.items():
        cells, names = words.series(whose, most=8), words.series(whose.values(), most=8)
        if len(whose) == 1:
            yield f"{column.source}: cell {cells} is blank, so {names} is taken to have {has}."
        else:
            yield f"{column.source}: cells {cells} are blank, so {names} are taken to have {has}."
