"""A named group of dice, which comes to one value whatever order they fall in."""

from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from functools import lru_cache
from itertools import chain, product
from math import comb, prod
from operator import add
from typing import Any, NamedTuple

from affray.dice.faces import Faces
from affray.dice.formulas import read_formula, require_throwable, show_formula
from affray.dice.sources import Dice
from affray.dice.weights import multisets
from affray.errors import Malformed, TooLarge

Thrown = tuple[Faces, ...]
"""For each die of a group, the faces that it has shown so far."""
Ways = dict[Any, int]

MOST_THROWS = 500_000
"""The most cases that are gone through to weigh one roll."""
_MOST_STEPS = 3_000_000
_UNLIKELY = 10**9
"""The odds follow a die's explosions until it has less than one chance in so many of going on."""


def _plus(one: Any, other: Any) -> Any:
    return tuple.__new__(type(one), map(add, one, other)) if isinstance(one, tuple) else one + other


class Kind(NamedTuple):
    """One kind of die. `scores` has an entry for each face, and `scored_as` keeps equal tuples' classes apart."""

    size: int
    scores: Sequence[Any]
    scored_as: type
    explode: Faces
    reroll: Faces

    def waits(self, faces: Faces) -> bool:
        return not faces or faces[-1] in self.explode or self.replaces(faces)

    def replaces(self, faces: Faces) -> bool:
        """Whether the last of these faces is to be rerolled."""
        return len(faces) == 1 and faces[0] in self.reroll

    def value(self, faces: Faces) -> Any:
        first = self.scores[0]
        total = tuple.__new__(type(first), [0] * len(first)) if isinstance(first, tuple) else 0
        for face in faces[self.replaces(faces[:1]) :]:
            total = _plus(total, self.scores[face - 1])
        return total


@lru_cache(maxsize=1024)
def die_ways(die: Kind, faces: Faces) -> tuple[Ways, float]:
    """The ways to each value of a die that has shown these faces, and its chance to explode past those counted."""
    going = {die.value(faces): 1}
    if not die.waits(faces):
        return going, 0
    ended: Ways = {}
    total, again = 1, () if faces else die.reroll
    while sum(going.values()) * _UNLIKELY > total:
        # A face that is rerolled passes its chance on to every face, itself included.
        ways = [
            (face not in again) * die.size + len(again) if again else 1 for face in range(1, die.size + 1)
        ]
        sides, before, going, again = sum(ways), going, {}, ()
        total, ended = total * sides, {value: n * sides for value, n in ended.items()}
        for face, (score, chance) in enumerate(zip(die.scores, ways, strict=True), 1):
            into = going if face in die.explode else ended
            for value, n in before.items():
                after = _plus(value, score)
                into[after] = into.get(after, 0) + n * chance
        if len(going) * die.size > MOST_THROWS:
            raise TooLarge(f"A d{die.size} explodes in too many ways to weigh. Let fewer faces explode.")
    for value, n in going.items():
        ended[value] = ended.get(value, 0) + n
    return dict(sorted(ended.items())), sum(going.values()) / total


