"""Exact weights for a pool, counted by its second-highest face and never die by die.

Hitches ride along for free: a 1 is given the weight `2**width` in place of 1, so that one integer holds the
count for each number of hitches in a field of its own. tests/dawn/test_odds.py holds all this to `reading.read`.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import accumulate
from math import comb, prod
from operator import mul, sub

from affray.dice.weights import Distribution
from affray.games.dawn.rules.contest import HEROIC, Side
from affray.games.dawn.rules.ladder import LARGEST, SMALLEST, step_up

TOTALS = 2 * LARGEST + 1
Dice = Sequence[int]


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


def joint(dice: Dice) -> Distribution[tuple[int, int, int]]:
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
    return Distribution(weights, rolls)


def results(dice: Dice, effect_steps: int = 0) -> Distribution[tuple[int, int]]:
    """(total, effect)."""
    weights: dict[tuple[int, int], int] = {}
    for rolled, totals in _by_effect(dice):
        effect = step_up(rolled, effect_steps)
        for total, weight in enumerate(totals):
            if weight:
                weights[total, effect] = weights.get((total, effect), 0) + weight
    return Distribution(weights, prod(dice))


def totals(dice: Dice) -> Distribution[int]:
    return Distribution({total: weight for total, weight in enumerate(_totals(dice)) if weight}, prod(dice))


def hitches(dice: Dice) -> Distribution[int]:
    ways = [1]
    for die in dice:
        ways = [spared * (die - 1) + hit for spared, hit in zip([*ways, 0], [0, *ways], strict=True)]
    return Distribution(dict(enumerate(ways)), prod(dice))


def outcomes(attack: Side, defence: Side, by_effect: bool) -> Distribution[str]:
    won = _ahead(attack.dice, defence.dice, 1) if not by_effect else 0
    if by_effect:
        theirs = [(step_up(die, defence.effect_steps), totals) for die, totals in _by_effect(defence.dice)]
        below = list(accumulate(map(sum, zip(*(totals for _, totals in theirs), strict=True)), initial=0))
        for die, ours in _by_effect(attack.dice):
            effect = step_up(die, attack.effect_steps)
            won += sum(map(mul, ours, below))
            won += sum(sum(map(mul, ours, tied)) for other, tied in theirs if other < effect)
    rolls = prod(attack.dice) * prod(defence.dice)
    return Distribution({"win": won, "lose": rolls - won}, rolls)


def heroic(attack: Dice, defence: Dice) -> Fraction:
    return Fraction(_ahead(attack, defence, HEROIC), prod(attack) * prod(defence))


def _ahead(attack: Dice, defence: Dice, margin: int) -> int:
    return sum(map(mul, _totals(attack)[margin:], accumulate(_totals(defence))))


def passing(pools: Sequence[Dice], difficulties: Sequence[int], by_effect: bool) -> list[list[Fraction]]:
    """The chance of each pool to pass against two dice of each size, whose effect die is always a d4."""
    width = (max(map(prod, pools)) * LARGEST**2).bit_length()
    # One integer holds the GM's weight of a total at every difficulty, so a pool meets them all in one sum.
    columns = [(width * place, die * die) for place, die in enumerate(difficulties)]
    tied = [0] * TOTALS
    for (shift, _), die in zip(columns, difficulties, strict=True):
        tied = [packed + (weight << shift) for packed, weight in zip(tied, _totals((die, die)), strict=True)]
    beaten = list(accumulate(tied)) if by_effect else list(accumulate(tied, initial=0))
    field, rows = (1 << width) - 1, []
    for pool in pools:
        won, rolls = sum(map(mul, _totals(pool), beaten)), prod(pool)
        if by_effect:
            won -= sum(map(mul, _totals(pool, SMALLEST), tied))
        rows.append([Fraction(won >> shift & field, rolls * theirs) for shift, theirs in columns])
    return rows
