"""Good play where the best cannot be worked out: every move and result is tried, and what follows is estimated."""

from typing import NamedTuple

import numpy as np

from affray.games.dragons.solver.arena import DEEDS, Arena, Fight
from affray.games.dragons.solver.arrays import Floats, Ints
from affray.games.dragons.solver.duels_within import DuelsWithin
from affray.games.dragons.solver.footing import Footing
from affray.games.dragons.solver.outlook import Outlook
from affray.games.dragons.solver.sampler import Chosen, Simple
from affray.games.dragons.tactics import Play

_AT_ONCE = 3_000
"""Runs, times the dragons in each: few enough for the arrays to stay in the cache."""
_SLIGHT = 1e-6


class _Prospects(NamedTuple):
    """The first two are by deed, target, exertion and run. `after` has each deed's runs, targets and results."""

    chance: Floats
    merit: Floats
    after: dict[int, tuple[Ints, Ints, Floats]]


def log_odds(chance: Floats | float) -> Floats:
    chance = np.minimum(np.maximum(chance, _SLIGHT), 1 - _SLIGHT)
    return np.asarray(np.log(chance / (1 - chance)))


class Lookahead(Simple):
    costly = True

    def __init__(self, footing: Footing) -> None:
        super().__init__(arena := Arena(footing.lineup))
        self._duels = DuelsWithin(arena, footing)

    def choose(self, fight: Fight, actor: Ints, random: np.random.Generator) -> Chosen:
        parts, stride = [], _AT_ONCE // self.arena.count
        for start in range(0, len(fight), stride):
            runs = np.arange(start, min(start + stride, len(fight)))
            chance, merit, after = self._prospects(fight.only(runs), actor[runs])
            deed, target, exertion = np.unravel_index(
                merit.reshape(-1, len(runs)).argmax(axis=0), merit.shape[:3]
            )
            luck = np.empty((len(self.arena.throws.every), len(runs)), dtype=np.float32)
            for each, (tried, targets, worth) in after.items():
                taken = (deed[tried] == each) & (target[tried] == targets)
                luck[:, tried[taken]] = worth[:, taken]
            parts.append((deed, target, exertion, luck - chance[deed, target, exertion, runs - start]))
        return Chosen(*(np.concatenate(arrays, axis=-1) for arrays in zip(*parts, strict=True)))

    def ranked(self, footing: Footing) -> list[tuple[Play, float]]:
        """Each move of whoever acts, with the estimated log of their side's odds, best first."""
        actor = np.array([self.arena.names.index(footing.actor)])
        merit = self._prospects(self.arena.fight(footing), actor).merit[..., 0]
        found = [(self.arena.play(*move), float(merit[*move])) for move in np.argwhere(np.isfinite(merit))]
        return sorted(found, key=lambda each: -each[1])

    def _prospects(self, fight: Fight, actor: Ints) -> _Prospects:
        arena, allowed = self.arena, self.arena.allowed(fight, actor)
        outlook, chance, after = Outlook(arena, self._duels, fight, actor), np.zeros(allowed.shape), {}
        for deed in range(len(DEEDS)):
            target, run = np.nonzero(allowed[deed, :, 0])
            if len(run):
                aim = arena.aim(deed, actor[run], target)
                row, effect = arena.terms(fight, run, aim, actor[run], target)
                worth = outlook.after(deed, run, aim, target, effect)
                chances = arena.throws.chances.take(row, axis=0)
                chance[deed, target, :, run] = np.einsum(
                    "mxr,mr->mx", chances, worth.T.astype(float, order="C")
                )
                after[deed] = run, target, worth
        merit = np.where(allowed, log_odds(chance), -np.inf)
        if arena.count > 2:
            # The estimate is too kind to the outnumbered: every move can seem to lose ground, and a mild one
            # least. Putting the loss off saves nothing, so each move is let off what the best loses for a die.
            dice = np.array(arena.throws.exertions)[:, None]
            drift = ((merit - log_odds(outlook.now())) / dice).max(axis=(0, 1, 2))
            merit -= np.minimum(drift, 0) * dice * outlook.outnumbered
        return _Prospects(chance, merit, after)
