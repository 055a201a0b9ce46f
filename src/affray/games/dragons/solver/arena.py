"""A conflict on arrays, for many runs at once: who acts, what they may do, and what a result does."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from affray import limits
from affray.games.dragons.solver.arrays import Flags, Ints, bounced, roll_chances
from affray.games.dragons.solver.snapshot import Lineup, Snapshot
from affray.games.dragons.tactics import ATTACKS, MOST_CAST, STATS, Play, held

DEEDS = (*ATTACKS, "escape", *STATS)
ASSAULT, FINISHER, ESCAPE, TECHNIQUE, EFFECT = range(len(DEEDS))

_PLACE_BITS = limits.CHARACTERS.bit_length()
_LAST_PLACE = (1 << _PLACE_BITS) - 1


@dataclass(frozen=True)
class Fight:
    """A row for each dragon and a column for each run. One who is out has the complement of their Energy.

    `gains` has such a table for Technique and one for Effect, and `held` counts the Buffs to Technique in one
    and the Debuffs in another. Both are empty if nobody is buffing.
    """

    energy: Ints
    gains: Ints
    held: Ints

    def __len__(self) -> int:
        return int(self.energy.shape[1])

    def only(self, runs: Ints) -> "Fight":
        return Fight(*(each.take(runs, axis=-1) for each in (self.energy, self.gains, self.held)))


class Effects(NamedTuple):
    """A result's size, the Energies of the actor and the target after it, and whether the target is defeated."""

    size: Ints
    paid: Ints
    drained: Ints
    felled: Flags


