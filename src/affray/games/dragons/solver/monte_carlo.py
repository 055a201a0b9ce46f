"""Monte Carlo on arrays, under any way of choosing. A `Fight` is [dragon, run], and a run leaves it when it ends."""

from typing import NamedTuple

import numpy as np

from affray import limits
from affray.games.dragons.rules.conflict import outcome_of
from affray.games.dragons.rules.initiative import energies
from affray.games.dragons.solver.arena import DEEDS, ESCAPE, TECHNIQUE, Arena, Fight
from affray.games.dragons.solver.arrays import Flags, Floats, Ints
from affray.games.dragons.solver.snapshot import Snapshot
from affray.games.dragons.state import DragonsTable
from affray.games.dragons.tactics import Play
from affray.kit.solving import Runs

ENERGY_LOST, DEFEATED = "Party Energy lost", "Party members defeated"
_MOST_ACTIONS = 100_000


def longest(table: DragonsTable, *, costly: bool) -> int:
    """The actions after which a run counts as endless. Where each is `costly` to choose, patience is shorter."""
    energy = energies(table, next(iter(table.conflicts.values()))).values()
    return 60 + 15 * len(energy) + sum(energy) if costly else min(1_000 + 4 * sum(energy), _MOST_ACTIONS)


class Chosen(NamedTuple):
    """For each run. `luck[result, run]` is what the actor's side then stands to get, less what it expected."""

    deed: Ints
    target: Ints
    exertion: Ints
    luck: Floats | None = None


class Simple:
    """The simple policy, which other ways of choosing override."""

    costly = False

    def __init__(self, arena: Arena) -> None:
        self.arena = arena

    def choose(self, fight: Fight, actor: Ints, random: np.random.Generator) -> Chosen:
        return Chosen(*self.arena.ordinary(fight, actor), np.zeros_like(actor))

    def endless(self, fight: Fight) -> Flags | None:
        """The runs that are known never to end, if there can be any."""
        return None


class AtRandom(Simple):
    def choose(self, fight: Fight, actor: Ints, random: np.random.Generator) -> Chosen:
        aims = self.arena.allowed(fight, actor, any_attack=True)[:, :, 0].reshape(-1, len(fight))
        counted = aims.cumsum(axis=0, dtype=np.int16)
        deed, target = np.divmod((counted <= random.integers(counted[-1])).sum(axis=0), self.arena.count)
        return Chosen(deed, target, random.integers(len(self.arena.throws.exertions), size=len(fight)))


class Sides(Simple):
    """One way of choosing for the party's side, and another for everyone else."""

    def __init__(self, party: Simple, foes: Simple) -> None:
        super().__init__(party.arena)
        self._players, self.costly = (party, foes), party.costly or foes.costly

    def choose(self, fight: Fight, actor: Ints, random: np.random.Generator) -> Chosen:
        moves, luck = np.zeros((3, len(fight)), dtype=np.intp), None
        for player, ours in zip(self._players, (True, False), strict=True):
            if len(runs := np.flatnonzero(self.arena.party[actor] == ours)):
                chosen = player.choose(fight.only(runs), actor[runs], random)
                moves[:, runs] = chosen[:3]
                if chosen.luck is not None:
                    luck = np.zeros((len(chosen.luck), len(fight))) if luck is None else luck
                    luck[:, runs] = chosen.luck
        return Chosen(moves[0], moves[1], moves[2], luck)


