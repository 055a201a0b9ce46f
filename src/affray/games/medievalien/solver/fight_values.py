"""The chance to win from every state of a fight, the play that gets it, and what that play costs."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from affray.games.medievalien.solver.factors import CLEAN, COST, CRITICAL, FAILURE, Floats, Ints
from affray.games.medievalien.solver.lattice import LOST, Lattice

Options = NDArray[np.int8]


@dataclass
class Costs:
    """Expected rolls and Fatigue, and each knight's chance of going KO, summed as play is followed forward."""

    rolls: float = 0.0
    fatigue: float = 0.0
    ko: Floats = field(default_factory=lambda: np.zeros(1))

    def add(self, lattice: Lattice, chances: Floats, option: Options, step: Ints, mass: Floats) -> None:
        """`chances` is [result, option, step], and `mass` the chance of each of the rolls given."""
        flat = option.astype(np.intp) * chances.shape[2] + step
        visits = np.bincount(flat, mass, chances[0].size).reshape(chances[0].shape)
        failures, costs = visits * chances[FAILURE], visits * chances[COST]
        self.rolls += float(visits[lattice.rating > 0].sum())
        self.fatigue += float(failures.sum() + costs.sum())
        falls = (failures * lattice.failed_ko + costs * lattice.paid_ko).sum(axis=0)
        self.ko = self.ko + np.bincount(lattice.knight, falls)


class FightValues:
    """`win[need, node]` is the chance to score `need` more Hits, and `option` the roll that makes it most likely."""

    def __init__(
        self, lattice: Lattice, by_rating: Floats, need: int, critical_hits: int, *, rough: bool = False
    ):
        """A `rough` table is good to six figures, in half the memory."""
        self.lattice, self.by_rating, self.critical_hits = lattice, by_rating, critical_hits
        self.chances = by_rating[:, lattice.rating]
        self.win = np.empty((need + 1, lattice.nodes), np.float32 if rough else np.float64)
        self.win[:, LOST], self.win[0] = 0, 1
        self.option: Options = np.zeros(self.win.shape, np.int8)
        chances = self.chances.copy()
        if critical_hits == 1:
            chances[CLEAN] += chances[CRITICAL]
        for low, high in lattice.levels:
            self._solve_level(slice(low, high), chances[: CLEAN + critical_hits])

    def _solve_level(self, nodes: slice, by_step: Floats) -> None:
        lattice, win = self.lattice, self.win
        chances = by_step.take(lattice.step[nodes], axis=2)
        failed, paid, unhurt = (
            links[..., nodes].astype(np.intp) for links in (lattice.failed, lattice.paid, lattice.unhurt)
        )
        before = np.ones(len(unhurt))
        for need in range(1, len(win)):
            clean = win[need - 1].take(unhurt)
            rolled = chances[FAILURE] * win[need].take(failed)
            rolled += chances[COST] * win[need - 1].take(paid)
            rolled += chances[CLEAN] * clean
            if self.critical_hits > 1:
                rolled += chances[CRITICAL] * before
                before = clean
            win[need, nodes] = _best(rolled, self.option[need, nodes])

    def follow(self, mass: Floats, need: int, costs: Costs) -> None:
        """Play on from the chance of being at each node, with `need` Hits to go. `mass` is used up."""
        lattice = self.lattice
        rows = [mass, np.zeros_like(mass), np.zeros_like(mass)]
        for left in range(need, 0, -1):
            row, reached = rows[0], []
            # A failure leaves the need as it is, so its mass runs down through the levels first.
            for low, high in reversed(lattice.levels):
                nodes = low + np.flatnonzero(row[low:high] > 0)
                if len(nodes):
                    option = self.option[left].take(nodes)
                    failures = row.take(nodes) * self.chances[FAILURE][option, lattice.step.take(nodes)]
                    np.add.at(row, lattice.failed[option, nodes], failures)
                    reached.append(nodes)
            nodes = np.concatenate(reached) if reached else np.zeros(0, np.intp)
            option, step, here = self.option[left].take(nodes), lattice.step.take(nodes), row.take(nodes)
            costs.add(lattice, self.chances, option, step, here)
            chances = self.chances[:, option, step]
            unhurt = lattice.unhurt.take(nodes)
            np.add.at(rows[1], lattice.paid.take(nodes), here * chances[COST])
            np.add.at(rows[1], unhurt, here * chances[CLEAN])
            np.add.at(rows[self.critical_hits], unhurt, here * chances[CRITICAL])
            row[nodes] = 0
            rows = [*rows[1:], row]


def _best(rolled: Floats, option: Options) -> Floats:
    """The greatest of each column, with its row written to `option`. The first wins a tie."""
    best: Floats = rolled[0]
    for place in range(1, len(rolled)):
        np.copyto(option, place, where=rolled[place] > best, casting="unsafe")
        np.maximum(best, rolled[place], out=best)
    return best


class Defence:
    """A Surprise Attack: each of the `defenders` rolls once, for no Hit, and then the first round begins.

    `win[done, party]` is the chance to win once so many of them have rolled.
    """

    def __init__(self, values: FightValues, by_rating: Floats, defenders: Sequence[int], need: int) -> None:
        lattice = self.lattice = values.lattice
        self.by_rating, self.defenders, self.need = by_rating, tuple(defenders), need
        self.chances = by_rating[:, lattice.rating]
        self.win = np.empty((len(defenders) + 1, lattice.parties))
        self.option: Options = np.zeros((len(defenders), lattice.parties), np.int8)
        self.win[-1] = values.win[need].take(lattice.node[0])
        parties = np.arange(lattice.parties)
        for done, knight in reversed(list(enumerate(defenders))):
            step, later = lattice.steps[knight], self.win[done + 1]
            rolled = self.chances[FAILURE][:, step] * (later[parties + lattice.failed_shift[:, step]] - later)
            rolled += self.chances[COST][:, step] * (later[parties + lattice.paid_shift[step]] - later)
            self.win[done] = later + _best(rolled, self.option[done])

    def follow(self, mass: Floats, done: int, costs: Costs) -> Floats:
        """From the chance of each party now to its chance when the last defender has rolled."""
        lattice = self.lattice
        for place, knight in list(enumerate(self.defenders))[done:]:
            parties = np.flatnonzero(mass)
            option, step, here = self.option[place, parties], lattice.steps[knight, parties], mass[parties]
            costs.add(lattice, self.chances, option, step, here)
            failures, paying = (here * self.chances[result][option, step] for result in (FAILURE, COST))
            mass = np.zeros_like(mass)
            mass[parties] = np.maximum(here - failures - paying, 0)
            np.add.at(mass, parties + lattice.failed_shift[option, step], failures)
            np.add.at(mass, parties + lattice.paid_shift[step], paying)
        return mass
