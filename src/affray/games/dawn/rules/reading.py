"""One roll: the total, the effect die and the hitches."""

from collections.abc import Sequence
from typing import NamedTuple

from affray.dice.faces import Faces
from affray.games.dawn.rules.ladder import SMALLEST, step_up

ENOUGH_DICE = 3


class Counting(NamedTuple):
    """The faces that are hitches, and how many dice make the total."""

    hitches: frozenset[int]
    in_total: int

    def hitch_chance(self, die: int) -> float:
        return sum(face <= die for face in self.hitches) / die


BY_THE_BOOK = Counting(frozenset({1}), 2)


class Kept(NamedTuple):
    """What each die counts for, by its place in the pool."""

    total: Sequence[int]
    effect: int | None
    hitches: Sequence[int]


class Result(NamedTuple):
    total: int
    effect: int
    hitches: int = 0


def keep(dice: Sequence[int], faces: Faces, counting: Counting = BY_THE_BOOK) -> Kept:
    """A hitch counts for nothing. The highest other faces make the total, and the largest die left is the effect."""
    hitching, in_total = counting
    hitches = [place for place, face in enumerate(faces) if face in hitching]
    live = [place for place, face in enumerate(faces) if face not in hitching]
    # Of equal faces, the total takes the smaller die.
    live.sort(key=lambda place: (-faces[place], dice[place]))
    return Kept(live[:in_total], max(live[in_total:], key=dice.__getitem__, default=None), hitches)


def result_of(dice: Sequence[int], faces: Faces, kept: Kept, effect_steps: int = 0) -> Result:
    effect = SMALLEST if kept.effect is None else dice[kept.effect]
    return Result(sum(faces[place] for place in kept.total), step_up(effect, effect_steps), len(kept.hitches))
