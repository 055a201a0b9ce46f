"""Exact weights for a pool, never die by die. By the book they have a closed form, on the second-highest face.

Hitches ride along for free: a 1 is given the weight `2**width` in place of 1, so that one integer holds the
count for each number of hitches in a field of its own. tests/dawn/test_odds.py holds all this to `reading.keep`.
"""

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate, product, zip_longest
from math import comb, prod
from operator import mul, sub

from affray.dice.weights import Distribution
from affray.games.dawn.rules.contest import HEROIC, Side
from affray.games.dawn.rules.ladder import LARGEST, SMALLEST, step_up
from affray.games.dawn.rules.reading import BY_THE_BOOK, Counting

TOTALS = 2 * LARGEST + 1
Dice = tuple[int, ...]
_POOLS_KEPT = 2048


def _totals(dice: Dice, cap: int = LARGEST, hitch: int = 1) -> list[int]:
    """The weight of each total, among the rolls whose effect die is no larger than `cap`.

    In those, every big die (one larger than the cap) is in the total or shows a 1.
    """
    counts = [(size, dice.count(size)) for size in sorted(set(dice))]
    able, bigs = len(dice), sum([count for size, count in counts if size > cap])
    # The weight of all the big dice showing 1, of all but one, and of all but two.
    all_big, but_one, but_two = hitch**bigs, bigs and hitch ** (bigs - 1), bigs > 1 and hitch ** (bigs - 2)
    # The higher face spreads a weight over a run of totals, so each total is kept as its rise over the last.
    rises = [0] * (TOTALS + 1)
    rises[0], rises[1], lone = hitch**able, -(hitch**able), able and hitch ** (able - 1)
    for size, count in counts:
        rises[2] += count * lone
        rises[size + 1] -= count * lone
    low, too_small = 2, 1
    while able > 1:
        # `able` dice can show `low`. Of the small ones, none shows more, and none, one or any number show it.
        under, small = hitch + low - 2, able - bigs
        if small > 0:
            rest_none, rest_any = too_small * under ** (small - 1), too_small * (under + 1) ** (small - 1)
            none, one, some = rest_none * under, rest_none * small, rest_any * (under + 1) - rest_none * under
            small_high, pair = rest_any - rest_none, some - one
            if bigs:
                small_high = small_high * all_big + rest_none * bigs * but_one
                big_high = some * but_one + none * (bigs - 1) * but_two
                pair = pair * all_big + one * bigs * but_one + none * comb(bigs, 2) * but_two
        else:
            big_high, pair = too_small * (able - 1) * but_two, too_small * comb(able, 2) * but_two
        above = 0
        for size, count in counts:
            weight = count * (big_high if size > cap else small_high)
            rises[low + size + 1] -= weight
            above += weight
        rises[2 * low] += pair
        rises[2 * low + 1] += above - pair
        if counts[0][0] == low:
            _, count = counts.pop(0)
            able -= count
            too_small *= (under + 1) ** count if low <= cap else 1
        low += 1
    return list(accumulate(rises[:TOTALS]))


def _by_effect(dice: Dice, hitch: int = 1) -> Iterator[tuple[int, list[int]]]:
    smaller = [0] * TOTALS
    for effect in sorted({SMALLEST, *dice}):
        within = _totals(dice, effect, hitch)
        yield effect, list(map(sub, within, smaller))
        smaller = within


def _by_effect_and_total(dice: Dice, counting: Counting, width: int) -> Iterator[tuple[int, list[int]]]:
    """As `_by_effect`, under any counting: by dynamic programming over the faces, from the highest down.

    A state is how many dice of each size are still to show a face. Its weight has a field for each total so far, and
    in that one for each number of hitches. Once the total is full, the other dice are weighed in closed form.
    """
    sizes, stride = sorted(set(dice)), width * (len(dice) + 1)
    hitch = [sum(face <= size for face in counting.hitches) << width for size in sizes]
    lower = [sum(face not in counting.hitches for face in range(1, size + 1)) for size in sizes]
    states = Counter({tuple(map(dice.count, sizes)): 1})
    within = dict.fromkeys(sorted({SMALLEST, *sizes}), 0)
    faces = (face for face in range(LARGEST, 0, -1) if face not in counting.hitches)
    for face, (place, size) in product(faces, enumerate(sizes)):
        if face > size:
            continue
        lower[place] -= 1
        # A die that is left over must be a hitch if it is above the cap, and may else show any face still to come.
        spare = {
            cap: [bad + live * (each <= cap) for each, bad, live in zip(sizes, hitch, lower, strict=True)]
            for cap in within
        }
        for left, weight in list(states.items()):
            room = counting.in_total - len(dice) + sum(left)
            for showing in range(1, left[place] + 1):
                rest = (*left[:place], left[place] - showing, *left[place + 1 :])
                ways = weight * comb(left[place], showing) << stride * face * min(showing, room)
                if showing < room:
                    states[rest] += ways
                    continue
                for cap, each in spare.items():
                    if showing == room or size <= cap:
                        within[cap] += ways * prod(map(pow, each, rest))
    smaller = -sum(weight * prod(map(pow, hitch, left)) for left, weight in states.items())
    for effect, packed in within.items():
        own, smaller = packed - smaller, packed
        yield effect, [own >> at & (1 << stride) - 1 for at in range(0, own.bit_length(), stride)]


