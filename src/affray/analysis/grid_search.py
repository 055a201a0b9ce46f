"""Bisection along each axis, then best-first search: which cells to try next. More is never taken to be harder."""

import heapq
import random
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice, pairwise, product

from affray.analysis.grid import Grid

NEAR = 0.02
"""An encounter this close to the target reaches it."""

_SMALLEST, _BETWEEN, _NEARBY, _RUNNERS_UP, _ROUND = 3, 2, 3, 3, 12


class Search:
    """Works in rounds from a fixed seed, so its course is the same on any number of workers.

    `steps` has, for each axis, how far each of its values is from the scenario's own.
    """

    def __init__(self, grid: Grid, steps: Sequence[Sequence[float]], target: float) -> None:
        self._grid, self._steps, self._target = grid, steps, target
        self._random = random.Random(0)
        self._tried: set[int] = set()
        self._surrounded: set[int] = set()
        self._outward = self._by_size()
        self._origin = [each.index(min(each)) for each in steps]

    def size(self, number: int) -> tuple[float, int]:
        """How much a cell changes: its steps in all, and then how many keys take them."""
        steps = [each[place] for each, place in zip(self._steps, self._grid.places(number), strict=True)]
        return sum(steps), sum(map(bool, steps))

    def ranked(self, wins: Mapping[int, float]) -> list[int]:
        """Those that reach the target, smallest change first; then the others, nearest first."""

        def rank(number: int) -> tuple[object, ...]:
            miss = round(abs(wins[number] - self._target), 9)
            return miss if miss > NEAR else 0, self.size(number), miss, number

        return sorted(wins, key=rank)

    def bisecting(self, wins: Mapping[int, float], misses: Sequence[int]) -> list[int]:
        """Untried cells on the way to where one knob crosses the target, or none once those places are known.

        It looks from the scenario as it stands and, while none reaches the target, from each of the `misses` in turn.
        """
        origin = self._grid.number(self._origin)
        chosen = self._take(chain([origin], self._crossings(origin, wins)), _ROUND)
        if chosen or any(self.reaches(win) for win in wins.values()):
            return chosen
        return next(filter(None, (self._take(self._crossings(each, wins), _ROUND) for each in misses)), [])

    def simpler(self, number: int) -> Iterator[int]:
        """The cells that make all of this one's changes but one."""
        places = self._grid.places(number)
        for key, home in enumerate(self._origin):
            if places[key] != home:
                yield self._grid.number([*places[:key], home, *places[key + 1 :]])

    def reaches(self, win: float) -> bool:
        return round(abs(win - self._target), 9) <= NEAR

    def _crossings(self, number: int, wins: Mapping[int, float]) -> Iterator[int]:
        """Along each axis through a cell: the middle of each gap that spans the target or, with none, the ends."""
        places = self._grid.places(number)
        for key, axis in enumerate(self._grid.axes):
            line = [
                self._grid.number([*places[:key], at, *places[key + 1 :]]) for at in range(len(axis.values))
            ]
            known = [(at, wins[cell] >= self._target) for at, cell in enumerate(line) if cell in wins]
            gaps = [
                line[one + 1 : other]
                for (one, side), (other, next_side) in pairwise(known)
                if side != next_side
            ]
            for gap in gaps:
                untried = [cell for cell in gap if cell not in self._tried]
                yield from untried[len(untried) // 2 :][:1]
            if not gaps:
                for end in (line, line[::-1]):
                    yield next((cell for cell in end if cell in wins or cell not in self._tried), number)

    def next_round(self, wins: Mapping[int, float]) -> list[int]:
        """Untried cells, given the chance in each possible cell so far. Given rounds enough, it tries every one.

        A round has the smallest changes still untried, cells halfway between near misses on either side of the
        target, cells that differ in one key from the best so far, and a few from anywhere.
        """
        ranked = self._promising(wins)
        chosen = self._take(self._outward, _SMALLEST)
        chosen += [] if wins else self._take(iter((0, self._grid.size - 1)), 2)
        chosen += self._take(self._between(ranked, wins), _BETWEEN)
        chosen += self._take(self._nearby(ranked or chosen[:1]), _NEARBY)
        for number in self._random.sample(ranked[:_ROUND], min(len(ranked), _RUNNERS_UP)):
            chosen += self._take(self._nearby([number]), 1)
        return chosen + self._take(self._anywhere(), _ROUND - len(chosen))

    def _promising(self, wins: Mapping[int, float]) -> list[int]:
        """Best first, but for those that only repeat another's odds: a plateau must not hold the search."""
        ranked = self.ranked(wins)
        firsts = {round(wins[number], 9): number for number in reversed(ranked)}
        return sorted(ranked, key=lambda number: firsts[round(wins[number], 9)] != number)

    def _take(self, cells: Iterator[int], most: int) -> list[int]:
        taken = []
        for number in islice((number for number in cells if number not in self._tried), most):
            self._tried.add(number)
            taken.append(number)
        return taken

    def _by_size(self) -> Iterator[int]:
        """Every cell, from the smallest change to the largest."""
        outward = [sorted(range(len(each)), key=each.__getitem__) for each in self._steps]

        def entry(ranks: tuple[int, ...]) -> tuple[tuple[float, int], int, tuple[int, ...]]:
            number = self._grid.number([each[rank] for each, rank in zip(outward, ranks, strict=True)])
            return self.size(number), number, ranks

        waiting = [entry((0,) * len(outward))]
        while waiting:
            _, number, ranks = heapq.heappop(waiting)
            yield number
            # Only the last axis that has moved, or a later one, moves on: so each cell is reached one way.
            last = max((key for key, rank in enumerate(ranks) if rank), default=0)
            for key in range(last, len(ranks)):
                if ranks[key] + 1 < len(outward[key]):
                    heapq.heappush(waiting, entry((*ranks[:key], ranks[key] + 1, *ranks[key + 1 :])))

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
