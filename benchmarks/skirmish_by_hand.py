"""The skirmish example solved by hand, in plain Python that knows its rules and nothing of Affray."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple


class Fighter(NamedTuple):
    party: bool
    hp: int
    armour: int
    bonus: int
    damage: int


def chance_to_win(fighters: Sequence[Fighter]) -> float:
    """The fighters are in the order of their turns."""
    places = range(len(fighters))

    @cache
    def values(hp: tuple[int, ...]) -> list[float]:
        """The party's chance with each fighter to move. Only misses lead from one of these to another."""
        sides = {fighter.party for fighter, left in zip(fighters, hp, strict=True) if left}
        if len(sides) == 1:
            return [float(sides.pop())] * len(hp)
        options = [attacks(hp, place) if hp[place] else [(0.0, 1.0)] for place in places]
        value, change = [0.5] * len(hp), 1.0
        while change > 1e-14:
            change = 0.0
            for place in reversed(places):
                after = value[(place + 1) % len(hp)]
                best = max if fighters[place].party else min
                new = best([landed + missed * after for landed, missed in options[place]])
                change, value[place] = max(change, abs(new - value[place])), new
        return value

    def attacks(hp: tuple[int, ...], place: int) -> list[tuple[float, float]]:
        """For each attack, what its hits are worth and its chance to miss."""
        fighter, following, found = fighters[place], (place + 1) % len(hp), []
        for target, enemy in enumerate(fighters):
            if enemy.party == fighter.party or not hp[target]:
                continue
            for penalty, extra in ((0, 0), (4, 3)):
                hit = min(19, max(1, 21 - enemy.armour + fighter.bonus - penalty)) / 20
                landed = sum(
                    values((*hp[:target], max(0, hp[target] - face - extra), *hp[target + 1 :]))[following]
                    for face in range(1, fighter.damage + 1)
                )
                found.append((hit * landed / fighter.damage, 1 - hit))
        return found

    return values(tuple(fighter.hp for fighter in fighters))[0]
