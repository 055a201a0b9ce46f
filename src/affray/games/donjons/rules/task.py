"""One task: the pool, the count of Successes and Misfortunes, and the result."""

from dataclasses import dataclass

from affray import limits, words
from affray.errors import TooLarge
from affray.games.donjons.rulings import SUCCESS_ON, Rulings
from affray.games.donjons.table_file import table_of
from affray.kit import Faces, Key
from affray.kit.full import leaned_on

MISFORTUNE = 1
MOST_REROLLS = 20


@dataclass(frozen=True)
class Terms:
    """A roll as it is made, once Advantage and Disadvantage have had their say."""

    dice: int
    level: int
    success_on: int = SUCCESS_ON
    rerolls: int = 0
    rulings: tuple[Key, ...] = ()

    def __str__(self) -> str:
        faces = "" if self.success_on == SUCCESS_ON else f", Successes on {self.success_on}+"
        rerolls = f", up to {words.count(self.rerolls, 'reroll')}" if self.rerolls else ""
        return f"{self.dice}d6 at Challenge Level {self.level}{faces}{rerolls}"


def terms_of(
    rating: int, level: int, advantage: int, disadvantage: int, rerolls: int, rulings: Rulings
) -> Terms:
    table = table_of(rulings.table)
    table.require_level(level)
    net, success_on = advantage - disadvantage, rulings.lowest_success()
    if rulings.advantage == "die":
        rating += net
    elif rulings.advantage == "face":
        success_on -= (net > 0) - (net < 0)
    else:
        level -= net
        # The stand-in goes by margin, so it has an answer beyond its edges.
        if not table.stand_in:
            table.require_level(level, ", where Advantage or Disadvantage moves this one")
    if rating > limits.D6:
        raise TooLarge(f"That is {rating:,} dice; a pool holds at most {limits.D6}.")
    leaned = [*(["advantage"] if advantage or disadvantage else []), *(["min_dice"] if rating < 1 else [])]
    return Terms(max(rating, rulings.min_dice), level, success_on, rerolls, leaned_on(rulings, *leaned))


def reading(faces: Faces, terms: Terms) -> tuple[int, int]:
    """Successes and Misfortunes."""
    return sum(face >= terms.success_on for face in faces), faces.count(MISFORTUNE)
