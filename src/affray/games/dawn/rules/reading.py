"""One roll: the total, the effect die and the hitches."""

from collections.abc import Sequence
from typing import NamedTuple

from affray.dice.faces import Faces
from affray.games.dawn.rules.ladder import SMALLEST, step_up
from affray.kit.events import Face

HITCH = 1
ENOUGH_DICE = 3
FEW_DICE = "With fewer than three dice, the effect die is always a d4."


class Reading(NamedTuple):
    total: int
    effect: int
    hitches: int = 0


def _kept(dice: Sequence[int], faces: Faces) -> tuple[list[int], int | None]:
    """The places of the dice in the total, and of the effect die. Of equal faces the total takes the smaller die."""
    live = [place for place, face in enumerate(faces) if face != HITCH]
    live.sort(key=lambda place: (-faces[place], dice[place]))
    return live[:2], max(live[2:], key=dice.__getitem__, default=None)


def read(dice: Sequence[int], faces: Faces, effect_steps: int = 0) -> Reading:
    in_total, spare = _kept(dice, faces)
    effect = SMALLEST if spare is None else dice[spare]
    return Reading(sum(faces[place] for place in in_total), step_up(effect, effect_steps), faces.count(HITCH))


def dice_shown(dice: Sequence[int], faces: Faces, *, player: bool, effect: bool = True) -> tuple[Face, ...]:
    """A player's 1 is a hitch, and the GM's an opportunity."""
    in_total, spare = _kept(dice, faces)

    def shown(place: int) -> Face:
        size, face = dice[place], faces[place]
        if face == HITCH:
            return Face(size, face, "bad", "hitch" if player else "opportunity")
        if place in in_total:
            return Face(size, face, "counted", "total")
        return Face(size, face, "special", "effect") if effect and place == spare else Face(size, face)

    return tuple(map(shown, range(len(dice))))
