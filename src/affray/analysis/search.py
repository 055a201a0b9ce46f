"""Which cells to try next when looking for a chance to win. It never supposes that more is harder."""

import random
from collections.abc import Iterator, Mapping
from itertools import chain, islice, product

from affray.analysis.grid import Grid

_BETWEEN, _NEARBY, _RUNNERS_UP, _ROUND = 2, 4, 4, 12


class Search:
    """Works in rounds of a fixed size from a fixed seed, so its course is the same on any number of workers.

    A round tries cells halfway between near misses on either side of the target, cells that differ in one
    key from the nearest so far, and a few from anywhere. Given rounds enough, it tries every cell.
    """

    def __init__(self, grid: Grid, start: int, target: float) -> None:
        self._grid, self._start, self._target = grid, start, target
        self._random = random.Random(0)
        self._tried: set[int] = set()
        self._surrounded: set[int] = set()

    def next_round(self, wins: Mapping[int, float]) -> list[int]:
        """Untried cells, given the chance to win in each possible cell so far."""
        ranked = self._ranked(wins)
        chosen = [] if self._tried else self._take(iter((self._start, 0, self._grid.size - 1)), 3)
        chosen += self._take(self._between(ranked, wins), _BETWEEN)
        chosen += self._take(self._nearby(ranked or [self._start]), _NEARBY)
        for number in self._random.sample(ranked[:_ROUND], min(len(ranked), _RUNNERS_UP)):
            chosen += self._take(self._nearby([number]), 1)
        return chosen + self._take(self._anywhere(), _ROUND - len(chosen))

    def _ranked(self, wins: Mapping[int, float]) -> list[int]:
        """Nearest first, but for those that only repeat another's odds: a plateau must not hold the search."""
        nearest = sorted(wins, key=lambda number: (abs(wins[number] - self._target), number))
        firsts = {round(wins[number], 9): number for number in reversed(nearest)}
        return sorted(nearest, key=lambda number: firsts[round(wins[number], 9)] != number)

    def _take(self, cells: Iterator[int], most: int) -> list[int]:
        taken = []
        for number in islice((number for number in cells if number not in self._tried), most):
            self._tried.add(number)
            taken.append(number)
        return taken

    def _between(self, ranked: list[int], wins: Mapping[int, float]) -> Iterator[int]:
        easier = [number for number in ranked if wins[number] >= self._target]
        harder = [number for number in ranked if wins[number] < self._target]
        for pair in product(easier[:2], harder[:2]):
            ends = zip(*map(self._grid.places, pair), strict=True)
            yield self._grid.number([(one + other + self._random.randrange(2)) // 2 for one, other in ends])

    def _nearby(self, ranked: list[int]) -> Iterator[int]:
        sizes = [len(axis.values) for axis in self._grid.axes]
        strides = [2**power for power in range(max(sizes).bit_length())]
        for number in (number for number in ranked if number not in self._surrounded):
            places, keys = self._grid.places(number), self._random.sample(range(len(sizes)), len(sizes))
            for stride, key, way in product(strides, keys, (-1, 1)):
                if 0 <= (place := places[key] + way * stride) < sizes[key]:
                    yield self._grid.number([*places[:key], place, *places[key + 1 :]])
            self._surrounded.add(number)

    def _anywhere(self) -> Iterator[int]:
        size = self._grid.size
        drawn = (self._random.randrange(size) for _ in range(4 * _ROUND))
        return chain(drawn, range(min(size, len(self._tried) + _ROUND)))
