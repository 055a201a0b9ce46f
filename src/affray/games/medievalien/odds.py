"""The exact chances of one Conflict, for the table and for a single roll alike."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

from affray.dice.weights import Distribution, show_fraction
from affray.games.medievalien.narration import RESULT_WORDS
from affray.games.medievalien.rules import chances
from affray.games.medievalien.rules.conflict import Pool
from affray.games.medievalien.rulings import Result, Rulings
from affray.kit.display import Bar, Bars
from affray.kit.notebook import ShownOdds
from affray.kit.rulings import explained
from affray.words import percent


@dataclass(frozen=True)
class Odds(ShownOdds):
    _pool: Pool
    _rulings: Rulings

    @cached_property
    def outcomes(self) -> Distribution[Result]:
        return chances.results(self._pool, self._rulings)

    @property
    def success(self) -> Fraction:
        return 1 - self.outcomes["failure"]

    @property
    def clue(self) -> Fraction | None:
        """The chance that the Clue Die finds a Clue, if a critical rerolls a 1 or a 2."""
        if not self._pool.clue_die:
            return None
        return chances.results_and_clues(self._pool, self._rulings).chance(lambda reading: reading[1])

    def result_bars(self) -> Bars:
        bars = tuple(
            Bar(RESULT_WORDS[key].title, p, RESULT_WORDS[key].tone, key) for key, p in self.outcomes.items()
        )
        notes = [f"Succeeds {percent(self.success)}."]
        notes += [f"Finds a Clue {percent(self.clue)}."] if self.clue else []
        notes += [f"Rulings: {explained(self._rulings, self._pool.rulings)}"] if self._pool.rulings else []
        return Bars(str(self._pool), bars, " ".join(notes))

    def charts(self) -> tuple[Bars, ...]:
        if self.clue is None:
            return (self.result_bars(),)
        found = (Bar("A Clue", self.clue, "good"), Bar("A Seal breaks", 1 - self.clue, "bad"))
        return self.result_bars(), Bars("The Clue Die", found, "A critical rerolls a 1 or a 2.")

    def to_json(self) -> dict[str, Any]:
        return {
            "dice": self._pool.dice,
            "lowest": self._pool.lowest,
            "outcomes": self.outcomes.to_json(),
            "success": show_fraction(self.success),
            "clue": None if self.clue is None else show_fraction(self.clue),
        }
