"""The exact chances of one task."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

from affray import words
from affray.games.donjons.resolution_table import ResolutionTable, result_name
from affray.games.donjons.rules import chances
from affray.games.donjons.rules.task import Terms
from affray.kit.full import Bar, Bars, Distribution, ShownOdds, show_fraction


@dataclass(frozen=True)
class Odds(ShownOdds):
    _terms: Terms
    _table: ResolutionTable

    @cached_property
    def outcomes(self) -> Distribution[str]:
        return chances.results(self._terms, self._table)

    @cached_property
    def joint(self) -> Distribution[tuple[int, int]]:
        """(successes, misfortunes) -> chance."""
        return chances.joint(self._terms)

    @cached_property
    def successes(self) -> Distribution[int]:
        return chances.successes(self._terms)

    @cached_property
    def misfortunes(self) -> Distribution[int]:
        return self.joint.map(lambda counts: counts[1])

    @property
    def passes(self) -> Fraction:
        return self.outcomes.chance(self._table.passing.__contains__)

    def result_bars(self) -> Bars:
        table = self._table
        bars = tuple(Bar(result_name(key), p, table.tone(key), key) for key, p in self.outcomes.items())
        return Bars(str(self._terms), bars, f"Passes {words.percent(self.passes)}, by {table.name}.")

    def charts(self) -> tuple[Bars, ...]:
        return (
            self.result_bars(),
            Bars.of("Successes", self.successes),
            Bars.of("Misfortunes", self.misfortunes),
        )

    def to_json(self) -> dict[str, Any]:
        return {
            "dice": self._terms.dice,
            "outcomes": self.outcomes.to_json(),
            "passes": show_fraction(self.passes),
            "successes": self.successes.to_json(),
            "misfortunes": self.misfortunes.to_json(),
            "stand_in": self._table.stand_in,
        }
