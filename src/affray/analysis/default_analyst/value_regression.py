"""A rough value for a game that offers none, fitted to the numbers in its states over some trial conflicts."""

import random
from collections.abc import Hashable, Iterator
from functools import lru_cache
from itertools import starmap
from math import tanh
from typing import Generic

import numpy as np

from affray.analysis.default_analyst.values import WORTH
from affray.analysis.default_analyst.walk import Point, Walk, answers
from affray.dice.sources import Dice
from affray.kit.essence import frozen
from affray.kit.prompts import Answer, Choice, Roll
from affray.kit.state import S

_STEPS = 15_000
_LONGEST = 300
_MOST_FEATURES = 400
_WHIM = 0.3
_TRACE = 0.7
_RIDGE = 3.0
_SMALL = 6
_REMEMBERED = 20_000


class ValueRegression(Generic[S]):
    """A weighted sum of a state's numbers, by least-squares temporal differences. It only ever ranks moves."""

    def __init__(self, walk: Walk[S], start: S) -> None:
        self._walk, self._dice, self._random = walk, Dice(0), random.Random(0)
        trials, until = [], walk.steps + _STEPS
        while walk.steps < until:
            trials.append(self._trial(start))
        rows = [row for states, _ in trials for row in states]
        counts: dict[Hashable, int] = {}
        for row in rows:
            for key in row:
                counts[key] = counts.get(key, 0) + 1
        keys = [key for key in counts if any(row.get(key, 0) != rows[0].get(key, 0) for row in rows)]
        keys = sorted(keys, key=lambda key: -counts[key])[:_MOST_FEATURES]
        table = np.array([[row.get(key, 0) for key in keys] + [1] for row in rows], dtype=float)
        centre, scale = np.append(table.mean(0)[:-1], 0), np.append(table.std(0)[:-1], 1)
        table = (table - centre) / scale
        traces, gaps, rewards, at = table.copy(), table.copy(), np.zeros(len(rows)), 0
        for states, worth in trials:
            for place in range(at + 1, at + len(states)):
                traces[place] += _TRACE * traces[place - 1]
                gaps[place - 1] -= table[place]
            at += len(states)
            rewards[at - 1] = worth
        system = traces.T @ gaps + _RIDGE * np.diag([1.0] * len(keys) + [0.0])
        weights = np.linalg.lstsq(system, traces.T @ rewards)[0] / scale
        self._weights = dict(zip(keys, weights.tolist(), strict=False))
        self._base = float(weights[-1] - weights @ centre)
        self._share = lru_cache(maxsize=_REMEMBERED)(self._share_of)

    def __call__(self, state: S) -> float:
        parts = self._parts(state)
        # An exchange changes few of a state's parts, such as one sheet, so each part's share is remembered.
        guess = self._base + self._weights.get(((), len), 0) * len(parts)
        guess += sum(starmap(self._share, enumerate(parts)))
        # Squeezed but never cut off, so that a hopeless or a safe position still has a better move.
        return 0.5 + 0.5 * tanh(2 * guess - 1)

    def _share_of(self, place: int, part: Hashable) -> float:
        return sum(self._weights.get(key, 0) * amount for key, amount in _leaves(frozen(part), (place,)))

    def _parts(self, state: S) -> tuple[Hashable, ...]:
        key = self._walk.game.essence(state)
        return key if isinstance(key, tuple) else (key,)

    def _features(self, state: S) -> Iterator[tuple[Hashable, float]]:
        return _leaves(frozen(self._parts(state)), ())

    def _trial(self, start: S) -> tuple[list[dict[Hashable, float]], float]:
        """The simple policy with a whim now and then, so that other moves' results are seen too."""
        walk, game = self._walk, self._walk.game
        rows: list[dict[Hashable, float]] = []
        point: Point[S] = start, None, None
        while len(rows) < _LONGEST:
            state, exchange, prompt = point
            whim = self._random.random() < _WHIM
            if exchange and isinstance(prompt, Roll):
                point = walk.throw(point, self._dice)
            elif exchange and isinstance(prompt, Choice):
                picks = self._random.choice(answers(prompt)) if whim else prompt.default
                point = walk.reach(exchange.advance(state, Answer(picks=picks)))
            elif not game.outcome(state) and (moves := game.candidates(state)):
                rows.append(dict(self._features(state)))
                point = walk.make(
                    state, self._random.choice(moves) if whim else game.ordinary_move(state) or moves[0]
                )
            else:
                break
        return rows, WORTH[game.outcome(point[0]) or "draw"]


def _leaves(value: object, path: tuple[int, ...]) -> Iterator[tuple[Hashable, float]]:
    """A number counts as itself and, since the last few points are worth more than others, as each small one."""
    if isinstance(value, tuple):
        yield (path, len), len(value)
        for place, part in enumerate(value):
            yield from _leaves(part, (*path, place))
    elif isinstance(value, (int, float)):
        yield (path, float), value
        yield (path, min(value, _SMALL)), 1
    else:
        yield (path, value), 1
