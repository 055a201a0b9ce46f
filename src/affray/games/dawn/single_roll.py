"""One roll or its odds, with no campaign."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Any

from affray import limits, words
from affray.dice.faces import Faces
from affray.dice.pools import SIZES, read_pool, show_pool
from affray.dice.sources import Dice
from affray.dice.weights import Distribution, show_fraction
from affray.errors import Malformed
from affray.games.dawn import odds as chances
from affray.games.dawn.notation import DIFFICULTY_OPTIONS, Opposition, read_opposition
from affray.games.dawn.rules.contest import Contest, Side
from affray.games.dawn.rules.difficulty import DIFFICULTIES, difficulty_dice
from affray.games.dawn.rules.reading import ENOUGH_DICE
from affray.games.dawn.rulings import Rulings
from affray.games.dawn.telling import (
    FEW_DICE,
    explain_hitches,
    explain_margin,
    explain_roll,
    matchup,
    total_bars,
)
from affray.kit.display import Bar, Bars, OddsSheet
from affray.kit.events import Event
from affray.kit.notebook import ShownOdds
from affray.kit.params import Pool, Text
from affray.kit.rulings import amend
from affray.kit.single_rolls import SingleRoll

Typed = str | Sequence[int]
Ruled = Mapping[str, object] | Rulings | None
_BY_THE_BOOK = Rulings()
_WORDS = frozenset({str})
_MOST_SPELT = 6
_SPELT = {
    show_pool([size] * number): (size,) * number for size in SIZES for number in range(1, _MOST_SPELT + 1)
}
"""Dice as Affray itself writes them, which need none of the care that typed pools get."""
OPPOSITION = Opposition("Against a difficulty, or dice", DIFFICULTY_OPTIONS, write_in=True)


@dataclass(frozen=True, kw_only=True)
class Rolled:
    """`outcome` and `steps`, the loser's steps of complication, are None if nothing was rolled against it."""

    dice: tuple[int, ...]
    faces: tuple[int, ...]
    total: int
    effect: int
    hitches: int
    outcome: str | None = None
    steps: int | None = None
    vs: "Rolled | None" = None
    events: tuple[Event, ...] = ()

    def to_json(self) -> dict[str, Any]:
        inner = {"vs": self.vs and self.vs.to_json(), "events": [e.to_json() for e in self.events] or None}
        return {key: value for key, value in (vars(self) | inner).items() if value is not None}


@dataclass(frozen=True)
class Odds(ShownOdds):
    _ours: Side
    _theirs: Side | None = None
    _contest: Contest = "opposed"
    _rulings: Rulings = _BY_THE_BOOK

    @cached_property
    def joint(self) -> Distribution[tuple[int, int, int]]:
        """(total, effect, hitches) -> chance."""
        return chances.joint(self._ours, self._rulings)

    @cached_property
    def total(self) -> Distribution[int]:
        return chances.totals(self._ours, self._rulings)

    @cached_property
    def effect(self) -> Distribution[int]:
        return self.joint.map(lambda result: result[1])

    @cached_property
    def hitches(self) -> Distribution[int]:
        return chances.hitches(self._ours, self._rulings)

    @property
    def outcomes(self) -> Distribution[str]:
        return chances.outcomes(self._ours, self._opposition(), self._contest, self._rulings)

    @cached_property
    def heroic(self) -> Fraction:
        """The chance to win by 5 or more."""
        return chances.heroic(self._ours, self._opposition(), self._contest, self._rulings)

    def _opposition(self) -> Side:
        if self._theirs is None:
            raise Malformed("A pool alone neither wins nor loses. Give `vs` a pool or a difficulty.")
        return self._theirs

    def charts(self) -> tuple[Bars, ...]:
        own = (
            total_bars(self._ours, self._rulings),
            Bars.of("Effect die", {f"d{die}": chance for die, chance in self.effect.items()}),
            Bars.of("Hitches", self.hitches),
        )
        if self._theirs is None:
            return own
        bars = (
            Bar("Win", self.outcomes["win"], "good", "win"),
            Bar("Lose", self.outcomes["lose"], "bad", "lose"),
        )
        note = f"Wins by 5 or more {words.percent(self.heroic)}."
        return (Bars(matchup(self._ours, self._theirs), bars, note), *own)

    def to_json(self) -> dict[str, Any]:
        own = {
            "dice": list(self._ours.dice),
            "total": self.total.to_json(),
            "effect": self.effect.to_json(),
            "hitches": self.hitches.to_json(),
        }
        if self._theirs is None:
            return own
        against = {"vs": list(self._theirs.dice), "outcomes": self.outcomes.to_json()}
        return own | against | {"heroic": show_fraction(self.heroic)}


def _read_ours(pool: Typed) -> Side:
    spelt = pool.split(" ") if isinstance(pool, str) else []
    if 0 < len(spelt) <= limits.POOL_DICE // _MOST_SPELT and _SPELT.keys() >= set(spelt):
        return Side(label="The roll", dice=sum(map(_SPELT.__getitem__, spelt), ()))
    return Side(label="The roll", dice=read_pool(pool))


