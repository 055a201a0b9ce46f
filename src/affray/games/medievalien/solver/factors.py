"""The small factors: one roll's chances, and what Fatigue does to one knight."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import product
from math import prod
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from affray.games.medievalien.rules.chances import results, results_and_clues
from affray.games.medievalien.rules.conflict import RESULTS, marks_for, pool_of
from affray.games.medievalien.rules.fatigue import fatigued, safest_attribute, tended
from affray.games.medievalien.rules.turns import next_turn
from affray.games.medievalien.rulings import Rulings
from affray.games.medievalien.sheet import Knight
from affray.kit.solving import OutOfReach

Floats = NDArray[np.float64]
Ints = NDArray[np.signedinteger[Any]]
Flags = NDArray[np.bool_]
Rung = tuple[tuple[int, ...], int] | None

FAILURE, COST, CLEAN, CRITICAL = range(4)
KO, RESTED = 0, 1
LOST = 0
"""The node of a fight in which every knight is KO."""
MOST_RUNGS = 2_000

_TOO_MANY = (
    f"One knight's Attributes can stand in over {MOST_RUNGS:,} ways, which is past the solver's budget."
)


@lru_cache(maxsize=256)
def roll_chances(rulings: Rulings, modifier: int, top: int) -> Floats:
    """[result, rating], for ratings up to `top`. A rating of 0 does not roll, so its chances are all 0."""
    chances = np.zeros((len(RESULTS), top + 1))
    for rating in range(1, top + 1):
        counted = results(pool_of(rating + modifier, rulings), rulings)
        chances[:, rating] = [ways / counted.total for ways in counted.weights.values()]
    chances.flags.writeable = False
    return chances


def merged(chances: Floats, results: int) -> Floats:
    """With only so many results on the first axis: the last takes in any better one."""
    return np.concatenate([chances[: results - 1], chances[results - 1 :].sum(axis=0, keepdims=True)])


@lru_cache(maxsize=256)
def hunt_chances(rulings: Rulings, modifier: int, top: int, *, seek: bool) -> Floats:
    """[Clue found, result, rating], with the critical counted as clean. Without `seek`, none is ever found."""
    chances = np.zeros((2, len(RESULTS), top + 1))
    if seek:
        for rating in range(1, top + 1):
            joint = results_and_clues(pool_of(rating + modifier, rulings, clue_die=True), rulings)
            for (result, found), ways in joint.weights.items():
                chances[int(found), list(RESULTS).index(result), rating] = ways / joint.total
    else:
        chances[0] = roll_chances(rulings, modifier, top)
    chances[:, CLEAN] += chances[:, CRITICAL]
    chances.flags.writeable = False
    return chances[:, :CRITICAL]


def rung_of(knight: Knight) -> Rung:
    """All that a fight needs to know of a knight: their fighting ratings, and how much Fatigue the rest can take."""
    if knight.ko:
        return None
    ratings, fighting = knight.ratings, knight.fighting
    spare = sum(rating - 1 for name, rating in ratings.items() if name not in fighting)
    return tuple(sorted((ratings[name] for name in fighting), reverse=True)), spare


def worth_rolling(knight: Knight) -> list[str]:
    """One fighting Attribute for each rating, the highest first.

    A 1 is left out while there is a higher one, which succeeds as often and whose failure is not a KO.
    """
    ratings = knight.ratings
    by_rating = {ratings[name]: name for name in reversed(knight.fighting)}
    return [by_rating[rating] for rating in sorted(by_rating, reverse=True) if rating > 1] or [by_rating[1]]


class Ladder:
    """Every rung that a knight can fall to, numbered, with KO as 0.

    A cost has one outcome, `paid`, because `safest_attribute` is always best in a fight: of two knights who can
    take the same Fatigue, the one with the more uneven ratings can match the other's every roll.
    """

    def __init__(self, top: Knight) -> None:
        self.index: dict[Rung, int] = {None: KO}
        self._knights: list[Knight] = []
        self.height, self.paid = [0], [KO]
        self.rolls: list[list[tuple[int, int]]] = [[(0, KO)]]
        """For each rung, each rating worth rolling with the rung that a failure leads to."""
        self._number(top)
        for knight in self._knights:
            below = {name: self._number(fatigued(knight, name)) for name in knight.attributes}
            ratings = knight.ratings
            self.height.append(1 + sum(ratings.values()) - len(ratings))
            self.paid.append(below[safest_attribute(knight)])
            self.rolls.append([(ratings[name], below[name]) for name in worth_rolling(knight)])

    def __len__(self) -> int:
        return len(self.index)

    def _number(self, knight: Knight) -> int:
        rung = rung_of(knight)
        if rung not in self.index:
            if len(self.index) > MOST_RUNGS:
                raise OutOfReach(_TOO_MANY)
            self.index[rung] = len(self.index)
            self._knights.append(knight)
        return self.index[rung]


class Conditions:
    """Every way that a knight's named Attributes can stand, numbered from 1 for rested, with KO as 0.

    Three tables are [FAILURE or COST, Attribute, condition]: the condition that is `marked` by its Fatigue, the one
    that is `left` once a KO has been tended, and how much `fatigue` that was.
    """

    def __init__(self, knight: Knight, marks: tuple[int, int]) -> None:
        if prod(knight.attributes.values()) > MOST_RUNGS:
            raise OutOfReach(_TOO_MANY)
        self.attributes = names = list(knight.attributes)
        fatigues = product(*(range(full) for full in knight.attributes.values()))
        self.knights = [replace(knight, fatigue=dict(zip(names, each, strict=True))) for each in fatigues]
        self._index = {tuple(each.ratings.values()): place for place, each in enumerate(self.knights, 1)}
        self.rating: Ints = np.array([[0, *(each.ratings[name] for each in self.knights)] for name in names])
        after = [
            [[fatigued(each, name, count) for each in self.knights] for name in names] for count in marks
        ]
        self.marked: Ints = np.array([[[KO, *map(self.number, row)] for row in rows] for rows in after])
        self.left: Ints = np.array(
            [[[KO, *map(self.number, map(tended, row))] for row in rows] for rows in after]
        )
        self.fatigue: Ints = np.minimum(self.rating, np.reshape(marks, (2, 1, 1)))
        self.safest: Ints = np.array([0, *(names.index(safest_attribute(each)) for each in self.knights)])
        self.fighting: Ints = np.array([names.index(name) for name in knight.fighting])
        self.highest: Ints = self.fighting.take(self.rating[self.fighting].argmax(axis=0))

    def __len__(self) -> int:
        return len(self.knights) + 1

    def number(self, knight: Knight) -> int:
        return self._index.get(tuple(knight.ratings.values()), KO)

    def rungs(self, ladder: Ladder) -> Ints:
        """Each condition's rung. One above the ladder's top cannot come about, and is given as KO."""
        return np.array([KO, *(ladder.index.get(rung_of(each), KO) for each in self.knights)])

    def rollable(self, width: int) -> Ints:
        """[option, condition]: the Attribute behind each of a ladder's `rolls`."""
        options = [[0], *([self.attributes.index(n) for n in worth_rolling(each)] for each in self.knights)]
        return np.array([[each[min(place, len(each) - 1)] for each in options] for place in range(width)])


def conditions_of(knight: Knight, rulings: Rulings) -> Conditions:
    marks = marks_for("failure", rulings), marks_for("cost", rulings)
    return _conditions(tuple(knight.attributes.items()), knight.fights_with, marks)


@lru_cache(maxsize=64)
def _conditions(
    attributes: tuple[tuple[str, int], ...], fights_with: tuple[str, ...], marks: tuple[int, int]
) -> Conditions:
    return Conditions(Knight(attributes=dict(attributes), fights_with=fights_with), marks)


def seat_after(standing: Any, seat: Any) -> Any:
    """Whose turn follows this seat's, if all before it have had theirs. With nobody standing, it is the first's."""
    turn, _ = next_turn(standing, (2 << seat) - 1)
    return np.maximum(np.frexp(np.asarray(turn, float))[1] - 1, 0)


def strides(sizes: Sequence[int]) -> list[int]:
    return [prod(sizes[place + 1 :]) for place in range(len(sizes))]


def draw(chances: Floats, random: Generator) -> Ints:
    """A row for each column, by the chances in it."""
    left, drawn = random.random(chances.shape[1]), np.zeros(chances.shape[1], np.intp)
    for chance in chances[:-1]:
        left -= chance
        drawn += left >= 0
    return drawn
