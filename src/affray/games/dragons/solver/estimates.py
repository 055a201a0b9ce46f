"""Rough values for a duel in which Technique and Effect can change, to look ahead to.

Buffs add up without end, so no table holds every state. This one has every pair of Energies, a few levels of
Effect for each duellist, and a few match-ups of Technique. A Buff moves play to the nearest of those.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from affray.games.dragons.rulings import Rulings
from affray.games.dragons.solver.arrays import Floats, Ints, bounced, throws_of
from affray.games.dragons.solver.footing import Numbers

_SWEEPS = 6
"""Over the Energies that can bounce."""


class Duellist(NamedTuple):
    """The numbers of each deed, or None for one that they do not try."""

    assault: Numbers = Numbers()
    finisher: Numbers = Numbers()
    escape: Numbers | None = None
    buff: Numbers | None = None
    debuff: Numbers | None = None


class Axes(NamedTuple):
    """Each match-up gives what is added to the first duellist's lead and to the second's."""

    matchups: tuple[tuple[int, int], ...]
    levels: tuple[int, ...]
    energy: int
    bounce: int


def nearest(points: Ints, values: Ints) -> Ints:
    return np.asarray(np.abs(values[..., None] - points).argmin(axis=-1))


@lru_cache(maxsize=2)
def estimate(rulings: Rulings, duellists: tuple[Duellist, Duellist], axes: Axes) -> Floats:
    """The chance to win less the chance to lose, by duellist, match-up, both Energies and both levels.

    A duellist's own Energy and level come first. One more Energy for the other stands for their defeat.
    """
    size, levels = axes.energy + 1, len(axes.levels)
    values = np.zeros((2, len(axes.matchups), size, size + 1, levels, levels), dtype=np.float32)
    values[:, :, :, size] = 1
    turns = [_Turn(rulings, duellist, axes, place) for place, duellist in enumerate(duellists)]
    for energy in (*range(axes.bounce + 1),) * _SWEEPS + (*range(axes.bounce + 1, size),):
        for place in (1, 0):
            if reach := energy + 1 - place:  # the first wins ties
                best = turns[place].best(values[place], energy, reach)
                values[place, :, energy, :reach] = best
                values[1 - place, :, :reach, energy] = -best.swapaxes(2, 3)
    return values


class _Turn:
    """One duellist's moves. Arrays run over match-up, exertion, the other's Energy, own level and other's level."""

    def __init__(self, rulings: Rulings, duellist: Duellist, axes: Axes, place: int) -> None:
        throws, self._axes, levels = throws_of(rulings), axes, np.array(axes.levels)
        leads, hits = np.array(axes.matchups)[:, place], throws.every[throws.success]
        self._deeds = {deed: numbers for deed, numbers in duellist._asdict().items() if numbers}
        costs = {deed: throws.cost(throws.every[:, 0], each.cost) for deed, each in self._deeds.items()}
        self._costs = np.unique(list(costs.values()))
        self._hits, self._aimed, self._shifts, paying = {}, {}, {}, []
        for deed, numbers in self._deeds.items():
            # A Buff is rolled against a Difficulty, which the match-up does not move.
            rows = throws.row(numbers.lead + (0 * leads if deed == "buff" else leads), numbers.need)
            chances, by_cost = throws.chances[rows].astype(np.float32), costs[deed][:, None] == self._costs
            paying.append((chances * ~throws.success) @ by_cost)
            self._hits[deed] = chances[:, :, throws.success].copy(), costs[deed][throws.success]
            sizes = throws.size(hits, numbers.effect + levels)
            if deed in ("assault", "finisher"):
                self._aimed[deed] = self._after_attack(deed, sizes[:, None])
            elif deed != "escape":
                # What a success costs and what it gives are taken as independent, and as at even Techniques.
                shares = throws.chances[throws.row(0, numbers.need)] * throws.success
                shares /= np.maximum(shares.sum(axis=1, keepdims=True), 1e-9)
                paying.append(np.broadcast_to(shares @ by_cost, paying[0].shape))
                self._shifts[deed] = self._after_buff(deed, shares[:, throws.success], sizes, leads)
        self._paying = np.concatenate(paying, axis=1).astype(np.float32)

    def _after_attack(self, deed: str, sizes: Ints) -> Ints:
        """For each success, Energy of the other and own level: where in a row of the table it leads."""
        axes = self._axes
        theirs = np.arange(axes.energy + 1)[:, None]
        if deed == "assault":
            after = np.minimum(bounced(theirs, sizes), np.maximum(theirs, axes.bounce))
        else:
            after = np.where(sizes >= theirs, axes.energy + 1, theirs)
        return np.asarray(after * len(axes.levels) + np.arange(len(axes.levels)))

    def _after_buff(self, deed: str, shares: Floats, sizes: Ints, leads: Ints) -> tuple[Floats, Floats]:
        """By exertion and own level: the chances of moving between match-ups, and between levels."""
        levels = np.array(self._axes.levels)

        def moving(points: Ints, to: Ints) -> Floats:
            chances: Floats = np.tensordot(shares, np.identity(len(points))[nearest(points, to)], 1)
            return chances.astype(np.float32)

        effect = levels + sizes if deed == "buff" else levels - sizes[:, :, None]
        return moving(leads, leads + sizes[:, :, None]), moving(levels, effect)

    def best(self, values: Floats, energy: int, reach: int) -> Floats:
        """The values when this duellist acts on so much Energy, against each Energy below `reach`."""
        matchups, levels, most = len(values), values.shape[-1], max(energy, self._axes.bounce)
        paid = values[:, np.minimum(bounced(energy, self._costs), most), :reach]
        idle = self._paying @ paid.reshape(matchups, len(self._costs), -1)
        exertions = self._hits["assault"][0].shape[1]
        parts = iter(idle.reshape(matchups, -1, exertions, reach, levels, levels).swapaxes(0, 1))
        best = np.full((matchups, reach, levels, levels), -1, dtype=np.float32)
        for deed in self._deeds:
            worth, (chances, costs) = next(parts), self._hits[deed]
            if deed in self._aimed:
                rows = np.minimum(bounced(energy, costs), most) * values.shape[2] * levels
                cells = rows[:, None, None] + self._aimed[deed][:, :reach]
                struck = values.reshape(matchups, -1, levels).take(cells, axis=1)
                worth += (chances @ struck.reshape(matchups, len(costs), -1)).reshape(worth.shape)
            elif deed in self._shifts:
                success = chances.sum(axis=2)[:, :, None, None, None]
                worth += success * np.maximum(*self._buffed(deed, next(parts)))
            np.maximum(best, worth.max(axis=1), out=best)
        return best

    def _buffed(self, deed: str, paid: Floats) -> tuple[Floats, Floats]:
        """The values after a success on Technique, and after one on Effect."""
        technique, effect = self._shifts[deed]
        turned = np.ascontiguousarray(paid.transpose(1, 3, 0, 2, 4))
        shape = exertions, levels, matchups, *_ = turned.shape
        on_technique = technique @ turned.reshape(exertions, levels, matchups, -1)
        if deed == "buff":
            on_effect = effect @ turned.reshape(exertions, levels, -1)
        else:
            on_effect = turned.reshape(exertions, levels, -1, levels) @ effect.swapaxes(2, 3)
        back = (2, 0, 3, 1, 4)
        return on_technique.reshape(shape).transpose(back), on_effect.reshape(shape).transpose(back)
