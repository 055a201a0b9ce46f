"""What happens once every choice is made: where the conflict ends, and after how long."""

from collections.abc import Collection

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from affray.analysis.default_analyst.values import Floats, Ints, Values, spans
from affray.analysis.default_analyst.walk import LONGEST

_NEGLIGIBLE = 1e-13
_MOST_SWEEPS = 100_000


class Chain:
    """Only the links of the options that best play takes."""

    def __init__(self, values: Values, between: ArrayLike) -> None:
        self._values, self._size = values, len(values.choice)
        self._live = values.choice >= 0
        self._between = np.asarray(between, dtype=bool)
        self._points = np.flatnonzero(self._live)
        links, self._starts = spans(values.first_link, values.choice[self._points])
        self._targets, self._chances = values.targets[links], values.chances[links]
        self._sources = np.repeat(self._points, np.diff(self._starts, append=len(links)))

    def reaching(self, goals: Collection[int]) -> Floats:
        """Each point's chance to come to one of these."""
        chance = np.zeros(self._size)
        chance[list(goals)] = 1
        there = chance[self._points]
        for _ in range(_MOST_SWEEPS):
            onward = np.maximum(there, np.add.reduceat(chance[self._targets] * self._chances, self._starts))
            gain, chance[self._points] = (onward - chance[self._points]).max(), onward
            if gain < 1e-16:
                break
        return chance

    def steps(self) -> Floats:
        """How many options are taken from each point on, on average. Endless play counts as very long."""
        steps = np.zeros(self._size)
        for _ in range(_MOST_SWEEPS):
            onward = 1 + np.add.reduceat(steps[self._targets] * self._chances, self._starts)
            gain, steps[self._points] = (onward - steps[self._points]).max(), onward
            if gain < 1e-6:
                break
        return np.ceil(steps)

    def flow(self, start: int) -> tuple[Floats, dict[int, float]]:
        """From one point, the chance to end at each, and of each length. What goes on and on has the longest."""
        opening = self._between[self._sources]
        begin, go_on = (
            (self._sources[some], self._targets[some], self._chances[some]) for some in (opening, ~opening)
        )
        mass, ended, lengths = np.zeros(self._size), np.zeros(self._size), {}
        mass[start] = 1
        for length in range(1, LONGEST + 1):
            mass = self._pushed(mass, *begin)
            for _ in range(LONGEST):
                if mass[~self._between].sum() < _NEGLIGIBLE**2:
                    break
                mass = mass * self._between + self._pushed(mass, *go_on)
            over = mass * ~self._live
            ended, mass = ended + over, mass - over
            if over.any():
                lengths[length] = float(over.sum())
            if mass.sum() < _NEGLIGIBLE:
                return ended, lengths
        return ended + mass, lengths | {LONGEST: lengths.get(LONGEST, 0) + float(mass.sum())}

    def _pushed(self, mass: Floats, sources: Ints, targets: Ints, chances: Floats) -> Floats:
        return np.bincount(targets, mass[sources] * chances, self._size).astype(float, copy=False)

    def play(
        self, start: int, runs: int, random: Generator, marks: Collection[int]
    ) -> tuple[Ints, Ints, Ints]:
        """Where each run stops, its length, and how many of the marked points it passes."""
        marked, passed = np.zeros(self._size, dtype=np.intp), np.zeros(runs, dtype=np.intp)
        marked[list(marks)] = 1
        # Each point's links share out one unit of this scale, so one search finds every run's next link.
        scale, rank = np.cumsum(self._chances), np.cumsum(self._live) - 1
        lasts = np.append(self._starts[1:], len(scale)) - 1
        floors = scale[self._starts] - self._chances[self._starts]
        at, length, going = np.full(runs, start), np.zeros(runs, dtype=np.intp), np.arange(runs)
        while len(going):
            here = rank[at[going]]
            length[going] += self._between[at[going]]
            link = np.searchsorted(scale, floors[here] + random.random(len(going)))
            at[going] = now = self._targets[np.clip(link, self._starts[here], lasts[here])]
            passed[going] += marked[now]
            going = going[self._live[now] & ((length[going] < LONGEST) | ~self._between[now])]
        return at, length, passed
