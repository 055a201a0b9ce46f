"""Where rolled faces come from."""

import random
from collections.abc import Sequence

from affray.dice.faces import Faces, read_faces
from affray.words import whole


def read_seed(seed: object) -> int:
    return whole(seed, "The seed", 0, 2**63 - 1)


class Dice:
    """The operating system's random source or, given a seed, a repeatable one."""

    def __init__(self, seed: int | None = None) -> None:
        self._random = random.SystemRandom() if seed is None else random.Random(read_seed(seed))

    def roll(self, dice: Sequence[int]) -> Faces:
        return tuple(self._random.randrange(size) + 1 for size in dice)

    def faces(self, dice: Sequence[int], typed: object = None) -> Faces:
        """The faces that were typed in from real dice, or else a roll."""
        return self.roll(dice) if typed is None else read_faces(typed, dice)
