"""A fight under plain play, solved on the lattice."""

from dataclasses import replace

import numpy as np

from affray import limits
from affray.games.medievalien.rules.conflict import marks_for
from affray.games.medievalien.sheet import Knight
from affray.games.medievalien.solver.factors import (
    COST,
    KO,
    Floats,
    Ints,
    Ladder,
    roll_chances,
    rung_of,
    worth_rolling,
)
from affray.games.medievalien.solver.fight_induction import Defence, FightValues
from affray.games.medievalien.solver.fight_states import Lattice, require_budget
from affray.games.medievalien.solver.solved_fight import ATTACK, Costs, Intent, SolvedFight
from affray.games.medievalien.solver.terms import Terms

_POOLS = 6
"""A house rule that turns the dice against their roller shows it within so many dice of an empty pool."""


def suits(terms: Terms, tables: int) -> bool:
    """The lattice leaves out rolls and costs that cannot be best, provided that more dice are never worse.

    That takes results which rank by their Hits, and a failure that marks no more than a cost does.
    """
    ranked = sorted(range(len(terms.hits)), key=terms.hits.__getitem__)
    if terms.tactics or ranked[COST] != COST or marks_for("failure", terms.rulings) != 1:
        return False
    largest = min(max(_POOLS, terms.top + terms.modifier + tables), limits.D6)
    no_better = roll_chances(terms.rulings, -_POOLS, _POOLS + largest)[ranked, 1:].cumsum(axis=0)
    return bool((np.diff(no_better) < 1e-12).all())


def plain_fight(terms: Terms, tables: int) -> "PlainFight":
    ladders: list[Ladder] = []
    for knight in terms.knights:
        ladders.append(Ladder(knight))
        require_budget(ladders, terms.need, tables)
    return PlainFight(terms, Lattice(ladders))


class PlainFight(SolvedFight):
    def __init__(self, terms: Terms, lattice: Lattice, *, rough: bool = False) -> None:
        self.terms, self.lattice = terms, lattice
        self._top = int(lattice.rating.max())
        chances = roll_chances(terms.rulings, terms.modifier, self._top)
        self.values = FightValues(lattice, chances, terms.need, terms.scores, rough=rough)
        self._defence: tuple[int, Defence] | None = None

    def with_clues(self, more: int, *, rough: bool = False) -> "PlainFight":
        terms = replace(self.terms, modifier=self.terms.modifier + more)
        return PlainFight(terms, self.lattice, rough=rough and self.values.win.size > 10_000_000)

    def number(self, seat: int, knight: Knight) -> int:
        return self.lattice.ladders[seat].index.get(rung_of(knight), -1)

    def defence(self, terms: Terms) -> tuple[Defence, int]:
        """The Surprise Attack that these terms are part of, and how many of its defenders have rolled."""
        if self._defence:
            modifier, known = self._defence
            done = len(known.defenders) - len(terms.defenders)
            same = (modifier, known.need) == (terms.defence_modifier, terms.need)
            if same and known.defenders[done:] == terms.defenders:
                return known, done
        chances = roll_chances(terms.rulings, terms.defence_modifier, self._top)
        self._defence = terms.defence_modifier, Defence(self.values, chances, terms.defenders, terms.need)
        return self._defence[1], 0

    def _parties(self, rungs: Ints) -> Ints:
        return np.asarray(np.array(self.lattice.strides) @ rungs)

    def wins(self, terms: Terms, rungs: Ints) -> Floats:
        if terms.defenders:
            defence, done = self.defence(terms)
            return np.asarray(defence.win[done, self._parties(rungs)])
        return np.asarray(self.values.win[terms.need, self.lattice.node[terms.turn, self._parties(rungs)]])

    def intent(self, terms: Terms) -> Intent:
        (party,) = self._parties(self.rungs(terms))
        if terms.defenders:
            defence, done = self.defence(terms)
            seat, option = terms.defenders[0], defence.option[done, party]
        else:
            seat, option = terms.turn, self.values.option[terms.need, self.lattice.node[terms.turn, party]]
        knight = terms.knights[seat]
        return Intent(seat, ATTACK, knight.ratings[worth_rolling(knight)[option]])

    def follow(self, terms: Terms, rungs: Ints, mass: Floats, costs: Costs) -> None:
        costs.ko = costs.ko + (rungs == KO) @ mass
        mass = np.bincount(self._parties(rungs), mass, self.lattice.parties).astype(float, copy=False)
        if terms.defenders:
            defence, done = self.defence(terms)
            mass = defence.follow(mass, done, costs)
        nodes = np.bincount(self.lattice.node[terms.turn], mass, self.lattice.nodes).astype(float, copy=False)
        self.values.follow(nodes, terms.need, costs)
