"""Backward induction for a duel: every pair of Energies, from the lowest up.

The higher Energy acts and pays, so above the largest loss that one roll can bring, each state leads only to
lower ones and one pass settles it. Below that, Energy bounces and play has cycles: see `strategy_iteration.py`.

`values` is [party's Energy, foe's Energy, column], with the first two flattened into a cell. The foe's axis has two
more places, for a win and a loss, and `markov_chain` names the columns.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from affray.dice.weights import Distribution
from affray.games.dragons.rules.exertion import Result
from affray.games.dragons.solver.arrays import Finishes, Flags, Floats, Ints, bounced
from affray.games.dragons.solver.markov_chain import LEFT, LENGTH, LOSE, ROUNDING, WIN
from affray.games.dragons.solver.strategy_iteration import Cycles
from affray.kit.solving import OutOfReach

MOST_STATES = 1_500_000
MOST_CYCLIC = 2_500
MOST_ENERGY_WITH_FREE_ASSAULTS = 200
PARTY, FOE = 0, 1


Attacks = Sequence[tuple[str, Distribution[Result]]]
"""One side's moves: each one's type, and how its dice can fall."""

Where = slice | Ints


def _blow(action: str, read: Result) -> tuple[int, int, int]:
    """The Energy drained from the target, the size of a Finisher that lands or else -1, and the cost."""
    return (
        (read.effect, -1, read.cost)
        if action == "assault"
        else (0, read.effect if read.success else -1, read.cost)
    )


class _Side:
    """One side's distinct results, and the chance of each for each move."""

    def __init__(self, attacks: Attacks) -> None:
        columns: dict[tuple[int, int, int], list[float]] = {}
        for move, (action, readings) in enumerate(attacks):
            for read, ways in readings.weights.items():
                columns.setdefault(_blow(action, read), [0.0] * len(attacks))[move] += ways / readings.total
        self.chances: Floats = np.array(list(columns.values())).T.copy()
        self.drains, self._blows, self.costs = zip(*columns, strict=True)
        self.can_idle = 0 in self.costs
        self.has_free_assault = any(drain and not cost for drain, _, cost in columns)

    def effects(self, energies: Ints, finishes: Finishes) -> tuple[Ints, Ints, Flags]:
        """For each result and Energy: the actor's after paying, the target's after the drain, and defeat."""
        costs, drains, blows = np.array([self.costs, self.drains, self._blows])[:, :, None]
        fatal = (blows >= 0) & finishes(np.maximum(blows, 0), energies)
        return bounced(energies, costs), bounced(energies, drains), fatal


