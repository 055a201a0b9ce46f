"""Exact weights for a pool, counted by its second-highest face and never die by die.

Hitches ride along for free: a 1 is given the weight `2**width` in place of 1, so that one integer holds the
count for each number of hitches in a field of its own. tests/dawn/test_odds.py holds all this to `reading.read`.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import accumulate
from math import prod
from operator import mul, sub

from affray.dice.weights import Distribution
from affray.games.dawn.contest import HEROIC, Side
from affray.games.dawn.ladder import LARGEST, SMALLEST, step_up

TOTALS = 2 * LARGEST + 1
Dice = Sequence[int]


def _reach(dice: Dice) -> list[int]:
    """For each face, how many of the dice can show it."""
    sizes = [0] * (LARGEST + 1)
    for die in dice:
        sizes[LARGEST - die] += 1
    return list(accumulate(sizes))[::-1]


def _totals(dice: Dice, cap: int = LARGEST, hitch: int = 1) -> list[int]:
    """The weight of each total, among the rolls whose effect die is no larger than `cap`.

    In those, every big die (one larger than the cap) is in the total or shows a 1.
    """
    reach, top = _reach(dice), max(dice, default=0)
    bigs = reach[cap + 1] if cap < LARGEST else 0
    # The weight of all the big dice showing 1, of all but one, and of all but two.
    all_big, but_one, but_two = hitch**bigs, bigs and hitch ** (bigs - 1), bigs > 1 and hitch ** (bigs - 2)
    lone = hitch ** max(len(dice) - 1, 0)
    totals = [hitch ** len(dice), 0, *(able * lone for able in reach[2:]), *[0] * LARGEST]
    too_small = 1
    for low in range(2, top + 1):
        able = reach[low]
        if able < 2:
            break
        under = hitch + low - 2
        if low - 1 <= cap:
            too_small *= under ** (reach[low - 1] - able)
        small, big = (able - bigs, bigs) if low <= cap else (0, able)
        # The small dice show nothing above `low`, and show it on none, on one, or on any number of them.
        none = anyhow = too_small
        one = small_high = 0
        if small:
            rest_none, rest_anyhow = none * under ** (small - 1), none * (under + 1) ** (small - 1)
            none, one, anyhow = rest_none * under, rest_none * small, rest_anyhow * (under + 1)
            small_high = (rest_anyhow - rest_none) * all_big + rest_none * big * but_one
        big_high = (anyhow - none) * but_one + none * (big - 1) * but_two
        pair = (anyhow - none - one) * all_big + one * big * but_one + none * (big * (big - 1) // 2) * but_two
        totals[2 * low] += pair
        for high in range(low + 1, top + 1):
            able = reach[high]
            totals[low + high] += (
                (able - bigs) * small_high + bigs * big_high if high <= cap else able * big_high
            )
    return totals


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
