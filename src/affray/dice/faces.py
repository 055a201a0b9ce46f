"""Faces typed in from real dice."""

import re
from collections.abc import Sequence

from affray.dice.pools import show_pool, uncommented
from affray.errors import Malformed
from affray.words import count, plain_keys, prose, quoted, whole

Faces = tuple[int, ...]


def split_faces(typed: object) -> list[object]:
    if isinstance(typed, (list, tuple)):
        return list(typed)
    return [
        face for face in re.split(r"[\s,;+]+", uncommented(plain_keys(prose(typed, "The faces")))) if face
    ]


def read_faces(typed: object, dice: Sequence[int]) -> Faces:
    """One face for each die, in the pool's order, each checked against its die. A real d10 shows 0 for 10."""
    typed = split_faces(typed)
    if len(typed) != len(dice):
        raise Malformed(
            f"{show_pool(dice) or 'An empty pool'} needs {count(len(dice), 'face')}, not {len(typed)}. "
            "Give the faces in the order of the pool, one for each die."
        )
    faces = []
    for place, (face, size) in enumerate(zip(typed, dice, strict=True), 1):
        try:
            faces.append(whole(face, "A face", 0 if size == 10 else 1, size) or size)
        except Malformed:
            raise Malformed(
                f"Die {place} is a d{size} and cannot show {quoted(face)}. Its faces are 1 to {size}."
            ) from None
    return tuple(faces)
