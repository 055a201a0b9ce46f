"""A roll's reading: the little that a rule needs from the faces, and the exact weight of each."""

import random
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import combinations_with_replacement, product
from math import comb, factorial, prod
from typing import Any, Concatenate, Generic, ParamSpec, TypeVar

from affray.dice.faces import Faces
from affray.dice.pools import show_pool
from affray.dice.weights import Distribution
from affray.errors import TooLarge

R = TypeVar("R", bound=Hashable)
P = ParamSpec("P")

IN_ORDER = 10_000
"""Up to so many throws, every order of the faces is tried. Beyond it, only if a trial shows that it matters."""
_TRIAL = 200
MOST_THROWS = 500_000


class Reading(Generic[R]):
    """Dice by their sizes, and `rule(faces, *terms)`, which says what they come to.

    Weights are kept for equal dice, rule and terms, so give a plain function and hashable terms, not a closure.
    """

    __slots__ = ("_key", "dice")

    def __init__(
        self, dice: Sequence[int], rule: Callable[Concatenate[Faces, P], R], *terms: P.args, **named: P.kwargs
    ) -> None:
        self.dice = tuple(dice)
        if self.dice and not isinstance(self.dice[0], int):
            raise TypeError(
                f"A Reading's dice are one flat list of sizes, such as [6, 6, 8], not {list(dice)}."
            )
        self._key: tuple[Faces, Callable[..., R], Any, Any] = (self.dice, rule, terms, tuple(named.items()))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Reading) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)

    def of(self, faces: Faces) -> R:
        _, rule, terms, named = self._key
        return rule(faces, *terms, **dict(named))

    def throws(self) -> Mapping[R, tuple[Faces, int]]:
        """For each reading, one throw that gives it and the number of throws that do."""
        found: Mapping[R, tuple[Faces, int]] = _weighed(self)
        return found

    def odds(self) -> Distribution[R]:
        return Distribution({reading: ways for reading, (_, ways) in self.throws().items()})


@lru_cache(maxsize=4096)
def _weighed(reading: Reading[Any]) -> Mapping[Any, tuple[Faces, int]]:
    found: dict[Any, tuple[Faces, int]] = {}
    for faces, ways in _throws(reading):
        read = reading.of(faces)
        first, so_far = found.get(read, (faces, 0))
        found[read] = first, so_far + ways
    return found


def _order_matters(reading: Reading[Any]) -> bool:
    """Whether the rule tells like dice apart, as when some are the other side's."""
    luck = random.Random(0)
    for _ in range(_TRIAL):
        faces = tuple(luck.randint(1, size) for size in reading.dice)
        like = {
            size: sorted(f for f, die in zip(faces, reading.dice, strict=True) if die == size)
            for size in set(reading.dice)
        }
        if reading.of(faces) != reading.of(tuple(like[size].pop(0) for size in reading.dice)):
            return True
    return False


def _throws(reading: Reading[Any]) -> Iterator[tuple[Faces, int]]:
    dice, sizes = reading.dice, Counter(reading.dice)
    in_order = prod(dice) <= IN_ORDER or _order_matters(reading)
    ways = prod(dice) if in_order else prod(comb(size + count - 1, count) for size, count in sizes.items())
    if ways > MOST_THROWS:
        raise TooLarge(f"{show_pool(dice)} can fall in too many ways to weigh each one. Roll fewer dice.")
    if in_order:
        yield from ((faces, 1) for faces in product(*(range(1, size + 1) for size in dice)))
        return
    for hands in product(*(_like_dice(size, count) for size, count in sizes.items())):
        left = {size: iter(faces) for size, (faces, _) in zip(sizes, hands, strict=True)}
        yield tuple(next(left[size]) for size in dice), prod(ways for _, ways in hands)


def _like_dice(size: int, count: int) -> list[tuple[Faces, int]]:
    return [
        (faces, factorial(count) // prod(map(factorial, Counter(faces).values())))
        for faces in combinations_with_replacement(range(1, size + 1), count)
    ]
