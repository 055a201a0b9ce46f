"""Good play where the best cannot be worked out: every move and result is tried, and what follows is estimated.

A position is worth the duels within it, together with the head count. The two weights were chosen by playing
values of them against one another.
"""

import numpy as np

from affray.games.dragons.solver.arena import (
    ASSAULT,
    DEEDS,
    EFFECT,
    ESCAPE,
    FINISHER,
    TECHNIQUE,
    Arena,
    Fight,
)
from affray.games.dragons.solver.arrays import Floats, Ints
from affray.games.dragons.solver.duels_within import Dragon, DuelsWithin
from affray.games.dragons.solver.footing import Footing
from affray.games.dragons.solver.sampler import Chosen, Simple
from affray.games.dragons.tactics import Play

_POOLING = 0.5
"""The duels' worth is divided by their number to this power."""
_NUMBERS = 1.0
"""The weight of the log of the odds in heads."""

_AT_ONCE = 3_000
"""Runs, times the dragons in each: few enough for the arrays to stay in the cache."""


class Lookahead(Simple):
    def __init__(self, footing: Footing) -> None:
        super().__init__(arena := Arena(footing.lineup))
        self._duels = DuelsWithin(arena, footing)
        widest = arena.hostile.sum(axis=1).max()
        self._enemies = np.argsort(~arena.hostile, axis=1, kind="stable")[:, :widest].T.copy()

    def choose(self, fight: Fight, actor: Ints, random: np.random.Generator) -> Chosen:
        parts, stride = [], _AT_ONCE // self.arena.count
        for start in range(0, len(fight), stride):
            runs = np.arange(start, min(start + stride, len(fight)))
            expected, after = self._prospects(fight.only(runs), actor[runs])
            moves, run = expected.reshape(-1, len(runs)), runs - start
            deed, target, exertion = np.unravel_index(moves.argmax(axis=0), expected.shape[:3])
            luck = np.empty((len(self.arena.throws.every), len(runs)), dtype=np.float32)
            for each, (tried, targets, worth) in after.items():
                taken = (deed[tried] == each) & (target[tried] == targets)
                luck[:, tried[taken]] = worth[:, taken]
            parts.append((deed, target, exertion, luck - expected[deed, target, exertion, run]))
        return Chosen(*(np.concatenate(arrays, axis=-1) for arrays in zip(*parts, strict=True)))

    def ranked(self, footing: Footing) -> list[tuple[Play, float]]:
        """Each move of whoever acts, with their side's estimated chance, in which a draw counts half."""
        actor = np.array([self.arena.names.index(footing.actor)])
        expected = self._prospects(self.arena.fight(footing), actor)[0][..., 0]
        found = [(self.arena.play(*move), float(expected[*move])) for move in np.argwhere(expected >= 0)]
        return sorted(found, key=lambda each: -each[1])

    def _prospects(self, fight: Fight, actor: Ints) -> tuple[Floats, dict[int, tuple[Ints, Ints, Floats]]]:
        """The chance for each deed, target, exertion and run, or -1; and for each deed, those after each result."""
        arena, allowed = self.arena, self.arena.allowed(fight, actor)
        now = _Position(arena, self._duels, self._enemies, fight, actor)
        expected, after = np.full(allowed.shape, -1, dtype=np.float32), {}
        for deed in range(len(DEEDS)):
            target, run = np.nonzero(allowed[deed, :, 0])
            if len(run):
                aim = arena.aim(deed, actor[run], target)
                row, effect = arena.terms(fight, run, aim, actor[run], target)
                worth = now.after(deed, run, aim, target, effect)
                # Summed result by result, so that a run's figure does not depend on which others are beside it.
                chances = arena.throws.chances.take(row, axis=0)
                expected[deed, target, :, run] = np.einsum(
                    "mxr,mr->mx", chances, worth.T.astype(float, order="C")
                )
                after[deed] = run, target, worth
        expected[~allowed] = -1
        return expected, after


