"""The dice, the bounce and the Finisher, in the form that arrays take them."""

from collections.abc import Callable
from functools import lru_cache
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from affray import limits
from affray.games.dragons.rules.exertion import Result, Terms, bare_results
from affray.games.dragons.rulings import Rulings
from affray.games.dragons.tactics import LIKELY, TYPICAL, reach

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.signedinteger[Any]]
Flags = NDArray[np.bool_]

_MOST_TABULATED = 1 << 20


def bounced(energies: Ints | int, losses: Ints) -> Ints:
    return np.asarray(np.minimum(np.abs(energies - losses), limits.ENERGY))


class Finishes:
    """`Rulings.finishes` for arrays of sizes and Energies. A house rule is asked once for each pair, into a table."""

    def __init__(self, rulings: Rulings) -> None:
        self._rule: Callable[[Any, Any], Any] = rulings.finishes
        self._takes_arrays = type(rulings).finishes is Rulings.finishes
        self._table: Flags = np.zeros((0, 0), dtype=bool)

    def __call__(self, sizes: Ints, energies: Ints) -> Flags:
        if self._takes_arrays:
            return np.asarray(self._rule(sizes, energies))
        table, energies = self._table, np.maximum(energies, 0)
        needed = [int(each.max(initial=0)) for each in (sizes, energies)]
        if needed[0] >= table.shape[0] or needed[1] >= table.shape[1]:
            rows, columns = map(max, table.shape, (1 << each.bit_length() for each in needed))
            ask = np.vectorize(self._rule, otypes=[bool])
            if rows * columns > _MOST_TABULATED:
                return np.asarray(ask(sizes, energies))
            table = self._table = ask(*np.ogrid[:rows, :columns])
        return np.asarray(table[sizes, energies])


class RollChances:
    """Every result that the rules can give before modifiers, and its chance for each `row` and exertion.

    Exertions are listed hardest first. `drawn[row, exertion]` has a result for each equally likely throw.
    """

    def __init__(self, rulings: Rulings) -> None:
        self.exertions = tuple(range(rulings.max_exertion, 0, -1))
        self.finishes = Finishes(rulings)
        self._hopeless = rulings.max_exertion + 1
        rows = list(product(range(self._hopeless + 1), (-1, 0, 1)))
        kinds: dict[Result, int] = {}
        places, repeats = [], []
        for (need, lead), dice in product(rows, self.exertions):
            bare = bare_results(Terms(dice=dice, technique=lead, vs=0, need=need), rulings)
            for result, count in bare.weights.items():
                places.append(
                    kinds.setdefault(result if result.success else result._replace(effect=0), len(kinds))
                )
                repeats.append(count * 6 ** (rulings.max_exertion - dice))
        drawn = np.repeat(np.array(places, dtype=np.int16), repeats).reshape(-1, 6**rulings.max_exertion)
        counts = np.array([np.bincount(each, minlength=len(kinds)) for each in drawn])
        self.drawn: Ints = drawn.reshape(len(rows), len(self.exertions), -1)
        self.chances: Floats = counts.reshape(*self.drawn.shape[:2], -1) / drawn.shape[1]
        success, self._size, self._cost = np.array(list(kinds), dtype=np.int32).T.copy()
        self.success: Flags = success > 0
        self._charged: Flags = self.success | rulings.cost_on_failure
        self.every: Ints = np.arange(len(kinds))[:, None]
        self.largest: Ints = np.where((self.chances > 0) & self.success, self._size, -1).max(axis=2)
        hardest = [Terms(dice=rulings.max_exertion, technique=lead, vs=0, need=need) for need, lead in rows]
        self.likely: Ints = np.array([reach(terms, rulings, LIKELY) for terms in hardest])
        self.typical: Ints = np.array([reach(terms, rulings, TYPICAL) for terms in hardest])

    def row(self, lead: Ints | int, need: Ints | int) -> Ints:
        return np.asarray(3 * np.minimum(need, self._hopeless) + np.sign(lead) + 1)

    def size(self, result: Ints, modifier: Ints | int) -> Ints:
        return np.asarray(np.maximum(self._size.take(result) + modifier, 0) * self.success.take(result))

    def cost(self, result: Ints, modifier: Ints | int) -> Ints:
        return np.asarray(np.maximum(self._cost.take(result) + modifier, 0) * self._charged.take(result))


roll_chances = lru_cache(maxsize=8)(RollChances)
