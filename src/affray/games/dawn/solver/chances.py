"""The chances of one roll as arrays, from the exact weights and the real rule of who wins."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from affray.dice.pools import SIZES
from affray.games.dawn.rules import weights
from affray.games.dawn.rules.contest import judge
from affray.games.dawn.rules.reading import Reading
from affray.games.dawn.solver.model import VERDICTS, Dice

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
RESULTS = weights.TOTALS * len(SIZES)
"""A result is a total and an effect die, as one index."""


def _result(total: int, effect: int) -> int:
    return total * len(SIZES) + SIZES.index(effect)


@cache
def verdicts(by_effect: bool) -> Ints:
    """The place in VERDICTS for each result of the attacker (row) and the defender (column)."""
    top = weights.TOTALS - 1
    by_margin = np.array(
        [
            [
                [
                    VERDICTS.index(judge(Reading(top + margin, ours), Reading(top, theirs), by_effect))
                    for theirs in SIZES
                ]
                for ours in SIZES
            ]
            for margin in range(-top, top + 1)
        ]
    )
    total, effect = np.divmod(np.arange(RESULTS), len(SIZES))
    table: Ints = by_margin[total[:, None] - total + top, effect[:, None], effect]
    return table


def attack_chances(dice: Dice) -> Floats:
    """By hitches (row) and result (column)."""
    joint, chances = weights.joint(dice), np.zeros((len(dice) + 1, RESULTS))
    for (total, effect, hitches), weight in joint.weights.items():
        chances[hitches, _result(total, effect)] = weight / joint.total
    return chances


def defence_chances(dice: Dice) -> Floats:
    results, chances = weights.results(dice), np.zeros(RESULTS)
    for result, weight in results.weights.items():
        chances[_result(*result)] = weight / results.total
    return chances


class Matchups:
    """Weighs each pool of one conflict once."""

    def __init__(self, by_effect: bool) -> None:
        self._is_verdict = (verdicts(by_effect)[:, None, :] == np.arange(len(VERDICTS))[:, None]).astype(
            float
        )
        self._attacks: dict[Dice, Floats] = {}
        self._defences: dict[Dice, Floats] = {}

    def chances(self, attack: Dice, defence: Dice) -> Floats:
        """By the attacker's hitches (row) and the verdict (column)."""
        attack, defence = tuple(sorted(attack)), tuple(sorted(defence))
        if attack not in self._attacks:
            self._attacks[attack] = attack_chances(attack)
        if defence not in self._defences:
            self._defences[defence] = self._is_verdict @ defence_chances(defence)
        return self._attacks[attack] @ self._defences[defence]