class Group:
    """Dice under a name, as sizes or as "2d6+3". They come to `keep` of their scores, plus any modifier.

    A die scores its face, or else `score(face)`: a number, a bool or a named tuple of those. `keep` is `sum`, `max`,
    `min` or any plain function of the scores, lowest first. A die that shows a face in `reroll` is thrown once more
    in its place. One that shows a face in `explode`, or with True its highest, is thrown again and adds that score.
    The dice belong to `who`, if not to the one who rolls.
    """

    __slots__ = ("dice", "keep", "kinds", "name", "plus", "who")

    def __init__(
        self,
        name: str,
        dice: str | Sequence[int],
        *,
        score: Callable[[int], Hashable] | None = None,
        keep: Callable[[Any], Hashable] = sum,
        explode: bool | Collection[int] = False,
        reroll: Collection[int] = (),
        who: str = "",
    ) -> None:
        if not isinstance(name, str) or isinstance(dice, int):
            raise Malformed('A Group takes a name and then its dice: Group("skill", [6] * 3), or "3d6".')
        self.name, self.keep, self.who = name, keep, who
        self.dice, self.plus = read_formula(dice) if isinstance(dice, str) else (tuple(dice), 0)
        # With no dice, it still has to know what kind of nothing it comes to.
        make: Callable[..., Kind] = _kind if score or reroll or not isinstance(explode, bool) else _plain_kind
        self.kinds = {size: make(size, score, explode, reroll or ()) for size in set(self.dice) or (6,)}

    def __str__(self) -> str:
        return show_formula(self.dice, self.plus)

    def __repr__(self) -> str:
        return f"Group({self.name!r}, {str(self)!r})"

    def key(self) -> Hashable:
        """Equal for groups that weigh the same."""
        return self.dice, self.plus, self.keep, *self.kinds.values()

    def unthrown(self) -> Thrown:
        return ((),) * len(self.dice)

    def waiting(self, thrown: Thrown) -> list[int]:
        """The places of the dice that are still to be thrown."""
        return [at for at, faces in enumerate(thrown) if self.kinds[self.dice[at]].waits(faces)]

    def after(self, thrown: Thrown, faces: Faces) -> Thrown:
        """Once those have shown these faces."""
        new = dict(zip(self.waiting(thrown), faces, strict=True))
        return tuple((*old, new[at]) if at in new else old for at, old in enumerate(thrown))

    def throw(self, source: Dice) -> Thrown:
        thrown = []
        for size in self.dice:
            faces: Faces = ()
            while self.kinds[size].waits(faces):
                faces += source.roll((size,))
            thrown.append(faces)
        return tuple(thrown)

    def value(self, thrown: Thrown) -> Any:
        return self.kept(
            [self.kinds[size].value(faces) for size, faces in zip(self.dice, thrown, strict=True)]
        )

    def kept(self, scores: Sequence[Any]) -> Any:
        if self.keep is sum or (self.keep in _FOLDS and not scores):
            nothing = next(iter(self.kinds.values())).value(())
            if isinstance(nothing, tuple):
                return self._modified(
                    tuple.__new__(type(nothing), map(sum, zip(nothing, *scores, strict=True)))
                )
            return sum(scores) + self.plus
        return self._modified(self.keep(tuple(sorted(scores))))

    def _modified(self, value: Any) -> Any:
        if self.plus and not isinstance(value, int):
            raise Malformed(
                f"The group {self.name} does not come to a number, so leave out its {self.plus:+}."
            )
        return value + self.plus if self.plus else value

    def each_die(self, thrown: Thrown) -> list[tuple[Ways, float]]:
        return [die_ways(self.kinds[size], faces) for size, faces in zip(self.dice, thrown, strict=True)]

    def ways(self, thrown: Thrown) -> Ways:
        """The ways to each of its values, or TooLarge."""
        if self.keep in _FOLDS and self.dice:
            ways = _folded(
                tuple((self.kinds[size], f) for size, f in zip(self.dice, thrown, strict=True)), self.keep
            )
            return {self._modified(value): n for value, n in ways.items()} if self.plus else ways
        like = Counter(zip(self.dice, thrown, strict=True)).items()
        sets = [(die_ways(self.kinds[size], faces)[0], count) for (size, faces), count in like]
        if prod(comb(len(each) + count - 1, count) for each, count in sets) > MOST_THROWS:
            raise TooLarge(f"{self} can fall in too many ways to weigh each one.")
        found: Ways = {}
        for hands in product(*(multisets(*each) for each in sets)):
            value = self.kept([*chain.from_iterable(scores for scores, _ in hands)])
            found[value] = found.get(value, 0) + prod([n for _, n in hands])
        return found


_FOLDS: dict[object, Callable[[Any, Any], Any]] = {sum: _plus, max: max, min: min}
"""What can be kept die by die, so that the work grows with the values and not with the throws."""


@lru_cache(maxsize=256)
def _folded(dice: Iterable[tuple[Kind, Faces]], keep: object) -> Ways:
    (so_far, *rest), steps = (die_ways(*die)[0] for die in dice), 0
    join = add if keep is sum and not isinstance(next(iter(so_far)), tuple) else _FOLDS[keep]
    for die in rest:
        if (steps := steps + len(so_far) * len(die)) > _MOST_STEPS:
            raise TooLarge("These dice can fall in too many ways to weigh each one.")
        before, so_far = so_far, {}
        for score, ways in die.items():
            for value, n in before.items():
                after = join(value, score)
                so_far[after] = so_far.get(after, 0) + n * ways
    return so_far


def _kind(
    size: int, score: Callable[[int], Any] | None, explode: bool | Collection[int], reroll: Collection[int]
) -> Kind:
    require_throwable([size])
    if isinstance(reroll, int) or type(explode) is int:
        raise Malformed("A Group's explode and reroll list faces: explode=[9, 10], reroll=[1].")
    faces = range(1, size + 1)
    scores = tuple(map(score, faces)) if score else faces
    first = scores[0]
    if score and not all(isinstance(n, int) for n in (first if isinstance(first, tuple) else (first,))):
        raise Malformed(
            f"A die cannot score {first!r}. Give a whole number, a bool or a named tuple of those."
        )
    bursts = (size,) * explode if isinstance(explode, bool) else tuple(filter(explode.__contains__, faces))
    if 2 * len(bursts) > size:
        raise Malformed(f"A d{size} that explodes on over half of its faces might never stop. List fewer.")
    return Kind(
        size, scores, type(first), bursts, tuple(filter(reroll.__contains__, faces)) if reroll else ()
    )


_plain_kind: Callable[..., Kind] = lru_cache(maxsize=256, typed=True)(_kind)