def _read_theirs(vs: Typed | None) -> tuple[Side | None, Contest]:
    if vs is None or vs == "":
        return None, "opposed"
    difficulty, more = read_opposition(vs)
    theirs = Side(
        label=difficulty.capitalize() or "The opposition", dice=(*difficulty_dice(difficulty), *more)
    )
    return theirs, "test" if difficulty else "opposed"


# A table of odds asks about the same few words again and again, and reading them costs more than the sums.
_known_ours, _known_theirs = lru_cache(maxsize=1024)(_read_ours), lru_cache(maxsize=256)(_read_theirs)


@lru_cache(maxsize=64)
def _known_rulings(*words: tuple[str, str]) -> Rulings:
    return amend(_BY_THE_BOOK, dict(words))


def _question(pool: Typed, vs: Typed | None, rulings: Ruled) -> tuple[Side, Side | None, Contest, Rulings]:
    ours = _known_ours(pool) if isinstance(pool, str) else _read_ours(pool)
    theirs, contest = _known_theirs(vs) if isinstance(vs, str) else _read_theirs(vs)
    if isinstance(rulings, dict) and _WORDS.issuperset(map(type, rulings.values())):
        return ours, theirs, contest, _known_rulings(*rulings.items())
    return ours, theirs, contest, amend(_BY_THE_BOOK, rulings)


def odds(pool: Typed, *, vs: Typed | None = None, rulings: Ruled = None) -> Odds:
    """The exact chances of a pool, alone or against another pool or a difficulty such as "hard d6"."""
    return Odds(*_question(pool, vs, rulings))


def roll(
    pool: Typed,
    *,
    vs: Typed | None = None,
    rulings: Ruled = None,
    seed: int | None = None,
    faces: Typed | None = None,
    vs_faces: Typed | None = None,
) -> Rolled:
    """Roll a player's pool, or read real dice from `faces` and `vs_faces`."""
    (ours, theirs, contest, ruled), dice = _question(pool, vs, rulings), Dice(seed)
    fallen = dice.faces(ours.dice, faces)
    if theirs is not None:
        return rolled_against(ours, fallen, theirs, dice.faces(theirs.dice, vs_faces), contest, ruled)
    if vs_faces is not None:
        raise Malformed("There are faces for the opposition, but no opposition. Give `vs` as well.")
    return rolled_alone(ours, fallen, ruled)


def _rolled(side: Side, faces: Faces, rulings: Rulings) -> Rolled:
    total, effect, hitches = chances.reading(side, rulings).of(faces)
    return Rolled(dice=side.dice, faces=faces, total=total, effect=effect, hitches=hitches)


def rolled_alone(side: Side, faces: Faces, rulings: Rulings) -> Rolled:
    rolled = _rolled(side, faces, rulings)
    events = [explain_roll(side, faces, rulings, player=True)]
    if rolled.hitches:
        events.append(explain_hitches("The player", rolled.hitches, rulings))
    if len(side.dice) < ENOUGH_DICE:
        events.append(Event("hint", FEW_DICE))
    return replace(rolled, events=tuple(events))


def rolled_against(
    ours: Side, faces: Faces, theirs: Side, their_faces: Faces, contest: Contest, rulings: Rulings
) -> Rolled:
    rolled = rolled_alone(ours, faces, rulings)
    attack, defence = (
        chances.reading(ours, rulings).of(faces),
        chances.reading(theirs, rulings).of(their_faces),
    )
    verdict = rulings.judge(attack, defence, contest)
    steps = f"{words.count(verdict.steps, 'step')} of complication"
    if contest == "test":
        text = "The test is passed." if verdict.won else f"The test fails: {steps}."
    else:
        text = f"Win: the opposition takes {steps}." if verdict.won else f"Lose: the roller takes {steps}."
    events = (
        rolled.events[0],
        explain_roll(theirs, their_faces, rulings, player=False),
        explain_margin(attack, defence, contest, rulings),
        Event("outcome", text, outcome=verdict.outcome, data={"tone": "good" if verdict.won else "bad"}),
        *rolled.events[1:],
    )
    vs = _rolled(theirs, their_faces, rulings)
    return replace(rolled, outcome=verdict.outcome, steps=verdict.steps, vs=vs, events=events)


def sheet(rulings: Rulings) -> OddsSheet:
    pools = [(size,) * number for number in range(2, 7) for size in SIZES]
    rows = ([odds(pool, vs=name, rulings=rulings).outcomes["win"] for name in DIFFICULTIES] for pool in pools)
    return OddsSheet(
        "Chance to pass",
        "Pool",
        "Difficulty",
        tuple(map(show_pool, pools)),
        tuple(DIFFICULTIES),
        tuple(map(tuple, rows)),
        "Equal totals go to the larger effect die."
        if rulings.effect_breaks_ties("test")
        else "Equal totals fail.",
    )


SINGLE_ROLL = SingleRoll(
    rulings=Rulings,
    pool=Pool("Dice pool"),
    options={"vs": OPPOSITION},
    roll_options={"vs_faces": Text("Real dice for the opposition")},
    roll=roll,
    odds=odds,
    sheet=sheet,
    example={"pool": "d10 2d8", "vs": "challenging"},
)
