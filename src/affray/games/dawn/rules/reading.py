"""One roll: the total, the effect die and the hitches."""

from collections.abc import Sequence
from typing import NamedTuple

from affray.dice.faces import Faces
from affray.games.dawn.rules.ladder import SMALLEST, step_up

HITCH = 1
ENOUGH_DICE = 3


class Kept(NamedTuple):
    """What each die counts for, by its place in the pool."""

    total: Sequence[int]
    effect: int | None
    hitches: Sequence[int]


class Result(NamedTuple):
    total: int
    effect: int
    hitches: int = 0


def keep(dice: Sequence[int], faces: Faces) -> Kept:
    """A 1 counts for nothing. The two highest other faces make the total, and the largest die left is the effect."""
    hitches = [place for place, face in enumerate(faces) if face == HITCH]
    live = [place for place, face in enumerate(faces) if face != HITCH]
    live.sort(
        key=lambda place: (-faces[place], dice[place])
    )  # of equal faces, the total takes the smaller die
    return Kept(live[:2], max(live[2:], key=dice.__getitem__, default=None), hitches)


def result_of(dice: Sequence[int], faces: Faces, kept: Kept, effect_steps: int = 0) -> Result:
    effect = SMALLEST if kept.effect is None else dice[kept.effect]
    return Result(sum(faces[place] for place in kept.total), step_up(effect, effect_steps), len(kept.hitches))
