"""Backward induction for a fight in plain play, and the forward pass that finds what its best play costs.

Values are [Hits still needed, node], where a node is every knight's rung and whose turn it is (`fight_states`).
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from affray.games.medievalien.solver.factors import COST, FAILURE, LOST, Floats, merged
from affray.games.medievalien.solver.fight_states import Lattice, Level
from affray.games.medievalien.solver.solved_fight import Costs

Options = NDArray[np.int8]


def _add_costs(costs: Costs, lattice: Lattice, chances: Floats, visits: Floats) -> None:
    """`chances` is [result, option, step], and `visits` how often each option is taken on each step."""
    visits = visits.reshape(lattice.rating.shape)
    failures, paying = visits * chances[FAILURE], visits * chances[COST]
    costs.length += float(visits[lattice.rating > 0].sum())
    costs.fatigue += float(failures.sum() + paying.sum())
    falls = (failures * lattice.failed_ko + paying * lattice.paid_ko).sum(axis=0)
    costs.ko = costs.ko + np.bincount(lattice.knight, falls)


class FightValues:
    """`win[need, node]` is the chance to score `need` more Hits, and `option` the roll that makes it most likely."""

    def __init__(
        self, lattice: Lattice, by_rating: Floats, need: int, scores: Sequence[int], *, rough: bool = False
    ) -> None:
        """A `rough` table is good to six figures, in half the memory."""
        self.lattice, self.scores = lattice, scores
        self.chances = merged(by_rating, len(scores))[:, lattice.rating]
        self.win = np.empty((need + 1, lattice.nodes), np.float32 if rough else np.float64)
        self.win[:, LOST], self.win[0] = 0, 1
        self.option: Options = np.zeros(self.win.shape, np.int8)
        for level in lattice.levels:
            self._solve_level(level)

    def _solve_level(self, level: Level) -> None:
        lattice, win, nodes = self.lattice, self.win, slice(level.start, level.ends[0])
        paid, unhurt = lattice.paid[nodes].astype(np.intp), lattice.unhurt[nodes].astype(np.intp)
        options = [
            (
                self.chances[:, option].take(lattice.step[level.start : end], axis=1),
                lattice.failed[option, level.start : end].astype(np.intp),
            )
            for option, end in enumerate(level.ends)
        ]
        links = list(zip(self.scores[COST:], (paid, unhurt, unhurt), strict=False))
        for need in range(1, len(win)):
            after, best = [win[max(need - hits, 0)].take(link) for hits, link in links], win[need, nodes]
            for option, (chances, failed) in enumerate(options):
                rolled = chances[FAILURE] * win[need].take(failed)
                for chance, later in zip(chances[COST:], after, strict=False):
                    rolled += chance * later[: len(failed)]
                if option:
                    _keep_better(best[: len(failed)], self.option[need, nodes][: len(failed)], rolled, option)
                else:
                    best[:] = rolled

    def follow(self, mass: Floats, need: int, costs: Costs) -> None:
        """Play on from the chance of being at each node, with `need` Hits to go. `mass` is used up."""
        lattice = self.lattice
        chances, visits = self.chances.reshape(len(self.chances), -1), np.zeros(lattice.rating.size)
        rows = [mass, *(np.zeros_like(mass) for _ in range(max(self.scores)))]
        for left in range(need, 0, -1):
            # A failure leaves the need as it is, so its mass runs down through the levels of the same row.
            for level in reversed(lattice.levels):
                nodes = (rows[0][level.start : level.ends[0]] > 0).nonzero()[0] + level.start
                if not len(nodes):
                    continue
                here, option = rows[0].take(nodes), self.option[left].take(nodes).astype(np.intp)
                roll = option * len(lattice.knight) + lattice.step.take(nodes)
                visits += np.bincount(roll, here, len(visits))
                unhurt = lattice.unhurt.take(nodes)
                links = (
                    lattice.failed.take(option * lattice.nodes + nodes),
                    lattice.paid.take(nodes),
                    unhurt,
                    unhurt,
                )
                for chance, link, hits in zip(chances, links, self.scores, strict=False):
                    np.add.at(rows[hits], link, here * chance.take(roll))
            rows[0].fill(0)
            rows = [*rows[1:], rows[0]]
        _add_costs(costs, lattice, self.chances, visits)


def _keep_better(best: Floats, chosen: Options, rolled: Floats, option: int) -> None:
    """Options come in rising order, and an earlier one wins a tie."""
    np.maximum(chosen, (rolled > best).view(np.int8) * np.int8(option), out=chosen)
    np.maximum(best, rolled, out=best)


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
            for option in range(1, len(rolled)):
                _keep_better(rolled[0], self.option[done], rolled[option], option)
            self.win[done] = later + rolled[0]

    def follow(self, mass: Floats, done: int, costs: Costs) -> Floats:
        """From the chance of each party now to its chance when the last defender has rolled."""
        lattice = self.lattice
        for place, knight in list(enumerate(self.defenders))[done:]:
            parties = np.flatnonzero(mass)
            option, step, here = self.option[place, parties], lattice.steps[knight, parties], mass[parties]
            roll = option.astype(np.intp) * len(lattice.knight) + step
            _add_costs(
                costs, lattice, self.chances, np.bincount(roll, here, lattice.rating.size).astype(float)
            )
            failures, paying = (here * self.chances[result][option, step] for result in (FAILURE, COST))
            mass = np.zeros_like(mass)
            mass[parties] = np.maximum(here - failures - paying, 0)
            np.add.at(mass, parties + lattice.failed_shift[option, step], failures)
            np.add.at(mass, parties + lattice.paid_shift[step], paying)
        return mass