class _Position:
    """Some runs as they stand, from the side of whoever acts in each."""

    def __init__(self, arena: Arena, duels: DuelsWithin, enemies: Ints, fight: Fight, actor: Ints) -> None:
        self._arena, self._duels, self._enemies, self._fight, self._actor = (
            arena,
            duels,
            enemies,
            fight,
            actor,
        )
        energy = np.maximum(fight.energy, 0)
        # Energies beyond the table are scaled down to fit it.
        seen = energy * duels.most // np.maximum(energy.max(axis=0), duels.most)
        self._excess, self._standing = energy - seen, fight.energy >= 0
        self._numbers = np.stack([seen, *(fight.gains if arena.lineup.buffing else (0 * seen, 0 * seen))])
        self._theirs = arena.rivals(fight, actor)
        self._ours = self._standing & ~self._theirs
        ours = Dragon(arena.places[:, None], *self._numbers[:, :, None])
        self._pairs = duels.worth(ours, Dragon(arena.places, *self._numbers)) * (
            self._ours[:, None] & self._theirs
        )
        self._touching = self._pairs.sum(axis=0) + self._pairs.sum(axis=1)
        self._total = self._pairs.sum(axis=(0, 1))

    def after(self, deed: int, run: Ints, aim: Ints, target: Ints, effect: Ints) -> Floats:
        """For each result and each of these moves, the estimated chance of the actor's side."""
        arena, actor, energy = self._arena, self._actor[run], self._fight.energy
        result = arena.throws.every
        size, paid, drained, felled = arena.effects(
            deed, aim, result, effect, energy[actor, run], energy[target, run]
        )
        hostile, apart = arena.hostile[actor, target], actor != target
        doer, aimed = (
            self._dragon(actor, run, paid),
            self._dragon(target, run, drained if deed == ASSAULT else None),
        )
        if deed == TECHNIQUE:
            doer = doer._replace(technique=doer.technique + size * ~apart)
            aimed = aimed._replace(technique=aimed.technique + np.where(hostile, -size, size))
        elif deed == EFFECT:
            doer = doer._replace(effect=doer.effect + size * ~apart)
            aimed = aimed._replace(effect=aimed.effect + np.where(hostile, -size, size))
        stays = ~arena.throws.success[result] if deed == ESCAPE else np.True_
        spared = ~felled if deed == FINISHER else np.True_
        worth = (
            self._duels.worth(doer, aimed) * (hostile & stays & spared) if hostile.any() else np.float32(0)
        )
        if len(self._enemies) > 1 or not hostile.all():
            rest = self._total[run] - self._touching[actor, run] - self._touching[target, run] * apart
            rest += self._pairs[actor, target, run]
            others = self._against(aimed, run, actor) * (np.where(hostile, -1, 1).astype(np.float32) * apart)
            worth = worth + rest + self._against(doer, run, target) * stays + others * spared
        ours = self._ours.sum(axis=0, dtype=np.float32)[run] - ~stays
        theirs = self._theirs.sum(axis=0, dtype=np.float32)[run] - ~spared
        friends, foes = np.maximum(ours, 1), np.maximum(theirs, 1)
        chance = (1 + np.tanh(worth / (friends * foes) ** _POOLING + _NUMBERS * np.log(friends / foes))) / 2
        return np.asarray(np.where(theirs == 0, 1, np.where(ours == 0, 0.5, chance)))

    def _dragon(self, who: Ints, run: Ints, energy: Ints | None = None) -> Dragon:
        dragon = Dragon(who, *self._numbers[:, who, run])
        if energy is None:
            return dragon
        return dragon._replace(
            energy=np.minimum(np.maximum(energy - self._excess[who, run], 0), self._duels.most)
        )

    def _against(self, dragon: Dragon, run: Ints, but: Ints) -> Floats:
        """A dragon's worth against each of their enemies `but` one, where the actor's side has a part."""
        enemies = self._enemies[:, dragon.place][:, None]
        counted = np.where(
            self._ours[dragon.place, run], self._theirs[enemies, run], self._ours[enemies, run]
        )
        worth = self._duels.worth(dragon, self._dragon(enemies, run))
        return np.asarray((worth * (counted & (enemies != but))).sum(axis=0))
