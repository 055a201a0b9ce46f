"""A roll's reading: the little that a rule needs from the faces, and the chance of each."""

import random
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import chain, cycle, islice, product
from math import comb, prod
from operator import itemgetter
from typing import Any, Concatenate, Generic, NamedTuple, ParamSpec, TypeVar

from affray.dice.faces import Faces
from affray.dice.sources import Dice
from affray.dice.weights import Distribution, Method, half_width, multisets
from affray.errors import Malformed, TooLarge
from affray.kit.groups import MOST_THROWS, Group, Thrown

R = TypeVar("R", bound=Hashable)
P = ParamSpec("P")
Throws = Mapping[Any, tuple[Faces, int]]

_IN_ORDER = 50_000
"""Up to so many throws of a flat list of dice, each is tried at once. Beyond it, only if a trial shows the need."""
_MOST_SETS = 100_000
_SHUFFLES = 4
SAMPLE = 20_000


class Weighed(NamedTuple):
    """Chances, each within `error`. They are `drawn` if they only count random throws, and so miss what is rare."""

    chances: Distribution[Any]
    method: Method = "exact"
    error: float = 0
    note: str = ""
    drawn: bool = False


class Reading(Generic[R]):
    """Dice, and `rule(shown, *terms)`, which says what they come to.

    Given Groups, the rule is shown each group's value. Given a flat list of sizes, it is shown each die's face.
    Weights are kept for equal dice, rule and terms, so give a plain function and hashable terms, not a closure.
    """

    __slots__ = ("_key", "dice", "groups")

    def __init__(
        self,
        dice: Sequence[int] | Sequence[Group],
        rule: Callable[Concatenate[Any, P], R],
        *terms: P.args,
        **named: P.kwargs,
    ) -> None:
        given: Any = (dice,) if isinstance(dice, (Group, int)) else tuple(dice)
        self.dice: tuple[int, ...] = given
        self.groups: tuple[Group, ...] = ()
        if not {int}.issuperset(map(type, given)) and not all(isinstance(each, int) for each in given):
            if not all(isinstance(each, Group) for each in given):
                raise Malformed(
                    f"A Reading's dice are all sizes, as in [6, 6, 8], or all Groups, as in "
                    f'[kit.Group("mine", "2d6"), kit.Group("theirs", [8])]. These are {dice!r}.'
                )
            self.groups, self.dice = given, tuple(size for group in given for size in group.dice)
            given = tuple(group.key() for group in given)
        self._key: tuple[Any, Callable[..., R], Any, Any] = (given, rule, terms, tuple(named.items()))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Reading) and type(other) is type(self) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)

    def of(self, shown: tuple[Any, ...]) -> R:
        _, rule, terms, named = self._key
        return rule(shown, *terms, **dict(named))

    def rule(self) -> Callable[[tuple[Any, ...]], R]:
        """`of`, for a loop."""
        _, rule, terms, named = self._key
        return self.of if named else (lambda shown: rule(shown, *terms)) if terms else rule

    def of_groups(self, thrown: Iterable[Thrown]) -> R:
        return self.of(tuple(map(Group.value, self.groups, thrown)))

    def throw(self, source: Dice) -> R:
        if self.groups:
            return self.of_groups([group.throw(source) for group in self.groups])
        return self.of(source.roll(self.dice))

    def throws(self) -> Mapping[R, tuple[Faces, int]]:
        """Of a flat list of dice: for each reading, one throw that gives it and the number of throws that do."""
        found = _flat(self)[0]
        if found is None:
            raise TooLarge(f"{len(self.dice)} dice can fall in too many ways to weigh each one.")
        return found

    def weighed(self, thrown: tuple[Thrown, ...] = ()) -> Weighed:
        """The best odds that can be had in about a second, perhaps once its groups have been partly thrown."""
        return _weighed(self, thrown)

    def odds(self) -> Distribution[R]:
        if self.groups:
            return self.weighed().chances
        return Distribution({reading: ways for reading, (_, ways) in self.throws().items()})


class Unordered(Reading[R]):
    """A flat list of dice whose rule is declared not to tell like dice apart, so that each set of faces is one case."""


@lru_cache(maxsize=4096)
def _weighed(reading: Reading[Any], thrown: tuple[Thrown, ...]) -> Weighed:
    if reading.groups:
        return _grouped(reading, thrown or tuple(group.unthrown() for group in reading.groups))
    if reading.dice and reading.rule() in (sum, max, min):
        return _weighed(Reading([Group("", reading.dice, keep=reading.rule())], sum), ())
    try:
        chances = reading.odds()
    except TooLarge:
        return _sampled(map(reading.rule(), _random_throws(reading.dice)), " Groups might make them exact.")
    if isinstance(reading, Unordered) or not _flat(reading)[1]:
        return Weighed(chances)
    note = (
        f"These fractions rest on a trial, in which the order of like dice never mattered: every set of faces in "
        f"{_SHUFFLES + 2} orders, and {SAMPLE:,} random throws. With the dice in Groups they would be exact."
    )
    return Weighed(chances, "sampled", half_width(0, SAMPLE), note)


