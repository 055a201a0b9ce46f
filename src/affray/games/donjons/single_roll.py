"""One task's roll or odds, with no campaign."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from affray import limits
from affray.games.donjons.moves.story import explain, explain_reroll
from affray.games.donjons.odds import Odds
from affray.games.donjons.resolution_table import HIGHEST_LEVEL
from affray.games.donjons.rules.task import MOST_REROLLS, Terms, reading, terms_of
from affray.games.donjons.rules.trades import rerolled, worth_rerolling
from affray.games.donjons.rulings import Rulings
from affray.games.donjons.table_file import table_of
from affray.kit import Event, Name, Number
from affray.kit.full import Dice, OddsSheet, SingleRoll, amend, read_d6

OPTIONS = {
    "level": Number("Challenge Level", 0, HIGHEST_LEVEL),
    "advantage": Number("Advantage", 0, limits.D6),
    "disadvantage": Number("Disadvantage", 0, limits.D6),
    "rerolls": Number("Rerolls from a Trade", 0, MOST_REROLLS),
}


@dataclass(frozen=True)
class Rolled:
    faces: tuple[int, ...]
    successes: int
    misfortunes: int
    outcome: str
    passes: bool
    stand_in: bool
    events: tuple[Event, ...]

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {"events": [event.to_json() for event in self.events]}


def odds(
    rating: int | str,
    *,
    level: int = 1,
    advantage: int = 0,
    disadvantage: int = 0,
    rerolls: int = 0,
    rulings: Mapping[str, object] | None = None,
) -> Odds:
    """The exact chances of one task."""
    terms, ruled = _terms(rating, (level, advantage, disadvantage, rerolls), rulings)
    return Odds(terms, table_of(ruled.table))


def roll(
    rating: int | str,
    *,
    level: int = 1,
    advantage: int = 0,
    disadvantage: int = 0,
    rerolls: int = 0,
    rulings: Mapping[str, object] | None = None,
    seed: int | None = None,
    faces: str | Sequence[int] | None = None,
    reroll_faces: str | Sequence[int] | None = None,
) -> Rolled:
    """Roll one task, or read real dice from `faces`. A Trade rerolls 1s first, then other misses."""
    terms, ruled = _terms(rating, (level, advantage, disadvantage, rerolls), rulings)
    dice, table = Dice(seed), table_of(ruled.table)
    first = dice.faces((6,) * terms.dice, faces)
    places = worth_rerolling(first, terms)
    final = rerolled(first, places, dice.faces((6,) * len(places), reroll_faces))
    before = (explain_reroll("", first, places, terms),) if places else ()
    successes, misfortunes = reading(final, terms)
    result = table.result(successes, terms.level)
    events = (*before, *explain("", final, terms, ruled))
    return Rolled(final, successes, misfortunes, result, result in table.passing, table.stand_in, events)


def _terms(
    rating: int | str, given: tuple[int, ...], changes: Mapping[str, object] | None
) -> tuple[Terms, Rulings]:
    rulings = amend(Rulings(), changes, Path())
    level, advantage, disadvantage, rerolls = (
        p.read(n) for p, n in zip(OPTIONS.values(), given, strict=True)
    )
    return terms_of(read_d6(rating, "the rating"), level, advantage, disadvantage, rerolls, rulings), rulings


def sheet(rulings: Rulings) -> OddsSheet:
    table, ratings = table_of(rulings.table), range(1, 11)
    levels = table.levels[:7] if table.stand_in else table.levels
    passes = tuple(
        tuple(Odds(terms_of(rating, level, 0, 0, 0, rulings), table).passes for level in levels)
        for rating in ratings
    )
    rows, columns = tuple(f"{rating}d6" for rating in ratings), tuple(map(str, levels))
    return OddsSheet("Chance to pass", "Attribute", "Challenge Level", rows, columns, passes, table.note)


SINGLE_ROLL = SingleRoll(
    rulings=Rulings,
    pool=Number("Attribute rating", 0, limits.D6),
    options=OPTIONS,
    roll_options={"reroll_faces": Name("Real dice for the Trade's rerolls")},
    roll=roll,
    odds=odds,
    sheet=sheet,
    example={"pool": 4, "level": 2},
)
