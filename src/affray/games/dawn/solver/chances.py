"""The chances of one roll as arrays, from the exact weights and the real rule of who wins."""

from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from math import comb, prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from affray.dice.pools import SIZES
from affray.errors import TooLarge
from affray.games.dawn import odds
from affray.games.dawn.rules.contest import Contest, Side, Verdict
from affray.games.dawn.rules.ladder import LARGEST
from affray.games.dawn.rules.reading import BY_THE_BOOK, Result
from affray.games.dawn.rulings import Rulings
from affray.kit.solving import OutOfReach

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]

Pool = int
"""The number of dice of each size and the effect die's steps, seven bits each. So pools add, even in arrays.

That is over 32 bits, which is all that NumPy's default integer has in a browser. So an array of pools is `np.int64`.
"""

MOST_IN_TOTAL = 4
"""The verdicts are tabulated for every pair of totals, so the solver goes no further."""
MOST_THROWS = 3_000_000
"""How many sets of faces one conflict may ask a house rule's own `keep` about."""
_LONG_TOTAL = f"The solver takes totals of up to {MOST_IN_TOTAL} dice."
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


class Untabulated(OutOfReach):
    """A house rule goes beyond the solver's tables, so the conflict is the default analyst's."""


class PoolChances:
    """How any pool can fall under some rulings. `results` has each total with each effect die."""

    def __init__(self, rulings: Rulings) -> None:
        self._rulings, self.asks_keep = rulings, not odds.follows_counting(rulings)
        in_total = MOST_IN_TOTAL if self.asks_keep else rulings.counting.in_total
        if in_total > MOST_IN_TOTAL:
            raise Untabulated(_LONG_TOTAL)
        self.results = [Result(total, effect) for total in range(in_total * LARGEST + 1) for effect in SIZES]
        self.of = lru_cache(maxsize=4096)(self._of)
        self.mean_ones = lru_cache(maxsize=4096)(self._mean_ones)

    def _of(self, pool: Pool) -> Floats:
        """By the number of hitches (row) and the place in `results` (column)."""
        dice = dice_in(pool)
        joint = odds.joint(Side(label="", dice=dice, effect_steps=pool // EFFECT_STEP), self._rulings)
        total, effect, ones = np.array(list(joint.weights)).T
        if total.max() > self.results[-1].total:
            raise Untabulated(_LONG_TOTAL)
        chances = np.zeros((len(dice) + 1, len(self.results)))
        chances[ones, total * len(SIZES) + (effect - SIZES[0]) // 2] = [
            w / joint.total for w in joint.weights.values()
        ]
        return chances

    def _mean_ones(self, pool: Pool) -> float:
        if self.asks_keep:
            return float(self.of(pool).sum(axis=1) @ np.arange(len(dice_in(pool)) + 1))
        return sum(map(self._rulings.counting.hitch_chance, dice_in(pool)))

    def weigh_ahead(self, pools: Collection[Pool]) -> None:
        """Ask `keep` about all of a conflict's pools, while it can still be left to the default analyst."""
        throws = (prod(comb(size + count_of(pool, size) - 1, size - 1) for size in SIZES) for pool in pools)
        with suppress(TooLarge):
            if sum(throws) <= MOST_THROWS:
                for pool in pools:
                    self.of(pool)
                return
        raise Untabulated("These pools can fall in too many ways to ask the house rule about each.")


def pool_chances(rulings: Rulings) -> PoolChances:
    """No other ruling changes how the book reads a pool, so all such tables share one."""
    by_the_book = odds.follows_counting(rulings) and rulings.counting == BY_THE_BOOK
    return _pool_chances(Rulings() if by_the_book else rulings)


_pool_chances = lru_cache(maxsize=16)(PoolChances)


@lru_cache(maxsize=64)
def judged(rulings: Rulings, contest: Contest) -> tuple[Flags, Ints]:
    """Whether the attacker wins, and the loser's steps, by the attacker's result (row) and the defender's."""
    results = pool_chances(rulings).results
    verdicts = [rulings.judge(attack, defence, contest) for attack in results for defence in results]
    won, steps = (np.array(part).reshape(len(results), -1) for part in zip(*verdicts, strict=True))
    return won, steps


class Matchups:
    """One kind of roll as a player sees it, who attacks or else `defends`."""

    def __init__(self, rulings: Rulings, contest: Contest, steps: range, *, defends: bool) -> None:
        won, taken = judged(rulings, contest)
        if defends:
            won, taken = ~won.T, taken.T
        self.verdict: Ints = won * len(steps) + taken - steps.start
        """The place in `verdicts_of(steps)`, by the player's result (row) and the GM's (column)."""
        self._verdicts, self._pools = 2 * len(steps), pool_chances(rulings)
        self._against: dict[tuple[tuple[Pool, ...], int], Floats] = {}

    @cached_property
    def _is_verdict(self) -> Floats:
        is_verdict: Flags = self.verdict[:, None, :] == np.arange(self._verdicts)[:, None]
        return is_verdict.astype(float)

    def chances(self, ours: Sequence[Pool], theirs: tuple[Pool, ...], hitches: int, ones: int) -> Floats:
        """By our pool, our hitches, their pool, the verdict and their 1s, of which `ones` or more count as one."""
        results = len(self.verdict)
        if (theirs, ones) not in self._against:
            counted = np.zeros((len(theirs), results, ones + 1))
            for place, pool in enumerate(theirs):
                each = self._pools.of(pool).T
                counted[place, :, : min(ones, each.shape[1])] = each[:, :ones]
                counted[place, :, ones] = each[:, ones:].sum(axis=1)
            met = self._is_verdict.reshape(-1, results) @ counted
            self._against[theirs, ones] = (
                met.reshape(len(theirs), results, -1, ones + 1).swapaxes(0, 1).copy()
            )
        against, rolled = self._against[theirs, ones], np.zeros((len(ours), hitches + 1, results))
        for place, pool in enumerate(ours):
            each = self._pools.of(pool)
            rolled[place, : len(each)] = each
        met = rolled.reshape(-1, results) @ against.reshape(results, -1)
        return met.reshape(len(ours), hitches + 1, *against.shape[1:])


def verdicts_of(steps: range) -> list[Verdict]:
    return [Verdict(won, taken) for won in (False, True) for taken in steps]
