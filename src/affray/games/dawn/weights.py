"""Exact weights for a pool, counted by its second-highest face and never die by die.

Hitches ride along for free: a 1 is given the weight `2**width` in place of 1, so that one integer holds the
count for each number of hitches in a field of its own. tests/dawn/test_odds.py holds all this to `reading.keep`.
"""

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate
from math import comb, prod
from operator import mul, sub

from affray.dice.weights import Distribution
from affray.games.dawn.rules.contest import HEROIC, Side
from affray.games.dawn.rules.ladder import LARGEST, SMALLEST, step_up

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


def joint(dice: Dice, effect_steps: int = 0) -> Distribution[tuple[int, int, int]]:
    """(total, effect, hitches)."""
    rolls = prod(dice)
    width = rolls.bit_length()
    field, effects, weights = (1 << width) - 1, list(_by_effect(dice, 1 << width)), {}
    for total in range(TOTALS):
        for effect, totals in effects:
            packed, hitches = totals[total], 0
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
def mean_total(dice: Dice) -> float:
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
