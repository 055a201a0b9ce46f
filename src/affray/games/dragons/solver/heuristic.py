"""A heuristic evaluation: what a position is worth, in a form that is quick to bring up to date after one action.

A duel is read from the table. A melee adds three things: the mean of the duels within it, the odds in heads,
and each side's stamina, which is the Energy that it could drain by spending all its own on Assaults. The weights
were fitted to small melees that had been solved, and then tried against one another. Buffs make stamina a poor guide.
`scripts/fit_dragons_heuristic.py` makes such a fit. It gives other weights than these, which play no better.
"""

from typing import NamedTuple

import numpy as np

from affray.games.dragons.solver.arena import ASSAULT, EFFECT, ESCAPE, FINISHER, TECHNIQUE, Arena, Fight
from affray.games.dragons.solver.arrays import Flags, Floats, Ints
from affray.games.dragons.solver.duels_within import Dragon, DuelsWithin


class Weights(NamedTuple):
    duels: float
    heads: float
    stamina: float


WITHOUT_BUFFS, WITH_BUFFS = Weights(0.5, 1.2, 0.45), Weights(0.8, 1.5, 0)
_RIDDANCE = 0.05
"""The least share of the remaining risk that goes with a defeated enemy."""


class Heuristic:
    """Some runs as they stand, from the side of whoever acts in each. All its enemies count as one side."""

    def __init__(self, arena: Arena, duels: DuelsWithin, fight: Fight, actor: Ints, weights: Weights) -> None:
        self._arena, self._duels, self._energy, self._actor = arena, duels, fight.energy, actor
        # Energy beyond the table counts as its most. Scaling everyone down would put the rest in a Finisher's reach.
        seen = np.clip(fight.energy, 0, duels.most)
        self._numbers = np.stack([seen, *(fight.gains if arena.lineup.buffing else (0 * seen, 0 * seen))])
        theirs = arena.rivals(fight, actor)
        ours = (fight.energy >= 0) & ~theirs
        self._sign: Floats = ours.astype(np.float32) - theirs
        self._heads: Floats = np.stack([ours, theirs]).sum(axis=1, dtype=np.float32)
        self.outnumbered: Flags = self._heads[0] < self._heads[1]
        each, other = (
            Dragon(arena.places[:, None], *self._numbers[:, :, None]),
            Dragon(arena.places, *self._numbers),
        )
        self._pairs = duels.worth(each, other) * (ours[:, None] & theirs)
        self._touching = self._pairs.sum(axis=0) + self._pairs.sum(axis=1)
        self._total = self._pairs.sum(axis=(0, 1))
        self._weights = weights
        forces = duels.force @ np.stack([theirs, ours]) / self._heads[::-1, None]
        self._force = (forces[0] * ours - forces[1] * theirs).astype(np.float32)
        self._stamina = (self._force * seen).sum(axis=0, dtype=np.float32)

    def now(self) -> Floats:
        return self._chance(self._total, self._stamina, *self._heads)

    def after(self, deed: int, run: Ints, aim: Ints, target: Ints, effect: Ints) -> Floats:
        """For each result and each of these moves, the chance of the actor's side, in which a draw counts half."""
        arena, actor, result = self._arena, self._actor[run], self._arena.throws.every
        own, theirs = self._energy[actor, run], self._energy[target, run]
        size, paid, drained, felled = arena.effects(deed, aim, result, effect, own, theirs)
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
        both = self._duels.worth(doer, aimed) * hostile
        if arena.count == 2:
            chance = self._in_a_duel(both + self._against(doer, run, target) if deed >= TECHNIQUE else both)
            ended = felled if deed != ESCAPE else arena.throws.success[result]
            return np.asarray(np.where(ended, 0.5 if deed == ESCAPE else 1, chance))

        # The duels of the actor alone, of the target alone, and of neither.
        doers = self._against(doer, run, target)
        targets = self._against(aimed, run, actor) * (self._sign[target, run] * apart)
        rest = self._total[run] - self._touching[actor, run] - self._touching[target, run] * apart
        rest += self._pairs[actor, target, run]
        stamina = self._stamina[run] + self._gained(doer, run) + self._gained(aimed, run)
        friends, foes = self._heads[:, run]
        chance = self._chance(doers + targets + both + rest, stamina, friends, foes)
        if deed == FINISHER:
            fewer = self._chance(doers + rest, stamina - self._held(aimed, run), friends, foes - 1)
            # Losing an easy duel from the mean must not make an enemy seem worth sparing.
            fewer = np.maximum(fewer, chance + _RIDDANCE * (1 - chance))
            return np.asarray(np.where(felled, np.where(foes == 1, 1, fewer), chance))
        if deed == ESCAPE:
            fewer = self._chance(targets + rest, stamina - self._held(doer, run), friends - 1, foes)
            return np.asarray(
                np.where(arena.throws.success[result], np.where(friends == 1, 0.5, fewer), chance)
            )
        return chance

    def _in_a_duel(self, worth: Floats) -> Floats:
        return np.asarray(0.5 + np.tanh(worth) / 2)

    def _chance(self, duels: Floats, stamina: Floats, friends: Floats, foes: Floats) -> Floats:
        friends, foes = np.maximum(friends, 1), np.maximum(foes, 1)
        melee = friends + foes > 2
        duels = duels * np.where(melee, self._weights.duels / (friends * foes), 1)
        stamina = stamina * (melee / np.sqrt(friends + foes) * self._weights.stamina)
        return self._in_a_duel(duels + stamina + self._weights.heads * np.log(friends / foes))

    def _dragon(self, who: Ints, run: Ints, energy: Ints | None = None) -> Dragon:
        dragon = Dragon(who, *self._numbers[:, who, run])
        return dragon if energy is None else dragon._replace(energy=np.minimum(energy, self._duels.most))

    def _against(self, dragon: Dragon, run: Ints, but: Ints) -> Floats:
        """A dragon's worth against each of their enemies `but` one."""
        enemies = self._duels.enemies[:, dragon.place][:, None]
        counted = (self._sign[enemies, run] * self._sign[dragon.place, run] < 0) & (enemies != but)
        return np.asarray((self._duels.worth(dragon, self._dragon(enemies, run)) * counted).sum(axis=0))

    def _held(self, dragon: Dragon, run: Ints) -> Floats:
        """Their part of the stamina."""
        return np.asarray(self._force[dragon.place, run] * dragon.energy.astype(np.float32))

    def _gained(self, dragon: Dragon, run: Ints) -> Floats:
        return self._held(dragon._replace(energy=dragon.energy - self._numbers[0, dragon.place, run]), run)
