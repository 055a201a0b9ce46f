"""Best play on a graph, worked out on arrays: the party raises its value and the foes lower it.

A win is worth 1, a loss 0 and a draw a half. Endless play is a draw between two sides that both choose. A party
that alone chooses gains nothing by it, so it plays for the win.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from affray.analysis.default_analyst.graph import Graph

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]

WORTH = {"win": 1.0, "lose": 0.0, "draw": 0.5}
ROUNDING = 1e-12
_CLOSE = 1e-14
_MOST_SWEEPS = 100_000
_MOST_TURNS = 500


def spans(firsts: Ints, chosen: Ints) -> tuple[Ints, Ints]:
    """Every index from `firsts[n]` up to `firsts[n + 1]` for each chosen n, and where each n's run starts."""
    sizes = firsts[chosen + 1] - firsts[chosen]
    starts = np.cumsum(sizes) - sizes
    return np.repeat(firsts[chosen] - starts, sizes) + np.arange(sizes.sum()), starts


class Values:
    """`value` and `choice` are by point, and `worth` by option. `error` is 0 unless play can come round."""

    def __init__(self, graph: Graph[Any]) -> None:
        self.first_option, self.first_link, self.targets = (
            np.asarray(places, np.intp) for places in (graph.first_option, graph.first_link, graph.targets)
        )
        self.chances = np.asarray(graph.chances)
        self.sign = 1.0 - 2.0 * np.asarray(graph.foes_choose)
        self.two_sided = bool((self.sign < 0).any())
        self.value, self.worth = np.zeros(len(self.sign)), np.zeros(len(self.first_link) - 1)
        self.choice = np.full(len(self.sign), -1)
        self.error, self.endless = 0.0, False
        for number, (outcome, _) in graph.endings.items():
            self.value[number] = WORTH[outcome]
        self._place = np.full(len(self.sign), -1)
        heights = np.array(_heights(self.first_link[self.first_option].tolist(), graph.targets))
        for points in _grouped(heights):
            self._solve(points[self.first_option[points + 1] > self.first_option[points]])

    def _solve(self, points: Ints) -> None:
        """Points of one height. They link only to one another and to those already solved."""
        if not len(points):
            return
        options, option_starts = spans(self.first_option, points)
        links, link_starts = spans(self.first_link, options)
        owner = np.repeat(np.arange(len(points)), np.diff(option_starts, append=len(options)))
        source = np.repeat(np.arange(len(options)), np.diff(link_starts, append=len(links)))
        self._place[points] = np.arange(len(points))
        targets, chances = self.targets[links], self.chances[links]
        place = self._place[targets]
        self._place[points] = -1
        inner, sign = place >= 0, self.sign[points]
        outside = np.add.reduceat(self.value[targets] * chances, link_starts) * sign[owner]
        loop_from, loop_to = source[inner], place[inner]
        loop_chances = chances[inner] * sign[owner][loop_from]

        def scores(value: Floats) -> Floats:
            """Each option's worth to whoever chooses it."""
            return np.asarray(outside + np.bincount(loop_from, value[loop_to] * loop_chances, len(options)))

        def swept(value: Floats) -> Floats:
            return np.asarray(np.maximum.reduceat(scores(value), option_starts) * sign)

        value = self._fixed_point(swept, len(points)) if inner.any() else swept(np.zeros(len(points)))
        score = scores(value)
        self.value[points], self.worth[options] = value, score * sign[owner]

        # Of the equally good options take one that gets somewhere, since another might only mark time.
        good = score >= np.maximum.reduceat(score, option_starts)[owner] - _CLOSE * 10
        onward = np.logical_or.reduceat(~inner, link_starts)
        index, none = np.arange(len(options)), len(options)
        choice = np.full(len(points), none)
        while (choice == none).any():
            first = np.minimum.reduceat(np.where(good & onward, index, none), option_starts)
            found = (choice == none) & (first < none)
            if not found.any():
                self.endless = True
                first = np.minimum.reduceat(np.where(good, index, none), option_starts)
                found = choice == none
            choice[found] = first[found]
            onward[loop_from[found[loop_to]]] = True
        self.choice[points] = options[choice]

    def _fixed_point(self, swept: Callable[[Floats], Floats], size: int) -> Floats:
        """Close in from both ends. They stay apart only where play can be kept going for ever."""
        low, high = np.zeros(size), np.ones(size)
        for sweep in range(1, _MOST_SWEEPS):
            was_low, was_high, low, high = low, high, swept(low), swept(high)
            if sweep % 4:
                continue
            if (high - low).max() < _CLOSE:
                break
            if max((low - was_low).max(), (was_high - high).max()) < _CLOSE / 100:
                low, high = _past_stalling(swept, low, high) if self.two_sided else (low, low)
                break
        self.error = max(self.error + float((high - low).max()), ROUNDING)
        return (low + high) / 2


def _past_stalling(swept: Callable[[Floats], Floats], low: Floats, high: Floats) -> tuple[Floats, Floats]:
    """Narrow two bounds that stalling keeps apart.

    Whoever is ahead of a draw must bring the play to an end, so their lead is the least that the rules bear out.
    Given a bound on one side's lead, that gives a bound on the other's, and the two close in by turns.
    """
    even = WORTH["draw"]

    def lead(sign: int, against: Floats) -> Floats:
        own = np.zeros(len(against))
        for _ in range(_MOST_SWEEPS):
            was, own = own, np.maximum(0, sign * (swept(even + sign * (own - against)) - even))
            if (own - was).max() < _CLOSE / 100:
                break
        return own

    most_behind, least_behind = np.maximum(0, even - low), np.maximum(0, even - high)
    for _ in range(_MOST_TURNS):
        gap = (high - low).max()
        least_ahead, most_ahead = lead(1, most_behind), lead(1, least_behind)
        most_behind, least_behind = lead(-1, least_ahead), lead(-1, most_ahead)
        low, high = even + least_ahead - most_behind, even + most_ahead - least_behind
        if (high - low).max() < _CLOSE or (high - low).max() == gap < ROUNDING:
            break
    return low, high


def _grouped(heights: Ints) -> Iterator[Ints]:
    order = np.argsort(heights, kind="stable")
    return iter(np.split(order, np.flatnonzero(np.diff(heights[order])) + 1))


def _heights(firsts: Sequence[int], targets: Sequence[int]) -> list[int]:
    """A height for each point: above all that it leads to, but the same as those that lead back to it.

    This is Tarjan's search for strongly connected components, with its own stack.
    """
    size = len(firsts) - 1
    height, seen, lowest, floor = [-1] * size, [0] * size, [0] * size, [0] * size
    seen[0] = lowest[0] = count = 1
    unplaced, path = [0], [(0, iter(targets[firsts[0] : firsts[1]]))]
    while path:
        point, onward = path[-1]
        for target in onward:
            if height[target] >= 0:
                if height[target] >= floor[point]:
                    floor[point] = height[target] + 1
            elif seen[target]:
                lowest[point] = min(lowest[point], seen[target])
            else:
                seen[target] = lowest[target] = count = count + 1
                unplaced.append(target)
                path.append((target, iter(targets[firsts[target] : firsts[target + 1]])))
                break
        else:
            path.pop()
            closes = lowest[point] == seen[point]
            while closes and height[point] < 0:
                height[unplaced.pop()] = floor[point]
            if path:
                parent = path[-1][0]
                lowest[parent] = min(lowest[parent], lowest[point])
                floor[parent] = max(floor[parent], floor[point] + closes)
    return height
