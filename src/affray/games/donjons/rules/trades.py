"""A Trade rerolls some dice on a fitting task, each die once."""

from collections.abc import Sequence

from affray.games.donjons.rules.task import Terms
from affray.kit import Faces


def worth_rerolling(faces: Faces, terms: Terms) -> list[int]:
    """The places of the dice to reroll: 1s first, then other misses."""
    misses = [place for place, face in enumerate(faces) if face < terms.success_on]
    return sorted(sorted(misses, key=faces.__getitem__)[: terms.rerolls])


def rerolled(faces: Faces, places: Sequence[int], new: Faces) -> Faces:
    replaced = dict(zip(places, new, strict=True))
    return tuple(replaced.get(place, face) for place, face in enumerate(faces))
