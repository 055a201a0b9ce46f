"""Exact weights for a task. tests/donjons/test_odds.py holds these closed forms to the plain rule."""

from collections import Counter
from collections.abc import Iterator, Mapping

from affray.dice.weights import Distribution, binomial
from affray.games.donjons.resolution_table import ResolutionTable
from affray.games.donjons.task import Terms


class _Rows(Mapping[tuple[int, int], int]):
    """Weights by row and column. Making a key for each would take longer than working them out."""

    def __init__(self, rows: list[list[int]]) -> None:
        self._rows = rows

    def __getitem__(self, key: tuple[int, int]) -> int:
        match key:
            case (int(row), int(column)) if 0 <= row < len(self._rows) and 0 <= column < len(self._rows[row]):
                return self._rows[row][column]
        raise KeyError(key)

    def __iter__(self) -> Iterator[tuple[int, int]]:
        return ((place, column) for place, row in enumerate(self._rows) for column in range(len(row)))

    def __len__(self) -> int:
        return sum(map(len, self._rows))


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


def _one_throw(dice: int, hit: int) -> _Rows:
    rows, blank = [], 5 - hit
    ones = [1]  # the ways for the dice that are no Success to show each number of 1s
    for ways in reversed(binomial(dice, hit, 1)):
        rows.append([ways * each for each in ones])
        ones = [same * blank + fewer for same, fewer in zip([*ones, 0], [0, *ones], strict=True)]
    return _Rows(rows[::-1])