class Arena:
    """Dragons are numbered in the order that breaks ties. An `aim` numbers a deed, its actor and its target."""

    def __init__(self, lineup: Lineup) -> None:
        self.lineup, self.throws = lineup, roll_chances(lineup.rulings)
        self.names, self.sides = list(lineup.sides), list(dict.fromkeys(lineup.sides.values()))
        self.count = len(self.names)
        self.side: Ints = np.array([self.sides.index(side) for side in lineup.sides.values()], dtype=np.int8)
        self.hostile: Flags = self.side[:, None] != self.side
        self.party: Flags = np.array([side == lineup.party_side for side in lineup.sides.values()])
        self.places: Ints = np.arange(self.count, dtype=np.int32)[:, None]
        self.possible: Flags = np.zeros((len(DEEDS), self.count, self.count), dtype=bool)
        numbers, place = (
            np.zeros((4, *self.possible.shape), dtype=np.int32),
            {who: i for i, who in enumerate(self.names)},
        )
        for (deed, who, target), each in lineup.numbers.items():
            aim = DEEDS.index(deed), place[who], place[target]
            self.possible[aim], numbers[:, *aim] = True, each
        self.lead, self.effect, self.cost, self.need = numbers.reshape(4, -1)
        self._row = self.throws.row(self.lead, self.need)

    def aim(self, deed: Ints | int, actor: Ints | int, target: Ints | int) -> Ints:
        return np.asarray((deed * self.count + actor) * self.count + target)

    def play(self, deed: int, target: int, exertion: int) -> Play:
        return Play(DEEDS[deed], self.names[target], self.throws.exertions[exertion])

    def fight(self, snapshot: Snapshot, runs: int = 1) -> Fight:
        rows = [[snapshot.energy.get(who, -1) for who in self.names]]
        if self.lineup.buffing:
            rows += [[snapshot.gains[stat].get(who, 0) for who in self.names] for stat in STATS]
            rows += [[held(snapshot.conflict, who, sign) for who in self.names] for sign in (1, -1)]
        tables = np.array(rows, dtype=np.int32)[:, :, None].repeat(runs, axis=2)
        return Fight(tables[0], tables[1:3], tables[3:])

    def _foremost(self, scores: Ints) -> Ints:
        """In each run, the first of those with the highest score."""
        return np.asarray(~((scores << _PLACE_BITS) + (_LAST_PLACE - self.places)).max(axis=0) & _LAST_PLACE)

    def initiative(self, fight: Fight) -> Ints:
        if self.count == 2:
            return np.asarray(fight.energy[1] > fight.energy[0], dtype=np.int32)
        return self._foremost(fight.energy)

    def rivals(self, fight: Fight, actor: Ints) -> Flags:
        return np.asarray((self.side[:, None] != self.side.take(actor)) & (fight.energy >= 0))

    def pursuer(self, fight: Fight, actor: Ints) -> Ints:
        return self._foremost(np.where(self.rivals(fight, actor), fight.energy, -1))

    def weakest(self, fight: Fight, actor: Ints) -> Ints:
        return self._foremost(np.where(self.rivals(fight, actor), limits.ENERGY - fight.energy, -1))

    def terms(self, fight: Fight, run: Ints, aim: Ints, actor: Ints, target: Ints) -> tuple[Ints, Ints]:
        """The row of the throws, and the sum of the modifiers to size."""
        if not self.lineup.buffing:
            return self._row.take(aim), self.effect.take(aim)
        lead = self._lead(fight, run, aim, actor, target)
        return self.throws.row(lead, self.need[aim]), self.effect[aim] + fight.gains[1, actor, run]

    def _lead(self, fight: Fight, run: Ints, aim: Ints, actor: Ints, target: Ints) -> Ints:
        gained = fight.gains[0]
        return np.asarray(
            self.lead[aim] + gained[actor, run] - gained[target, run] * self.hostile[actor, target]
        )

    def simple_attack(self, fight: Fight, actor: Ints) -> tuple[Ints, Ints]:
        """The deed and the target."""
        run, target = np.arange(len(fight)), self.weakest(fight, actor)
        row, effect = self.terms(fight, run, self.aim(FINISHER, actor, target), actor, target)
        reach = self.throws.likely.take(row)
        theirs = fight.energy.take(target * len(run) + run)
        finishing = (reach >= 0) & self.throws.finishes(np.maximum(reach + effect, 0), theirs)
        return finishing.astype(np.int32), target

    def ordinary(self, fight: Fight, actor: Ints) -> tuple[Ints, Ints]:
        """The rule of thumb's deed and target, as in `tactics.ordinary`."""
        deed, target = self.simple_attack(fight, actor)
        if not self.lineup.buffing:
            return deed, target
        run = np.flatnonzero(self.possible[TECHNIQUE, actor, actor] & (deed == ASSAULT))
        who, enemy = actor[run], target[run]
        lead = self._lead(fight, run, self.aim(ASSAULT, who, enemy), who, enemy)
        wanted = (lead <= 0) & (fight.held[0, who, run] + fight.held[1, enemy, run] < MOST_CAST)
        if not wanted.any():
            return deed, target
        easiest = np.full(len(run), -2)
        for aimed in (enemy, who):
            aim = self.aim(TECHNIQUE, who, aimed)
            row, effect = self.terms(fight, run, aim, who, aimed)
            advantage, typical = np.sign(self._lead(fight, run, aim, who, aimed)), self.throws.typical[row]
            useful = wanted & (typical >= 0) & (np.sign(lead + typical + effect) > np.sign(lead))
            taken = useful & (advantage > easiest)
            deed[run[taken]], target[run[taken]], easiest[taken] = TECHNIQUE, aimed[taken], advantage[taken]
        return deed, target

    def allowed(self, fight: Fight, actor: Ints, *, any_attack: bool = False) -> Flags:
        """For each deed, target, exertion and run, whether the tactics allow it."""
        run, standing = np.arange(len(fight)), fight.energy >= 0
        aims = self.possible.transpose(0, 2, 1).take(actor, axis=2) & standing
        if self.possible[ESCAPE].any():
            aims[ESCAPE] &= self.places == self.pursuer(fight, actor)
        allowed = aims[:, :, None].repeat(len(self.throws.exertions), axis=2)
        if not any_attack and "targets" not in self.lineup.tactics:
            allowed[: len(ATTACKS)] &= standing.sum(axis=0) == 2
            allowed[*self.simple_attack(fight, actor), 0, run] = True
        return np.asarray(allowed)

    def useful(self, deed: int, row: Ints, effect: Ints, theirs: Ints) -> Flags:
        """For each of some moves and each exertion, whether any throw would do something to a target on `theirs`."""
        largest = self.throws.largest.take(row, axis=0)
        size = np.maximum(largest + effect[:, None], 0)
        enough = self.throws.finishes(size, theirs[:, None]) if deed == FINISHER else size >= (deed != ESCAPE)
        return np.asarray((largest >= 0) & enough)

    def effects(
        self, deed: Ints | int, aim: Ints, result: Ints, effect: Ints, own: Ints, theirs: Ints
    ) -> Effects:
        """Steps 7 and 8, from the Energies of the actor and the target."""
        size, cost = self.throws.size(result, effect), self.throws.cost(result, self.cost.take(aim))
        felled = (deed == FINISHER) & self.throws.success.take(result) & self.throws.finishes(size, theirs)
        return Effects(size, bounced(own, cost), bounced(theirs, size * (deed == ASSAULT)), felled)
