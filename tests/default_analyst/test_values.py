"""The solver on arrays, held to brute force on tangled graphs."""

import random
from array import array
from itertools import accumulate
from types import SimpleNamespace

import numpy as np
import pytest

from affray.analysis.default_analyst.chain import Chain
from affray.analysis.default_analyst.values import Values

ENDINGS = {"win": 1.0, "lose": 0.0, "draw": 0.5}


def tangle(seed):
    """Each point's options as lists of equally likely targets. The last three points are the endings."""
    draw = random.Random(seed)
    size = draw.randint(1, 6)
    points = [
        [draw.choices(range(size + 3), k=draw.choice((1, 1, 2, 3))) for _ in range(draw.randint(1, 3))]
        for _ in range(size)
    ]
    points = [[[*range(1, size + 3)]], *points[1:]]  # so that the start reaches all
    return points, [seed % 2 and draw.random() < 0.5 for _ in points]


def by_brute_force(points, foes):
    """Every way for each side to play, each followed for 4,096 steps."""
    size = len(points) + 3
    worth = np.array([0.5 if any(foes) else 0.0] * len(points) + list(ENDINGS.values()))
    values = np.zeros([len(options) for options in points] + [size])
    for picks in np.ndindex(values.shape[:-1]):
        step = np.diag([0.0] * len(points) + [1.0] * 3)
        for point, pick in enumerate(picks):
            np.add.at(step[point], points[point][pick], 1 / len(points[point][pick]))
        for _ in range(12):
            step = step @ step
        values[picks] = step @ worth
    return values.min(tuple(np.flatnonzero(foes)), keepdims=True).reshape(-1, size).max(0).tolist()


def test_values_and_the_play_that_gets_them_equal_brute_force():
    endless = 0
    for seed in range(300):
        points, foes = tangle(seed)
        options = [option for point in points for option in point]
        graph = SimpleNamespace(
            first_option=array("q", accumulate([0, *map(len, points), 0, 0, 0])),
            first_link=array("q", accumulate([0, *map(len, options)])),
            targets=array("q", [target for option in options for target in option]),
            chances=array("d", [1 / len(option) for option in options for _ in option]),
            foes_choose=array("b", [*map(int, foes), 0, 0, 0]),
            endings={len(points) + place: (outcome, None) for place, outcome in enumerate(ENDINGS)},
        )
        values, wanted = Values(graph), by_brute_force(points, foes)
        assert values.value.tolist() == pytest.approx(wanted, abs=1e-11), seed
        chain = Chain(values, [True] * len(wanted))
        win, lose, draw = (chain.reaching([ending]) for ending in graph.endings)
        got = 0.5 + (win - lose) / 2 if any(foes) else win + draw / 2
        assert got.tolist() == pytest.approx(wanted, abs=1e-11), seed
        endless += values.endless
    assert endless > 10