def joint(
    dice: Dice, effect_steps: int = 0, counting: Counting = BY_THE_BOOK
) -> Distribution[tuple[int, int, int]]:
    """(total, effect, hitches)."""
    rolls = prod(dice)
    width = rolls.bit_length()
    field, weights = (1 << width) - 1, {}
    counted = (
        _by_effect(dice, 1 << width)
        if counting == BY_THE_BOOK
        else _by_effect_and_total(dice, counting, width)
    )
    effects, by_effect = zip(*counted, strict=True)
    for total, each in enumerate(zip_longest(*by_effect, fillvalue=0)):
        for effect, packed in zip(effects, each, strict=True):
            hitches = 0
            while packed:
                if weight := packed & field:
                    weights[total, effect, hitches] = weight
                packed >>= width
                hitches += 1
    found = Distribution(weights, rolls)
    return (
        found.map(lambda each: (each[0], step_up(each[1], effect_steps), each[2])) if effect_steps else found
    )


def totals(dice: Dice) -> Distribution[int]:
    return Distribution({total: weight for total, weight in enumerate(_totals(dice)) if weight}, prod(dice))


@lru_cache(maxsize=_POOLS_KEPT)
def mean_total(dice: Dice, counting: Counting = BY_THE_BOOK) -> float:
    if counting != BY_THE_BOOK:
        return sum(read[0] * weight for read, weight in joint(dice, 0, counting).weights.items()) / prod(dice)
    return sum(total * weight for total, weight in enumerate(_totals(dice))) / prod(dice)


def hitches(dice: Dice) -> Distribution[int]:
    ways = [1]
    for die in dice:
        ways = [spared * (die - 1) + hit for spared, hit in zip([*ways, 0], [0, *ways], strict=True)]
    return Distribution(dict(enumerate(ways)), prod(dice))


@lru_cache(maxsize=_POOLS_KEPT)
def _kept_totals(dice: Dice, cap: int = LARGEST) -> list[int]:
    """A table of odds meets each pool many times."""
    return _totals(dice, cap)


@lru_cache(maxsize=_POOLS_KEPT)
def _below(dice: Dice) -> list[int]:
    """For each total, the weight of those under it."""
    return list(accumulate(_kept_totals(dice), initial=0))


@lru_cache(maxsize=_POOLS_KEPT)
def _effects(dice: Dice) -> list[tuple[int, list[int]]]:
    return [(effect, totals) for effect, totals in _by_effect(dice) if any(totals)]


def outcomes(attack: Side, defence: Side, by_effect: bool) -> Distribution[str]:
    won = sum(map(mul, _kept_totals(attack.dice), _below(defence.dice)))
    for rolled, tied in _effects(defence.dice) if by_effect else ():
        theirs = step_up(rolled, defence.effect_steps)
        if theirs < LARGEST:
            won += sum(map(mul, _kept_totals(attack.dice), tied))
            if (too_small := theirs - 2 * attack.effect_steps) >= SMALLEST:
                won -= sum(map(mul, _kept_totals(attack.dice, too_small), tied))
    rolls = prod(attack.dice) * prod(defence.dice)
    return Distribution({"win": won, "lose": rolls - won}, rolls)


def heroic(attack: Dice, defence: Dice) -> Fraction:
    ahead = sum(map(mul, _kept_totals(attack)[HEROIC - 1 :], _below(defence)))
    return Fraction(ahead, prod(attack) * prod(defence))
