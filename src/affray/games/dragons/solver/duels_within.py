"""A conflict seen as the duels within it: what each pair of enemies is worth, read from one table of estimates."""

from itertools import product
from typing import NamedTuple

import numpy as np

from affray.games.dragons.solver.arena import ASSAULT, FINISHER, Arena
from affray.games.dragons.solver.arrays import Floats, Ints
from affray.games.dragons.solver.coarse_induction import Axes, Duellist, estimate, nearest
from affray.games.dragons.solver.snapshot import Lineup, Snapshot

MOST_ENERGY = 72
# In usual successes at full exertion.
_LEVELS = (-1.6, -1, -0.5, 0, 0.5, 1.1, 2, 3.6)
_MARGINS = (0.8, 2.2)
_WIDEST = 400
"""Gains in Technique and Effect count up to this much."""


class Dragon(NamedTuple):
    """Who, and their numbers. The arrays need only broadcast together."""

    place: Ints
    energy: Ints
    technique: Ints
    effect: Ints


class DuelsWithin:
    """A duel gets a table of its own, with its Buffs and Escapes. A melee's is for two ordinary attackers."""

    def __init__(self, arena: Arena, snapshot: Snapshot) -> None:
        throws, lineup, count = arena.throws, arena.lineup, arena.count
        even, sizes = throws.chances[throws.row(0, 1), 0] * throws.success, throws.size(throws.every[:, 0], 0)
        usual = float(even @ sizes / max(even.sum(), 1e-9))
        bounce = min(int(max(sizes.max(), throws.cost(throws.every, 0).max())), MOST_ENERGY)
        self.most = min(max(bounce, *snapshot.energy.values()), MOST_ENERGY)
        leads, effects = (
            each.reshape(-1, count, count)[[ASSAULT, FINISHER]] for each in (arena.lead, arena.effect)
        )
        gaps = np.arange(-_WIDEST, _WIDEST + 1)
        levels, extra = {round(usual * level) for level in _LEVELS}, np.zeros((count, count), dtype=np.intp)
        if count == 2:
            duellists = _duellist(lineup, *arena.names), _duellist(lineup, *arena.names[::-1])
            points = _turning_points((-leads[0, 0, 1], leads[0, 1, 0]), usual) if lineup.buffing else [0]
            matchups = tuple((point, -point) for point in points)
            matchup = np.tile(nearest(np.array(points), gaps * np.array([[1], [-1]]))[:, None], (1, 2, 1))
        else:
            duellists, matchups = (Duellist(), Duellist()), tuple(product((-1, 0, 1), (-1, 0, 1)))
            ours, theirs = (
                np.sign(leads[0, :, :, None] + gaps) + 1,
                np.sign(leads[0].T[:, :, None] - gaps) + 1,
            )
            matchup = np.where(
                (arena.places < arena.places.T)[:, :, None], 3 * ours + theirs, 3 * theirs + ours
            )
            extra = effects.mean(axis=0).round().astype(np.intp)
        if not lineup.buffing and len(present := set(extra[arena.hostile].tolist())) <= len(levels):
            levels = present
        values = estimate(lineup.rulings, duellists, Axes(matchups, tuple(sorted(levels)), self.most, bounce))
        self._worth = values.ravel()
        by_duellist, by_matchup, *self._strides = (stride // values.itemsize for stride in values.strides)
        second = (arena.places > arena.places.T)[:, :, None]
        self._start: Ints = second * by_duellist + matchup * by_matchup
        self._level = nearest(np.array(sorted(levels)), extra[:, :, None] + gaps)
        widest = arena.hostile.sum(axis=1).max()
        self.enemies: Ints = np.argsort(~arena.hostile, axis=1, kind="stable")[:, :widest].T.copy()
        assaults = arena.aim(ASSAULT, arena.places, arena.places.T)
        chances = throws.chances[throws.row(arena.lead[assaults], arena.need[assaults]), 0]
        drains = throws.size(throws.every[:, 0], arena.effect[assaults][:, :, None])
        # What one Energy of each can drain from each other, in usual successes.
        self.force: Floats = (chances * np.minimum(drains, 2.5 * usual)).sum(axis=2) / max(usual, 1) ** 2

    def worth(self, ours: Dragon, theirs: Dragon) -> Floats:
        """Half the log of our odds against them."""
        gap = _within(ours.technique - theirs.technique)
        own_energy, their_energy, own_level, their_level = self._strides
        cells = self._start[ours.place, theirs.place, gap] + theirs.energy * their_energy
        cells = cells + self._level[theirs.place, ours.place, _within(theirs.effect)] * their_level
        own = (
            ours.energy * own_energy + self._level[ours.place, theirs.place, _within(ours.effect)] * own_level
        )
        return np.asarray(self._worth.take(cells + own))


def _within(gain: Ints) -> Ints:
    return np.asarray(np.minimum(np.maximum(gain, -_WIDEST), _WIDEST) + _WIDEST)


def _duellist(lineup: Lineup, who: str, other: str) -> Duellist:
    numbers = lineup.numbers
    rest = ("escape", who, other), ("effect", who, who), ("effect", who, other)
    return Duellist(numbers["assault", who, other], numbers["finisher", who, other], *map(numbers.get, rest))


def _turning_points(even: tuple[int, int], usual: float) -> list[int]:
    """Gaps in Technique worth telling apart: around those at which an attack is even, and some on either side."""
    points = {int(gap) + near for gap in even for near in (-1, 0, 1)}
    further = (
        int(gap) + way * round(usual * margin) for margin in _MARGINS for gap in even for way in (-1, 1)
    )
    for gap in (0, *further):
        if min(abs(gap - point) for point in points) > usual / 2:
            points.add(gap)
    return sorted(points)
