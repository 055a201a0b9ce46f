"""The chances of one roll as arrays, from the exact weights and the real rule of who wins."""

from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from affray.dice.pools import SIZES
from affray.games.dawn import weights
from affray.games.dawn.rules.contest import Contest, Verdict
from affray.games.dawn.rules.ladder import LARGEST
from affray.games.dawn.rules.reading import Result
from affray.games.dawn.rulings import Rulings

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]

Pool = int
"""The number of dice of each size and the effect die's steps, seven bits each. So pools add, even in arrays."""

RESULTS = [Result(total, effect) for total in range(weights.TOTALS) for effect in SIZES]
BITS = 7
ONE_DIE = np.zeros(LARGEST + 1, dtype=np.int64)
ONE_DIE[list(SIZES)] = [1 << BITS * place for place in range(len(SIZES))]
EFFECT_STEP = 1 << BITS * len(SIZES)


def pool_of(dice: Iterable[int], effect_steps: int = 0) -> Pool:
    return int(ONE_DIE[list(dice)].sum()) + effect_steps * EFFECT_STEP


def count_of(pool: Any, size: int) -> Any:
    """The dice of one size in a pool, or in each of an array of pools."""
    return pool // int(ONE_DIE[size]) & (1 << BITS) - 1


@lru_cache(maxsize=4096)
def dice_in(pool: Pool) -> tuple[int, ...]:
    """Largest first."""
    return tuple(size for size in reversed(SIZES) for _ in range(count_of(pool, size)))


@lru_cache(maxsize=4096)
def result_chances(pool: Pool) -> Floats:
    """By the number of 1s (row) and the place in RESULTS (column)."""
    dice = dice_in(pool)
    joint, chances = weights.joint(dice, pool // EFFECT_STEP), np.zeros((len(dice) + 1, len(RESULTS)))
    total, effect, ones = np.array(list(joint.weights)).T
    chances[ones, total * len(SIZES) + (effect - SIZES[0]) // 2] = [
        w / joint.total for w in joint.weights.values()
    ]
    return chances


@lru_cache(maxsize=64)
def judged(rulings: Rulings, contest: Contest) -> tuple[Flags, Ints]:
    """Whether the attacker wins, and the loser's steps, by the attacker's result (row) and the defender's."""
    verdicts = [rulings.judge(attack, defence, contest) for attack in RESULTS for defence in RESULTS]
    won, steps = (np.array(part).reshape(len(RESULTS), -1) for part in zip(*verdicts, strict=True))
    return won, steps


class Matchups:
    """One kind of roll as a player sees it, who attacks or else `defends`."""

    def __init__(self, rulings: Rulings, contest: Contest, steps: range, *, defends: bool) -> None:
        won, taken = judged(rulings, contest)
        if defends:
            won, taken = ~won.T, taken.T
        self.verdict: Ints = won * len(steps) + taken - steps.start
        """The place in `verdicts_of(steps)`, by the player's result (row) and the GM's (column)."""
        self._verdicts = 2 * len(steps)
        self._against: dict[tuple[tuple[Pool, ...], int], Floats] = {}

    @cached_property
    def _is_verdict(self) -> Floats:
        is_verdict: Flags = self.verdict[:, None, :] == np.arange(self._verdicts)[:, None]
        return is_verdict.astype(float)

    def chances(self, ours: Sequence[Pool], theirs: tuple[Pool, ...], hitches: int, ones: int) -> Floats:
        """By our pool, our hitches, their pool, the verdict and their 1s, of which `ones` or more count as one."""
        if (theirs, ones) not in self._against:
            counted = np.zeros((len(theirs), len(RESULTS), ones + 1))
            for place, pool in enumerate(theirs):
                each = result_chances(pool).T
                counted[place, :, : min(ones, each.shape[1])] = each[:, :ones]
                counted[place, :, ones] = each[:, ones:].sum(axis=1)
            met = self._is_verdict.reshape(-1, len(RESULTS)) @ counted
            self._against[theirs, ones] = (
                met.reshape(len(theirs), len(RESULTS), -1, ones + 1).swapaxes(0, 1).copy()
            )
        against, rolled = self._against[theirs, ones], np.zeros((len(ours), hitches + 1, len(RESULTS)))
        for place, pool in enumerate(ours):
            each = result_chances(pool)
            rolled[place, : len(each)] = each
        met = rolled.reshape(-1, len(RESULTS)) @ against.reshape(len(RESULTS), -1)
        return met.reshape(len(ours), hitches + 1, *against.shape[1:])


def verdicts_of(steps: range) -> list[Verdict]:
    return [Verdict(won, taken) for won in (False, True) for taken in steps]
