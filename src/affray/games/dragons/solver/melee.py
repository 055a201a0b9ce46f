"""Many runs of one conflict at once, on arrays: any number of participants and sides."""

from dataclasses import replace
from itertools import permutations

import numpy as np
from numpy.typing import NDArray

from affray import limits
from affray.games.dragons.rules.conflict import outcome_of
from affray.games.dragons.rules.energy import energy_of
from affray.games.dragons.rules.exertion import Terms, results
from affray.games.dragons.rules.initiative import energies as in_tie_order
from affray.games.dragons.rules.initiative import initiative
from affray.games.dragons.solver import policy as policies
from affray.games.dragons.solver.arrays import Ints, bounced, result_of
from affray.games.dragons.solver.chain import LENGTH
from affray.games.dragons.solver.duel import Duel
from affray.games.dragons.state import Conflict, Table
from affray.games.dragons.tactics import reach
from affray.kit.solving import Policy, Tally

ENERGY_LOST, DEFEATED = "Party Energy lost", "Party members defeated"

_MOST_THROWS = 10_000_000
_MOST_KINDS = 1_000

Energies = NDArray[np.int16]
"""A row for each run and a column for each participant. One who is out has the complement, below zero."""


def longest(table: Table, conflict: Conflict) -> int:
    """The actions after which a run counts as endless."""
    return 1_000 + 4 * sum(
        energy_of(table.characters[who], conflict.type) for who in in_tie_order(table, conflict)
    )


class Melee:
    """With a solved `duel` both sides play by it, after the `opening` move."""

    def __init__(
        self, table: Table, conflict: Conflict, policy: Policy, duel: Duel | None = None, opening: int = 0
    ) -> None:
        self._policy, self._duel, self._opening, self._rulings = policy, duel, opening, table.rulings
        names = list(in_tie_order(table, conflict))
        sides = np.array([conflict.participants[who].side for who in names], dtype=object)
        self._hostile = sides[:, None] != sides
        self._party = sides == conflict.party_side
        self._start = np.array(
            [energy_of(table.characters[who], conflict.type) for who in names], dtype=np.int16
        )
        self._first = names.index(initiative(table, conflict))
        self._longest = longest(table, conflict)
        self._otherwise = "lose" if self._party.any() else outcome_of(conflict)
        self._moves = policies.attacks(table.rulings)
        self._throws = 6**table.rulings.max_exertion
        self._kinds: dict[tuple[Terms, ...], int] = {}
        self._kind = np.zeros(self._hostile.shape, dtype=np.intp)
        for (actor, who), (target, other) in permutations(enumerate(names), 2):
            if self._hostile[actor, target]:
                both = (
                    policies.usual_terms(table, conflict, who, other, action) for action in policies.ATTACKS
                )
                self._kind[actor, target] = self._kinds.setdefault(tuple(both), len(self._kinds))
        self.fits = len(self._kinds) <= min(_MOST_KINDS, _MOST_THROWS // (len(self._moves) * self._throws))
        if self.fits:
            self._tabulate()

    def _tabulate(self) -> None:
        """For each kind of match-up, move and equally likely throw: the Energy drained, the blow and the cost."""
        rows, repeats = [], []
        for both in self._kinds:
            for action, dice in self._moves:
                throws = results(replace(both[policies.ATTACKS.index(action)], dice=dice), self._rulings)
                for read, ways in throws.weights.items():
                    rows.append(result_of(action, read))
                    repeats.append(ways * self._throws // throws.total)
        blows = np.array(rows, dtype=np.int16)
        self._drain, self._blow, self._cost = (np.repeat(column, repeats) for column in blows.T)
        self._reach = np.array([reach(finisher, self._rulings) for _, finisher in self._kinds])

    def __call__(self, runs: int, random: np.random.Generator) -> Tally:
        energies: Energies = np.tile(self._start, (runs, 1))
        total = Tally(runs, toll={ENERGY_LOST: 0, DEFEATED: 0})
        for step in range(self._longest):
            if self._duel and self._duel.stalls and step:
                endless = self._duel.values[_cells(self._duel, energies), LENGTH] == 0
                total += self._tally(energies[endless], step, {"draw": int(endless.sum())})
                energies = energies[~endless]
            if not len(energies):
                break
            over, winners = self._act(energies, step, random)
            if len(over):
                won = int(self._party[winners].sum())
                total += self._tally(energies[over], step + 1, {"win": won, self._otherwise: len(over) - won})
                energies = np.delete(energies, over, axis=0)
        return total + self._tally(energies, self._longest, {"draw": len(energies)})

    def _tally(self, ended: Energies, length: int, outcomes: dict[str, int]) -> Tally:
        party = ended[:, self._party]
        lost = len(ended) * int(self._start[self._party].sum()) - int(np.maximum(party, ~party).sum())
        return Tally(0, outcomes, length * len(ended), {ENERGY_LOST: lost, DEFEATED: int((party < 0).sum())})

    def _act(self, energies: Energies, step: int, random: np.random.Generator) -> tuple[Ints, Ints]:
        """One action in every run. Gives the runs that it ends, and who made it in each."""
        runs, size = energies.shape
        flat, rows = energies.reshape(-1), np.arange(0, runs * size, size)
        actor = self._actors(energies) if step else np.full(runs, self._first)
        target = self._targets(energies, actor, random)
        acting, struck = rows + actor, rows + target
        kind, before = self._kind.take(actor * size + target), flat.take(struck)
        if self._duel:
            move = (
                self._duel.choices.take(_cells(self._duel, energies))
                if step
                else np.full(runs, self._opening)
            )
        elif self._policy == "simple":
            move = before <= self._reach.take(kind)  # the first two moves are the full Assault and Finisher
        else:
            move = np.asarray(random.integers(len(self._moves), size=runs))
        throw = (kind * len(self._moves) + move) * self._throws + random.integers(self._throws, size=runs)
        flat[struck] = bounced(before, self._drain.take(throw))
        flat[acting] = bounced(flat.take(acting), self._cost.take(throw))
        felled = np.flatnonzero(self._blow.take(throw) >= before)
        flat[struck[felled]] = ~before[felled]
        over = felled[~(self._hostile[actor[felled]] & (energies[felled] >= 0)).any(axis=1)]
        return over, actor[over]

    def _actors(self, energies: Energies) -> Ints:
        if energies.shape[1] == 2:
            return (energies[:, 1] > energies[:, 0]).astype(np.intp)
        return np.asarray(energies.argmax(axis=1))

    def _targets(self, energies: Energies, actor: Ints, random: np.random.Generator) -> Ints:
        if energies.shape[1] == 2:
            return 1 - actor
        rivals = self._hostile.take(actor, axis=0) & (energies >= 0)
        if self._policy == "simple":
            return np.asarray(np.where(rivals, energies, limits.ENERGY + 1).argmin(axis=1))
        counted = rivals.cumsum(axis=1, dtype=np.int8)
        return np.asarray((counted > random.integers(counted[:, -1])[:, None]).argmax(axis=1))


def _cells(duel: Duel, energies: Energies) -> Ints:
    return duel.cell(*energies.astype(np.intp).T)
