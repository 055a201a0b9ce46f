"""What a throw comes to: its best result and, if there is a Clue Die, what that finds."""

from collections.abc import Mapping

from affray.dice.faces import Faces
from affray.games.medievalien.rules.chances import FACES
from affray.games.medievalien.rules.conflict import Pool, best_result
from affray.games.medievalien.rulings import Finding, Result, Rulings
from affray.kit.readings import Unordered

Read = tuple[Result, Finding | None]


def read(faces: Faces, pool: Pool, rulings: Rulings, *last: int) -> Read:
    faces += last
    return best_result(faces, pool, rulings), rulings.finding_of(faces[-1]) if pool.clue_die else None


def read_alone(faces: Faces, rulings: Rulings) -> Finding:
    """A rerolled Clue Die."""
    return rulings.finding_of(faces[0])


class PoolReading(Unordered[Read]):
    """The Clue Die cannot change places with another d6, so each of its faces is weighed by itself."""

    def __init__(self, pool: Pool, rulings: Rulings) -> None:
        super().__init__(pool.thrown, read, pool, rulings)
        self._pool, self._rulings = pool, rulings

    def throws(self) -> Mapping[Read, tuple[Faces, int]]:
        found: dict[Read, tuple[Faces, int]] = {}
        for last in [(face,) for face in FACES] if self._pool.clue_die else [()]:
            others = Unordered((6,) * self._pool.dice, read, self._pool, self._rulings, *last)
            for reading, (faces, ways) in others.throws().items():
                first, so_far = found.get(reading, (faces + last, 0))
                found[reading] = first, so_far + ways
        return found