class Sampler:
    """After the `opening`, if there is one, the `player` chooses. Wins and luck are `side`'s, or the party's."""

    def __init__(
        self, snapshot: Snapshot, player: Simple, opening: Play | None = None, side: str = ""
    ) -> None:
        self._snapshot, self._player, self._opening = snapshot, player, opening
        self._arena = arena = player.arena
        self._side = side or arena.lineup.party_side
        ours = np.array([each == self._side for each in arena.lineup.sides.values()])
        # With two sides, the other's luck is ours in reverse. With more, it says little about ours.
        self._luck_of = np.where(ours, 1, -1 if len(arena.sides) == 2 else 0)

    def __call__(self, runs: int, random: np.random.Generator, actions: int = _MOST_ACTIONS) -> Runs:
        arena, snapshot = self._arena, self._snapshot
        fight, going = arena.fight(snapshot, runs), np.arange(runs)
        record, most = (
            _Record(arena, snapshot, runs),
            min(actions, longest(snapshot.table, costly=self._player.costly)),
        )
        for step in range(most):
            actor = arena.initiative(fight) if step else np.full(runs, arena.names.index(snapshot.actor))
            chosen = (
                self._opened(runs)
                if self._opening and not step
                else self._player.choose(fight, actor, random)
            )
            over = self._act(fight, actor, chosen, random, record, going)
            if (endless := self._player.endless(fight)) is not None:
                over |= endless
            if step + 1 == most:
                over[:] = True
            if over.any():
                ended, rest = np.flatnonzero(over), np.flatnonzero(~over)
                record.end(going.take(ended), fight.energy.take(ended, axis=1), step + 1)
                fight, going = fight.only(rest), going.take(rest)
            if not len(going):
                break
        return record.runs(self._side)

    def _opened(self, runs: int) -> Chosen:
        assert self._opening
        (deed, target, dice), arena = self._opening, self._arena
        places = DEEDS.index(deed), arena.names.index(target), arena.throws.exertions.index(dice)
        return Chosen(*(np.full(runs, place) for place in places))

    def _act(
        self,
        fight: Fight,
        actor: Ints,
        chosen: Chosen,
        random: np.random.Generator,
        record: "_Record",
        going: Ints,
    ) -> Flags:
        """One action in every run. Gives the runs that it ends."""
        arena, (deed, target, exertion, luck), runs = self._arena, chosen, len(fight)
        run, aim, drawn = np.arange(runs), arena.aim(deed, actor, target), arena.throws.drawn
        row, effect = arena.terms(fight, run, aim, actor, target)
        thrown = random.integers(drawn.shape[2], size=runs, dtype=np.int32)
        result = drawn.take((row * drawn.shape[1] + exertion) * drawn.shape[2] + thrown).astype(np.intp)
        energy, acting, struck = fight.energy.reshape(-1), actor * runs + run, target * runs + run
        size, paid, drained, felled = arena.effects(
            deed, aim, result, effect, energy.take(acting), energy.take(struck)
        )
        energy[struck], energy[acting] = drained, paid
        if luck is not None:
            record.luck[going] += luck[result, run] * self._luck_of[actor]
        if arena.lineup.buffing and len(cast := np.flatnonzero(deed >= TECHNIQUE)):
            gain = np.minimum(size[cast], limits.ENERGY) * np.where(
                arena.hostile[actor[cast], target[cast]], -1, 1
            )
            fight.gains[deed[cast] - TECHNIQUE, target[cast], cast] += gain
            fight.held[(gain < 0).astype(np.intp), target[cast], cast] += (deed[cast] == TECHNIQUE) & (
                gain != 0
            )
        leaving = felled | (deed == ESCAPE) & arena.throws.success.take(result) if record.escapes else felled
        exits, over = np.flatnonzero(leaving), np.zeros(runs, dtype=bool)
        beaten = felled.take(exits)
        who = np.where(beaten, target.take(exits), actor.take(exits))
        energy[who * runs + exits] ^= -1
        record.exit(going.take(exits), who, beaten)
        sides, standing = arena.side[:, None], fight.energy.take(exits, axis=1) >= 0
        over[exits] = ~(standing & (sides != (sides * standing).max(axis=0))).any(axis=0)
        return over


class _Record:
    """How the runs ended. A side shares the fate of the last of it to go."""

    def __init__(self, arena: Arena, snapshot: Snapshot, runs: int) -> None:
        self._arena, self._snapshot, self.escapes = arena, snapshot, bool(arena.possible[ESCAPE].any())
        self._energy, self._length = (
            np.empty((arena.count, runs), dtype=np.int32),
            np.zeros(runs, dtype=np.int32),
        )
        self._defeated = np.zeros((arena.count, runs), dtype=bool)
        self._last_defeated = np.zeros((len(arena.sides), runs), dtype=bool)
        self.luck = np.zeros(runs)

    def exit(self, runs: Ints, who: Ints, beaten: Flags) -> None:
        self._defeated[who, runs] = self._last_defeated[self._arena.side.take(who), runs] = beaten

    def end(self, runs: Ints, energy: Ints, length: int) -> None:
        self._energy[:, runs], self._length[runs] = energy, length

    def runs(self, ours: str) -> Runs:
        arena, conflict, out = self._arena, self._snapshot.conflict, self._energy < 0
        gone = np.array([out[arena.side == side].all(axis=0) for side in range(len(arena.sides))])
        fallen = gone & self._last_defeated
        decided = (fallen.any(axis=0) | ("defeated" in conflict.fates.values())) & ((~gone).sum(axis=0) == 1)
        never, wins = np.zeros_like(decided), dict(zip(arena.sides, ~gone & decided, strict=True))
        lost = dict(zip(arena.sides, fallen, strict=True)).get(conflict.party_side, never)
        party = [who for who in self._snapshot.energy if arena.lineup.sides[who] == conflict.party_side]
        left, every_side = self._energy[arena.party], (part.side for part in conflict.participants.values())
        sides = {side: wins.get(side, never) for side in every_side}
        return Runs(
            wins.get(ours, never),
            lost | (outcome_of(conflict) == "lose"),
            self._length,
            {
                ENERGY_LOST: sum(map(self._snapshot.energy.__getitem__, party))
                - np.maximum(left, ~left).sum(axis=0),
                DEFEATED: self._defeated[arena.party].sum(axis=0),
            },
            {
                who: each
                for who, each in zip(arena.names, self._defeated, strict=True)
                if who in self._snapshot.energy
            },
            sides if len(sides) > 2 else {},
            self.luck if self.luck.any() else None,
        )