def _grouped(reading: Reading[Any], thrown: tuple[Thrown, ...]) -> Weighed:
    pairs = list(zip(reading.groups, thrown, strict=True))
    dice = [group.each_die(faces) for group, faces in pairs]
    try:
        each = [group.ways(faces) for group, faces in pairs]
    except TooLarge:
        each = []
    if not each or prod(map(len, each)) > MOST_THROWS:
        luck, values = random.Random(0), []
        for group, own in zip(reading.groups, dice, strict=True):
            columns = (luck.choices([*ways], [*ways.values()], k=SAMPLE) for ways, _ in own)
            values.append(map(group.kept, [*zip(*columns, strict=True)] or [()] * SAMPLE))
        return _sampled(map(reading.rule(), zip(*values, strict=True)))
    weights = [1]
    for ways in each:
        weights = [so_far * n for so_far in weights for n in ways.values()]
    found: dict[Any, int] = {}
    for read, n in zip(map(reading.rule(), product(*each)), weights, strict=True):
        found[read] = found.get(read, 0) + n
    if not (beyond := sum(chance for own in dice for _, chance in own)):
        return Weighed(Distribution(found))
    note = f"Each is within {beyond:.1e}, the chance that a die explodes more often than was counted."
    return Weighed(Distribution(found), "bounded", beyond, note)


def _sampled(readings: Iterable[Any], advice: str = "") -> Weighed:
    counts = Counter(readings)
    error = max(half_width(count, SAMPLE) for count in counts.values())
    note = (
        f"Too many ways to weigh, so sampled from {SAMPLE:,} throws: within {100 * error:.2g} points at 95%."
    )
    return Weighed(Distribution(dict(counts)), "sampled", error, note + advice, drawn=True)


def _random_throws(dice: Faces) -> Iterator[Faces]:
    luck = random.Random(0)
    return zip(*(luck.choices(range(1, size + 1), k=SAMPLE) for size in dice), strict=True)


@lru_cache(maxsize=4096)
def _flat(reading: Reading[Any]) -> tuple[Throws | None, bool]:
    """The throws, unless there are too many, and whether they rest on a trial."""
    dice, rule = reading.dice, reading.rule()
    sets = prod(comb(size + count - 1, count) for size, count in Counter(dice).items())
    if isinstance(reading, Unordered):
        return _counted(rule, _sets(dice)) if sets <= MOST_THROWS else None, False
    if prod(dice) > max(_IN_ORDER, sets) and sets <= _MOST_SETS and not _order_shows(dice, rule):
        return _counted(rule, _sets(dice)), True
    if prod(dice) > MOST_THROWS:
        return None, False
    return _counted(rule, ((faces, 1) for faces in product(*(range(1, size + 1) for size in dice)))), False


def _counted(rule: Callable[[Faces], Any], throws: Iterable[tuple[Faces, int]]) -> Throws:
    found: dict[Any, tuple[Faces, int]] = {}
    for faces, ways in throws:
        read = rule(faces)
        first, so_far = found.get(read, (faces, 0))
        found[read] = first, so_far + ways
    return found


def _sets(dice: Faces) -> Iterator[tuple[Faces, int]]:
    """Each throw in which like dice rise, with the number of its orders."""
    sizes = Counter(dice)
    for hands in product(*(multisets(dict.fromkeys(range(1, size + 1), 1), n) for size, n in sizes.items())):
        left = {size: iter(faces) for size, (faces, _) in zip(sizes, hands, strict=True)}
        yield tuple(next(left[size]) for size in dice), prod(ways for _, ways in hands)


def _order_shows(dice: Faces, rule: Callable[[Faces], Any]) -> bool:
    """Whether a trial catches the rule telling like dice apart, as when some are the other side's."""
    luck = random.Random(0)

    def among_like(rank: Callable[[int], float]) -> Callable[[Faces], Faces]:
        places = sorted(range(len(dice)), key=rank)
        left = {size: iter([at for at in places if dice[at] == size]) for size in set(dice)}
        return itemgetter(*(next(left[size]) for size in dice))

    if any(rule(faces) != rule(among_like(faces.__getitem__)(faces)) for faces in _random_throws(dice)):
        return True
    backwards = among_like(lambda at: -at)
    shuffles = cycle([among_like(lambda _: luck.random()) for _ in range(101)])
    for faces, _ in _sets(dice):
        read = rule(faces)
        if any(rule(order(faces)) != read for order in chain([backwards], islice(shuffles, _SHUFFLES))):
            return True
    return False
