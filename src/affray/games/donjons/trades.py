"""A Trade rerolls some dice on a fitting task, each die once."""

from collections.abc import Sequence

from affray.dice.faces import Faces
from affray.games.donjons.task import Terms, dice_shown
from affray.kit.events import Event, Face
from affray.words import count


def worth_rerolling(faces: Faces, terms: Terms) -> list[int]:
    """The places of the dice to reroll: 1s first, then other misses."""
    misses = [place for place, face in enumerate(faces) if face < terms.success_on]
    return sorted(sorted(misses, key=faces.__getitem__)[: terms.rerolls])


def rerolled(faces: Faces, places: Sequence[int], new: Faces) -> Faces:
    replaced = dict(zip(places, new, strict=True))
    return tuple(replaced.get(place, face) for place, face in enumerate(faces))


def explain_reroll(who: str, faces: Faces, places: Sequence[int], terms: Terms) -> Event:
    dice = tuple(
        Face(6, die.face, "replaced", "rerolled") if place in places else die
        for place, die in enumerate(dice_shown(faces, terms))
    )
    return Event("reroll", f"The Trade rerolls {count(len(places), 'die', 'dice')}.", dice, about=(who,))