class Duel:
    """Best play for a party of one, who wins ties, against one foe.

    Each side makes the most of its chance to win less its chance to lose, and endless play is a draw. `values`
    has a row for each cell, and `error` bounds how far that difference is from the true value in any of them.
    """

    def __init__(self, party: Attacks, foe: Attacks, energies: tuple[int, int], finishes: Finishes) -> None:
        self._sides = ours, theirs = _Side(party), _Side(foe)
        bounces = max(*ours.costs, *theirs.drains), max(*theirs.costs, *ours.drains)
        self.most = max(energies[PARTY], bounces[PARTY]), max(energies[FOE], bounces[FOE])
        self._bounce = max(bounces)
        self._require_budget()
        self._tabulate(finishes)
        self.error = 0.0
        self.stalls = False
        self._solve_core()
        for side, party_energy, foe_energy in self._layers():
            self._solve_layer(side, party_energy, foe_energy)

    def cell(self, party_energy: Ints | int, foe_energy: Ints | int) -> Ints:
        return np.asarray(party_energy * self._width + foe_energy)

    def prospects(self, side: int, party_energy: int, foe_energy: int) -> Floats:
        """A row of values for each of a side's moves, with best play after it."""
        cells = self._successors(
            side, slice(party_energy, party_energy + 1), slice(foe_energy, foe_energy + 1)
        )
        rows: Floats = self._sides[side].chances @ self.values[cells[:, 0]]
        rows[:, LENGTH] += 1
        return rows

    def _require_budget(self) -> None:
        states = (self.most[PARTY] + 1) * (self.most[FOE] + 1)
        cyclic = (min(self._bounce, self.most[PARTY]) + 1) * (min(self._bounce, self.most[FOE]) + 1)
        if states > MOST_STATES:
            raise OutOfReach(f"This duel has {states:,} pairs of Energies; the budget is {MOST_STATES:,}.")
        if cyclic > MOST_CYCLIC:
            raise OutOfReach(
                f"Energy can bounce in {cyclic:,} states of this duel; the budget is {MOST_CYCLIC:,}."
            )
        if (
            any(side.has_free_assault for side in self._sides)
            and max(self.most) > MOST_ENERGY_WITH_FREE_ASSAULTS
        ):
            raise OutOfReach(
                f"With Assaults that can cost nothing, the budget is {MOST_ENERGY_WITH_FREE_ASSAULTS} Energy."
            )

    def _tabulate(self, finishes: Finishes) -> None:
        """What each result does to each Energy. Two more columns of cells stand for the two ends."""
        energies, width = np.arange(max(self.most) + 1), self.most[FOE] + 3
        paid, drained, fatal = zip(*(side.effects(energies, finishes) for side in self._sides), strict=True)
        self._party_rows: Ints = paid[PARTY] * width
        self._party_columns: Ints = np.where(fatal[PARTY], width - 2, drained[PARTY])
        self._foe_rows: Ints = drained[FOE] * width + fatal[FOE] * (width - 1)
        self._foe_columns: Ints = paid[FOE]
        self._spared: Ints = (~fatal[FOE]).astype(np.intp)
        self._width = width
        grid = np.zeros((self.most[PARTY] + 1, self._width, 4))
        grid[:, -2, WIN] = grid[:, -1, LOSE] = 1
        grid[:, -2:, LEFT] = np.arange(len(grid))[:, None]
        self.values: Floats = grid.reshape(-1, 4)
        self.choices: NDArray[np.int8] = np.zeros(len(self.values), dtype=np.int8)

    def _successors(self, side: int, party_energy: Where, foe_energy: Where) -> Ints:
        """The cell that each result leads to, from each of some states."""
        if side == PARTY:
            return self._party_rows[:, party_energy] + self._party_columns[:, foe_energy]
        return (
            self._foe_rows[:, party_energy] + self._foe_columns[:, foe_energy] * self._spared[:, party_energy]
        )

    def _layers(self) -> Iterator[tuple[int, slice, slice]]:
        """The states in which one side acts on one Energy. At a tie the party acts, and can pass to the foe."""
        for energy in range(self._bounce + 1, max(self.most) + 1):
            only = slice(energy, energy + 1)
            if energy <= self.most[FOE]:
                yield FOE, slice(0, min(energy - 1, self.most[PARTY]) + 1), only
            if energy <= self.most[PARTY]:
                yield PARTY, only, slice(0, min(energy, self.most[FOE]) + 1)

    def _solve_core(self) -> None:
        self._solve_cycles(*(slice(0, min(self._bounce, most) + 1) for most in self.most))

    def _solve_cycles(self, party_energies: slice, foe_energies: slice) -> None:
        party_energy, foe_energy = (axis.ravel() for axis in np.mgrid[party_energies, foe_energies])
        cells, ours = self.cell(party_energy, foe_energy), party_energy >= foe_energy
        results = max(len(side.costs) for side in self._sides)
        successors = np.tile(cells, (results, 1))
        chances = np.zeros((2, len(self._sides[PARTY].chances), results))
        for side, acts in ((PARTY, ours), (FOE, ~ours)):
            count = len(self._sides[side].costs)
            successors[:count, acts] = self._successors(side, party_energy[acts], foe_energy[acts])
            chances[side, :, :count] = self._sides[side].chances
        cycles = Cycles(self.values, cells, successors, chances, ours, party_energy)
        self.choices[cells], self.values[cells], error = cycles.solve()
        self.error += error
        self.stalls = self.stalls or not self.values[cells, LENGTH].all()

    def _solve_layer(self, side: int, party_energy: slice, foe_energy: slice) -> None:
        if self._sides[side].has_free_assault:
            self._solve_cycles(party_energy, foe_energy)
            return
        chances, successors = self._sides[side].chances, self._successors(side, party_energy, foe_energy)
        first, count = party_energy.start * self._width + foe_energy.start, successors.shape[1]
        stride = 1 if side == PARTY else self._width
        cells = slice(first, first + count * stride, stride)
        # A small product for each state stays on one thread, where one large one stalls on a busy machine.
        rows = (chances @ self.values.take(successors.T, axis=0)).transpose(1, 0, 2)
        rows[:, :, LENGTH] += 1
        if self._sides[side].can_idle:
            # A result that changes nothing is simply rolled again, so the others share out its chance.
            moves_on = chances @ (successors != np.r_[cells])
            rows /= np.where(moves_on, moves_on, np.inf)[:, :, None]
            self.stalls = self.stalls or not moves_on.all()
        scores = rows[:, :, WIN] - rows[:, :, LOSE] if side == PARTY else rows[:, :, LOSE] - rows[:, :, WIN]
        # Of the moves that are best to within rounding, take the one that ends things soonest.
        choices = np.where(scores >= scores.max(axis=0) - ROUNDING, rows[:, :, LENGTH], np.inf).argmin(axis=0)
        chosen = rows[choices, np.arange(count)]
        if self.stalls:
            endless = chosen[:, WIN] + chosen[:, LOSE] == 0
            chosen[endless, LENGTH], chosen[endless, LEFT] = 0, np.r_[cells][endless] // self._width
        self.choices[cells], self.values[cells] = choices, chosen
        self.error += 2 * ROUNDING
