"""One fighter's states, a complication and some CP, and the chances of going from each to each in a roll."""

import numpy as np

from affray.games.dawn.rules.complications import worsened
from affray.games.dawn.rules.hitches import hitch_cp, hitch_steps
from affray.games.dawn.rules.ladder import LARGEST
from affray.games.dawn.solver.chances import Floats, Ints, Matchups
from affray.games.dawn.solver.model import VERDICTS, Fighter, Obstacle, Purchase, Terms


def roll_effects(terms: Terms, most_dice: int) -> tuple[Ints, Ints]:
    """The complication after a roll, by the one before, the hitches and the verdict; and the CP that hitches pay."""
    after = np.zeros((LARGEST + 1, most_dice + 1, len(VERDICTS)), dtype=np.intp)
    for die in range(0, LARGEST + 1, 2):
        after[die] = [
            [terms.complicated(die, each, hitches) for each in VERDICTS] for hitches in range(most_dice + 1)
        ]
    return after, np.array([hitch_cp(hitches, terms.rulings) for hitches in range(most_dice + 1)])


def most_dice(fighter: Fighter) -> int:
    """With the opponent's complication."""
    return max(len(purchase.dice) for purchase in fighter.purchases) + 1


class Track:
    """States are numbered by complication and then by CP. The last is being out.

    CP beyond what `rolls` more rolls could spend count as that much, and so one who has no SFX has none.
    """

    def __init__(self, terms: Terms, fighter: Fighter, complication: int, cp: int, rolls: int) -> None:
        self.fighter, self._terms = fighter, terms
        self._useful = rolls * max(purchase.cost for purchase in fighter.purchases)
        several = range(1, most_dice(fighter) + 1)
        cp_per_step = max(-(-hitch_cp(n, terms.rulings) // hitch_steps(n, terms.rulings)) for n in several)
        self.complications: list[int] = []
        self._first, self._top = np.zeros((2, LARGEST + 1), dtype=np.intp)
        self.size = 0
        while complication < LARGEST:
            self.complications.append(complication)
            self._first[complication], self._top[complication] = self.size, min(cp, self._useful)
            self.size += min(cp, self._useful) + 1
            complication, cp = worsened(complication, 1), cp + cp_per_step
        self._first[LARGEST] = self.size
        self.size += 1

    def holds(self, complication: int, cp: int) -> bool:
        listed = complication in self.complications
        return complication == LARGEST or (listed and min(cp, self._useful) <= self._top[complication])

    def state(self, complication: Ints | int, cp: Ints | int) -> Ints:
        state: Ints = self._first[complication] + np.minimum(cp, self._top[complication])
        return state

    def complication_in_each(self) -> Ints:
        dice = [*self.complications, LARGEST]
        return np.repeat(dice, self._top[dice] + 1)

    def transitions(
        self,
        purchase: Purchase,
        obstacle: Obstacle,
        kinds: Ints,
        matchups: Matchups,
        effects: tuple[Ints, Ints],
    ) -> Floats:
        """A matrix for each of the `kinds` into which the verdicts fall. A row is empty if it cannot pay."""
        matrices = np.zeros((kinds.max() + 1, self.size, self.size))
        dice = (*purchase.dice, obstacle.complication) if obstacle.complication else purchase.dice
        for complication in self.complications:
            chances = matchups.chances(dice, self._terms.against(obstacle.dice, complication))
            worse, earned = effects[0][complication, : len(chances)], effects[1][: len(chances), None]
            cp = np.arange(purchase.cost, self._top[complication] + 1)[:, None, None]
            after = self.state(worse, cp - purchase.cost + earned)
            np.add.at(matrices, (kinds, self.state(complication, cp), after), chances)
        return matrices
