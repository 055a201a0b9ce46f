"""One roll or its odds, with no campaign."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any

from affray import words
from affray.dice.faces import Faces
from affray.dice.pools import SIZES, read_pool, show_pool
from affray.dice.sources import Dice
from affray.dice.weights import Distribution, show_fraction
from affray.errors import Malformed
from affray.games.dawn.rules import weights
from affray.games.dawn.rules.contest import (
    Contest,
    Side,
    effect_breaks_ties,
    explain_margin,
    explain_roll,
    judge,
)
from affray.games.dawn.rules.difficulty import (
    DIFFICULTIES,
    DIFFICULTY_OPTIONS,
    Opposition,
    difficulty_dice,
    read_opposition,
)
from affray.games.dawn.rules.hitches import explain_hitches
from affray.games.dawn.rules.reading import ENOUGH_DICE, FEW_DICE
from affray.games.dawn.rulings import Rulings
from affray.kit.display import Bar, Bars, OddsSheet
from affray.kit.events import Event
from affray.kit.notebook import ShownOdds
from affray.kit.one_off import OneOff
from affray.kit.params import Pool, Text
from affray.kit.rulings import amend

Typed = str | Sequence[int]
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
    _by_effect: bool = True

    @cached_property
    def joint(self) -> Distribution[tuple[int, int, int]]:
        """(total, effect, hitches) -> chance."""
        return weights.joint(self._ours.dice)

    @cached_property
    def total(self) -> Distribution[int]:
        return weights.totals(self._ours.dice)

    @cached_property
    def effect(self) -> Distribution[int]:
        return weights.results(self._ours.dice).map(lambda result: result[1])

    @cached_property
    def hitches(self) -> Distribution[int]:
        return weights.hitches(self._ours.dice)

    @cached_property
    def outcomes(self) -> Distribution[str]:
        return weights.outcomes(self._ours, self._opposition(), self._by_effect)

    @cached_property
    def heroic(self) -> Fraction:
        """The chance to win by 5 or more."""
        return weights.heroic(self._ours.dice, self._opposition().dice)

    def _opposition(self) -> Side:
        if self._theirs is None:
            raise Malformed("A pool alone neither wins nor loses. Give `vs` a pool or a difficulty.")
        return self._theirs

    def charts(self) -> tuple[Bars, ...]:
        dice = self._ours.dice
        own = (
            total_bars(dice),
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


def total_bars(dice: Sequence[int]) -> Bars:
    note = FEW_DICE if len(dice) < ENOUGH_DICE else ""
    return Bars.of(f"Total of {show_pool(dice) or 'no dice'}", weights.totals(dice), note=note)


def matchup(ours: Side, theirs: Side) -> str:
    return f"{show_pool(ours.dice) or 'No dice'} against {show_pool(theirs.dice) or 'no dice'}"


def read_sides(pool: Typed, vs: Typed | None) -> tuple[Side, Side | None, Contest]:
    ours = Side(label="The roll", dice=read_pool(pool))
    if vs is None or vs == "":
        return ours, None, "opposed"
    difficulty, more = read_opposition(vs)
    label = difficulty.capitalize() or "The opposition"
    theirs = Side(label=label, dice=(*difficulty_dice(difficulty), *more))
    return ours, theirs, "test" if difficulty else "opposed"


def odds(pool: Typed, *, vs: Typed | None = None, rulings: Mapping[str, object] | None = None) -> Odds:
    """The exact chances of a pool, alone or against another pool or a difficulty such as "hard d6"."""
    ours, theirs, contest = read_sides(pool, vs)
    return Odds(ours, theirs, effect_breaks_ties(contest, amend(Rulings(), rulings)))


def roll(
    pool: Typed,
    *,
    vs: Typed | None = None,
    rulings: Mapping[str, object] | None = None,
    seed: int | None = None,
    faces: Typed | None = None,
    vs_faces: Typed | None = None,
) -> Rolled:
    """Roll a player's pool, or read real dice from `faces` and `vs_faces`."""
    ours, theirs, contest = read_sides(pool, vs)
    ruled, dice = amend(Rulings(), rulings), Dice(seed)
    fallen = dice.faces(ours.dice, faces)
    if theirs is not None:
        return rolled_against(ours, fallen, theirs, dice.faces(theirs.dice, vs_faces), contest, ruled)
    if vs_faces is not None:
        raise Malformed("There are faces for the opposition, but no opposition. Give `vs` as well.")
    return rolled_alone(ours, fallen, ruled)


def _rolled(side: Side, faces: Faces) -> Rolled:
    total, effect, hitches = side.read(faces)
    return Rolled(dice=side.dice, faces=faces, total=total, effect=effect, hitches=hitches)


def rolled_alone(side: Side, faces: Faces, rulings: Rulings) -> Rolled:
    rolled = _rolled(side, faces)
    events = [explain_roll(side, faces, player=True)]
    if rolled.hitches:
        events.append(explain_hitches("The player", rolled.hitches, rulings))
    if len(side.dice) < ENOUGH_DICE:
        events.append(Event("hint", FEW_DICE))
    return replace(rolled, events=tuple(events))


def rolled_against(
    ours: Side, faces: Faces, theirs: Side, their_faces: Faces, contest: Contest, rulings: Rulings
) -> Rolled:
    rolled, attack, defence = rolled_alone(ours, faces, rulings), ours.read(faces), theirs.read(their_faces)
    verdict = judge(attack, defence, effect_breaks_ties(contest, rulings))
    steps = f"{words.count(verdict.steps, 'step')} of complication"
    if contest == "test":
        text = "The test is passed." if verdict.won else f"The test fails: {steps}."
    else:
        text = f"Win: the opposition takes {steps}." if verdict.won else f"Lose: the roller takes {steps}."
    events = (
        rolled.events[0],
        explain_roll(theirs, their_faces, player=False),
        explain_margin(attack, defence, contest, rulings),
        Event("outcome", text, outcome=verdict.outcome, data={"tone": "good" if verdict.won else "bad"}),
        *rolled.events[1:],
    )
    vs = _rolled(theirs, their_faces)
    return replace(rolled, outcome=verdict.outcome, steps=verdict.steps, vs=vs, events=events)


def sheet(rulings: Rulings) -> OddsSheet:
    pools = [(size,) * number for number in range(2, 7) for size in SIZES]
    by_effect = effect_breaks_ties("test", rulings)
    return OddsSheet(
        "Chance to pass",
        "Pool",
        "Difficulty",
        tuple(map(show_pool, pools)),
        tuple(DIFFICULTIES),
        tuple(map(tuple, weights.passing(pools, tuple(DIFFICULTIES.values()), by_effect))),
        "Equal totals go to the larger effect die." if by_effect else "Equal totals fail.",
    )


ONE_OFF = OneOff(
    rulings=Rulings,
    pool=Pool("Dice pool"),
    options={"vs": OPPOSITION},
    roll_options={"vs_faces": Text("Real dice for the opposition")},
    roll=roll,
    odds=odds,
    sheet=sheet,
    example={"pool": "d10 2d8", "vs": "challenging"},
)
