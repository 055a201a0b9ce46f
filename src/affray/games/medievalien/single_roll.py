"""One Conflict's roll or odds, with no campaign."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from affray import limits
from affray.dice.pools import read_d6
from affray.dice.sources import Dice
from affray.errors import Malformed
from affray.games.medievalien.narration import explain_clue_die, explain_result, explain_roll
from affray.games.medievalien.odds import Odds
from affray.games.medievalien.rules.clue_die import may_reroll
from affray.games.medievalien.rules.conflict import RESULTS, Pool, against_xeno, marks_for, pool_of
from affray.games.medievalien.rules.readings import read
from affray.games.medievalien.rulings import LEAST_LETHALITY, MOST_LETHALITY, Finding, Result, Rulings
from affray.kit.display import OddsSheet
from affray.kit.events import Event
from affray.kit.params import Flag, Number
from affray.kit.prompts import Option
from affray.kit.rulings import amend, leaned_on
from affray.kit.single_rolls import SingleRoll
from affray.words import quoted


@dataclass(frozen=True)
class _Lethality(Number):
    """A Xeno's, or 0 for none."""

    def read(self, raw: object, options: Sequence[Option] = ()) -> int:
        try:
            lethality = super().read(raw)
        except Malformed:
            lethality = -1
        if lethality and lethality < LEAST_LETHALITY:
            raise Malformed(
                f"Lethality must be a whole number from {LEAST_LETHALITY} to {MOST_LETHALITY}, "
                f"or 0 for no Xeno, not {quoted(raw)}."
            )
        return lethality


OPTIONS = {
    "advantage": Number("Advantages", 0, limits.D6),
    "disadvantage": Number("Disadvantages", 0, limits.D6),
    "lethality": _Lethality("The Xeno's Lethality", 0, MOST_LETHALITY),
    "clues": Number(
        "Clues against the Xeno", 0, limits.D6, when=lambda _, given: bool(given.get("lethality"))
    ),
    "clue_die": Flag("Add the Clue Die"),
}


@dataclass(frozen=True)
class Rolled:
    """With a Clue Die, that is the last of the `faces`, and `clue` is what it shows before any reroll."""

    faces: tuple[int, ...]
    outcome: Result
    narrator: Literal["gm", "player"]
    fatigue: Literal["rolled", "any", "none"]
    clue: Finding | None
    may_reroll: bool
    events: tuple[Event, ...]

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {"events": [event.to_json() for event in self.events]}


def odds(
    rating: int | str,
    *,
    advantage: int = 0,
    disadvantage: int = 0,
    lethality: int = 0,
    clues: int = 0,
    clue_die: bool = False,
    rulings: Mapping[str, object] | Rulings | None = None,
) -> Odds:
    """The exact chances of one Conflict, when the player chooses the best die."""
    ruled = amend(Rulings(), rulings)
    return Odds(_pool(rating, (advantage, disadvantage, lethality, clues, clue_die), ruled), ruled)


def roll(
    rating: int | str,
    *,
    advantage: int = 0,
    disadvantage: int = 0,
    lethality: int = 0,
    clues: int = 0,
    clue_die: bool = False,
    rulings: Mapping[str, object] | Rulings | None = None,
    seed: int | None = None,
    faces: str | Sequence[int] | None = None,
) -> Rolled:
    """Roll one Conflict and choose the best die, or read real dice from `faces`, with the Clue Die last."""
    ruled = amend(Rulings(), rulings)
    pool = _pool(rating, (advantage, disadvantage, lethality, clues, clue_die), ruled)
    fallen = Dice(seed).faces(pool.thrown, faces)
    result, clue = read(fallen, pool, ruled)
    events: tuple[Event, ...] = (explain_roll("", fallen, pool, ruled, result), explain_result(result, ruled))
    reroll = pool.clue_die and may_reroll(result)
    if reroll:
        events += (Event("clue_die", "The critical allows one reroll of the Clue Die. If it is kept:"),)
    if pool.clue_die:
        events += (explain_clue_die(fallen[-1], ruled),)
    fatigue = RESULTS[result].fatigue if marks_for(result, ruled) else "none"
    return Rolled(fallen, result, RESULTS[result].narrator, fatigue, clue, reroll, events)


def _pool(rating: int | str, given: tuple[object, ...], rulings: Rulings) -> Pool:
    advantage, disadvantage, lethality, clues, clue_die = (
        param.read(value) for param, value in zip(OPTIONS.values(), given, strict=True)
    )
    size = read_d6(rating, "the rating") + advantage - disadvantage + against_xeno(clues, lethality)
    return pool_of(size, rulings, clue_die=clue_die)


def sheet(rulings: Rulings) -> OddsSheet:
    ratings, modifiers = range(1, 7), range(-MOST_LETHALITY, 4)
    return OddsSheet(
        "Chance to succeed",
        "Attribute",
        "Advantages and Clues, less Disadvantages and Lethality",
        tuple(f"{rating}d6" for rating in ratings),
        tuple(f"{net:+}" if net else "0" for net in modifiers),
        tuple(
            tuple(Odds(pool_of(rating + net, rulings), rulings).success for net in modifiers)
            for rating in ratings
        ),
        f"Pools of 0 or fewer follow {leaned_on(rulings, 'empty_pool')[0]}.",
    )


SINGLE_ROLL = SingleRoll(
    rulings=Rulings,
    pool=Number("Attribute rating", 0, limits.D6),
    options=OPTIONS,
    roll=roll,
    odds=odds,
    sheet=sheet,
    example={"pool": 3, "lethality": 4, "clues": 3},
)
