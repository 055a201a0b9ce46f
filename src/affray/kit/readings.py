"""A roll's reading: the little that a rule needs from the faces, and the exact weight of each."""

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
"""Up to so many throws, every order of the faces is tried. Beyond it, like dice must be interchangeable."""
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
    for faces, ways in _throws(reading.dice):
        read = reading.of(faces)
        first, so_far = found.get(read, (faces, 0))
        found[read] = first, so_far + ways
    return found


def _throws(dice: Faces) -> Iterator[tuple[Faces, int]]:
    if prod(dice) <= IN_ORDER:
        yield from ((faces, 1) for faces in product(*(range(1, size + 1) for size in dice)))
        return
    sizes = Counter(dice)
    if prod(comb(size + count - 1, count) for size, count in sizes.items()) > MOST_THROWS:
        raise TooLarge(f"{show_pool(dice)} can fall in too many ways to weigh each one. Roll fewer dice.")
    for hands in product(*(_like_dice(size, count) for size, count in sizes.items())):
        left = {size: iter(faces) for size, (faces, _) in zip(sizes, hands, strict=True)}
        yield tuple(next(left[size]) for size in dice), prod(ways for _, ways in hands)


def _like_dice(size: int, count: int) -> list[tuple[Faces, int]]:
    return [
        (faces, factorial(count) // prod(map(factorial, Counter(faces).values())))
        for faces in combinations_with_replacement(range(1, size + 1), count)
    ]
