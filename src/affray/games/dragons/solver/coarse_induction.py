"""Backward induction over aggregated states: rough values for a duel in which Technique and Effect can change.

Buffs add up without end, so no table holds every state. This one has every pair of Energies, a few levels of
Effect for each duellist, and a few match-ups of Technique. A Buff moves play to the nearest of those.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from affray.games.dragons.rulings import Rulings
from affray.games.dragons.solver.arrays import Floats, Ints, bounced, roll_chances
from affray.games.dragons.solver.snapshot import Numbers

_TRUST = 0.999
"""No estimate is taken for a certainty."""
_SWEEPS = 5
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
    """Half the log of the odds, with a draw as half a win.

    The axes are the duellist, the match-up, both Energies and both levels. A duellist's own come first.
    """
    size, levels = axes.energy + 1, len(axes.levels)
    values = np.zeros((2, len(axes.matchups), size, size, levels, levels), dtype=np.float32)
    turns = [_Turn(rulings, duellist, axes, place) for place, duellist in enumerate(duellists)]
    for energy in (*range(axes.bounce + 1),) * _SWEEPS + (*range(axes.bounce + 1, size),):
        for place in (1, 0):
            if reach := energy + 1 - place:  # the first wins ties
                best = turns[place].best(values[place], energy, reach)
                values[place, :, energy, :reach] = best
                values[1 - place, :, :reach, energy] = -best.swapaxes(2, 3)
    values *= _TRUST
    return np.asarray(np.arctanh(values, out=values))


class _Turn:
    """One duellist's moves. Arrays run over match-up, exertion, the other's Energy, own level and other's level.

    But for an Assault, what a success costs is taken as independent of what it does.
    """

    def __init__(self, rulings: Rulings, duellist: Duellist, axes: Axes, place: int) -> None:
        throws, self._axes, levels = roll_chances(rulings), axes, np.array(axes.levels)
        leads, hits = np.array(axes.matchups)[:, place], throws.every[throws.success]
        theirs = np.arange(axes.energy + 1)[:, None]
        self._deeds = {deed: numbers for deed, numbers in duellist._asdict().items() if numbers}
        costs = {deed: throws.cost(throws.every[:, 0], each.cost) for deed, each in self._deeds.items()}
        self._costs = np.unique(list(costs.values()))
        self._success, self._shifts, paying = {}, {}, []
        for deed, numbers in self._deeds.items():
            # A Buff is rolled against a Difficulty, which the match-up does not move.
            rows = throws.row(numbers.lead + (0 * leads if deed == "buff" else leads), numbers.need)
            chances, by_cost = throws.chances[rows].astype(np.float32), costs[deed][:, None] == self._costs
            landing, sizes = chances[:, :, throws.success], throws.size(hits, numbers.effect + levels)
            self._success[deed] = landing.sum(axis=2)[:, :, None, None, None]
            paying.append((chances * ~throws.success) @ by_cost)
            if deed == "assault":
                left = np.minimum(bounced(theirs, sizes[:, None]), np.maximum(theirs, axes.bounce))
                self._assault = (
                    landing,
                    costs[deed][throws.success],
                    left * len(levels) + np.arange(len(levels)),
                )
            elif deed == "finisher":
                paying.append(_shares(chances * throws.success) @ by_cost)
                fatal = throws.finishes(sizes[:, None], theirs).astype(np.float32)
                self._fatal = np.tensordot(landing, fatal, 1)[..., None]
            elif deed != "escape":
                shares = _shares(throws.chances[throws.row(0, numbers.need)] * throws.success)
                paying.append(np.broadcast_to(shares @ by_cost, paying[0].shape))
                self._shifts[deed] = self._after_buff(deed, shares[:, throws.success], sizes, leads)
        self._paying = np.stack(paying, axis=1).astype(np.float32)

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
        left = np.minimum(bounced(energy, self._costs), most)
        rows = slice(left.min(), left.max() + 1)
        paying = self._paying @ (left[:, None] == np.r_[rows]).astype(np.float32)
        ahead = values[:, rows, :reach].reshape(matchups, paying.shape[-1], -1)
        paid = paying.reshape(matchups, -1, paying.shape[-1]) @ ahead
        parts = iter(paid.reshape(*paying.shape[:3], reach, levels, levels).swapaxes(0, 1))
        best = np.full((matchups, reach, levels, levels), -1, dtype=np.float32)
        for deed, success in self._success.items():
            worth = next(parts)
            if deed == "assault":
                chances, costs, struck = self._assault
                starts = np.minimum(bounced(energy, costs), most)[:, None, None] * values.shape[2] * levels
                after = values.reshape(matchups, -1, levels).take(starts + struck[:, :reach], axis=1)
                worth += (chances @ after.reshape(matchups, len(costs), -1)).reshape(worth.shape)
            elif deed == "finisher":
                fatal = self._fatal[:, :, :reach]
                worth += fatal + (success - fatal) * next(parts)
            elif deed != "escape":
                worth += success * self._buffed(deed, next(parts))
            np.maximum(best, worth.max(axis=1), out=best)
        return best

    def _buffed(self, deed: str, paid: Floats) -> Floats:
        """The values after a success on Technique or on Effect, whichever is better."""
        technique, effect = self._shifts[deed]
        turned = np.ascontiguousarray(paid.transpose(1, 3, 0, 2, 4))
        shape = exertions, levels, matchups, *_ = turned.shape
        on_technique = technique @ turned.reshape(exertions, levels, matchups, -1)
        if deed == "buff":
            on_effect = effect @ turned.reshape(exertions, levels, -1)
        else:
            on_effect = turned.reshape(exertions, levels, -1, levels) @ effect.swapaxes(2, 3)
        return np.asarray(
            np.maximum(on_technique.reshape(shape), on_effect.reshape(shape)).transpose(2, 0, 3, 1, 4)
        )


def _shares(chances: Floats) -> Floats:
    return np.asarray(chances / np.maximum(chances.sum(axis=-1, keepdims=True), 1e-9))
