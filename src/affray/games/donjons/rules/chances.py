"""Exact weights for a task. tests/donjons/test_odds.py holds these closed forms to the plain rule."""

from collections import Counter
from fractions import Fraction

from affray.games.donjons.resolution_table import ResolutionTable
from affray.games.donjons.rules.task import Terms
from affray.kit.full import Distribution, binomial


def results(terms: Terms, table: ResolutionTable) -> Distribution[str]:
    return successes(terms).map(lambda count: table.result(count, terms.level), table.results)


def successes(terms: Terms) -> Distribution[int]:
    hit, rerolls = 7 - terms.success_on, min(terms.rerolls, terms.dice)
    again = [binomial(dice, hit, 6 - hit) for dice in range(rerolls + 1)]
    weights = [0] * (terms.dice + 1)
    for first, ways in enumerate(binomial(terms.dice, hit, 6 - hit)):
        thrown = min(rerolls, terms.dice - first)
        for more, more_ways in enumerate(again[thrown]):
            weights[first + more] += ways * more_ways * 6 ** (rerolls - thrown)
    return Distribution(dict(enumerate(weights)))


def mean_misfortunes(terms: Terms) -> Fraction:
    """The 1s that the rerolls do not reach, and a sixth of the dice that are thrown again."""
    hit, rerolls = 7 - terms.success_on, terms.rerolls
    stay = sum(ways * max(0, ones - rerolls) for ones, ways in enumerate(binomial(terms.dice, 1, 5)))
    thrown = sum(
        ways * min(rerolls, misses) for misses, ways in enumerate(binomial(terms.dice, 6 - hit, hit))
    )
    return Fraction(6 * stay + thrown, 6 ** (terms.dice + 1))


def joint(terms: Terms) -> Distribution[tuple[int, int]]:
    """(Successes, Misfortunes), after rerolling 1s first and then other misses."""
    hit, rerolls = 7 - terms.success_on, min(terms.rerolls, terms.dice)
    first = _one_throw(terms.dice, hit)
    if not rerolls:
        return Distribution(first, 6**terms.dice)
    # What stays on the table, grouped by how many dice are picked up again.
    kept: list[Counter[tuple[int, int]]] = [Counter() for _ in range(rerolls + 1)]
    for (count, ones), ways in first.items():
        thrown = min(rerolls, terms.dice - count)
        kept[thrown][count, max(0, ones - thrown)] += ways * 6 ** (rerolls - thrown)
    weights = kept[rerolls]
    for fewer in reversed(kept[:rerolls]):
        for (count, ones), ways in weights.items():
            fewer[count + 1, ones] += ways * hit
            fewer[count, ones + 1] += ways
            fewer[count, ones] += ways * (5 - hit)
        weights = fewer
    return Distribution(dict(weights), 6 ** (terms.dice + rerolls))


def _one_throw(dice: int, hit: int) -> dict[tuple[int, int], int]:
    rows, blank = [], 5 - hit
    ones = [1]  # the ways for the dice that are no Success to show each number of 1s
    for ways in reversed(binomial(dice, hit, 1)):
        rows.append([ways * each for each in ones])
        ones = [same * blank + fewer for same, fewer in zip([*ones, 0], [0, *ones], strict=True)]
    return {(count, ones): ways for count, row in enumerate(reversed(rows)) for ones, ways in enumerate(row)}
