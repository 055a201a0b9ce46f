"""A game's classic sheet of odds: pools by difficulty."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np

from affray.analysis.pictures import Picture, Scale, rulings_line
from affray.analysis.tables import Tabular
from affray.games import TITLES, find_single_roll, game_name
from affray.kit.rulings import amend, shown_rulings


class OddsTable(Tabular):
    """`chances` has the chance of `measure` for each (pool, difficulty)."""

    def __init__(self, game: str, rulings: object) -> None:
        sheet = find_single_roll(game).sheet(rulings)
        self._game, self._rulings, self._sheet = game, shown_rulings(rulings), sheet
        self.measure: str = sheet.measure
        self.chances: Mapping[tuple[str, str], Fraction] = {
            (pool, difficulty): chance
            for pool, chances in zip(sheet.rows, sheet.chances, strict=True)
            for difficulty, chance in zip(sheet.columns, chances, strict=True)
        }

    def rows(self) -> Iterator[dict[str, Any]]:
        for (pool, difficulty), chance in self.chances.items():
            yield {
                "pool": pool,
                "difficulty": difficulty,
                "chance": float(chance),
                "method": self._sheet.method,
            }

    def _about(self) -> dict[str, Any]:
        sheet = self._sheet
        titles = {"pool": sheet.row_title, "difficulty": sheet.column_title, "chance": sheet.measure}
        return {"game": self._game, "rulings": self._rulings, "titles": titles, "note": sheet.note}

    def _picture(self) -> Picture:
        sheet = self._sheet
        scales = Scale(sheet.row_title, sheet.rows), Scale(sheet.column_title, sheet.columns)
        chances = np.array(sheet.chances, dtype=float)
        caption = f"{sheet.method.capitalize()}. {sheet.note}".strip(), rulings_line(self._rulings)
        return Picture(
            TITLES[self._game], self.measure, scales, chances, np.zeros_like(chances, bool), caption
        )


def odds_table(game: str, rulings: Mapping[str, object] | None = None) -> OddsTable:
    """The sheet that `affray odds GAME --table` prints."""
    return OddsTable(game_name(game), amend(find_single_roll(game).rulings(), rulings, Path()))
