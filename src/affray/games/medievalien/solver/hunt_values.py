"""The chance to win from every state of a hunt, and the play that gets it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from math import prod

import numpy as np

from affray.games.medievalien.moves.fight import open_showdown
from affray.games.medievalien.rules.fatigue import rested
from affray.games.medievalien.rules.hunt import takers
from affray.games.medievalien.rules.turns import showdown_party
from affray.games.medievalien.sheet import MOST_KNIGHTS
from affray.games.medievalien.solver.factors import (
    CLEAN,
    COST,
    FAILURE,
    KO,
    RESTED,
    Conditions,
    Floats,
    Ints,
    Ladder,
    hunt_chances,
)
from affray.games.medievalien.solver.fight_plan import FightPlan
from affray.games.medievalien.solver.lattice import Lattice, require_budget, strides
from affray.games.medievalien.solver.terms import Terms, terms_of
from affray.games.medievalien.state import MOST_CLUES, Planned, Table
from affray.kit.solving import OutOfReach

HUNT_BUDGET = 8_000_000
FACE, LULL = 0, 1
"""The first two actions. Action 2 and up are the `ways` of the next Conflict."""

_ROUNDING = 1e-13


@dataclass(frozen=True)
class Way:
    """One way to take a Conflict. `chances` is [Clue found, result, the knight's condition]."""

    knight: int
    attribute: int
    seek: bool
    chances: Floats


@dataclass(frozen=True)
class Branch:
    """One way for a Conflict to go, for many states at once."""

    chance: Floats
    left: Ints
    found: Ints
    party: Ints


class Trail:
    """What lies ahead in a hunt: the knights' conditions, the ways to take each Conflict, and the Showdown.

    A state is a Conflict's place, the Seals `left`, the Clues `found` since the start, and the `party`: the
    knights' conditions as the digits of one number.
    """

    def __init__(self, table: Table) -> None:
        if table.surprised or len(table.hunters) > MOST_KNIGHTS:
            raise OutOfReach(
                f"The solver takes a hunt of up to {MOST_KNIGHTS} knights whose Surprise is still to come."
            )
        self.start, self.names = table, list(table.hunters)
        self.conflicts = table.hunt.to_go if table.hunt else ()
        if table.clues + sum(planned.clue for planned in self.conflicts) >= MOST_CLUES:
            raise OutOfReach(f"The solver takes a hunt of fewer than {MOST_CLUES} Clues.")
        self.conditions = [Conditions(knight) for knight in table.hunters.values()]
        self.ways = [list(self._ways(planned)) for planned in self.conflicts]

    def _ways(self, planned: Planned) -> Iterator[Way]:
        table, modifier = self.start, planned.advantage - planned.disadvantage
        top = max(max(knight.attributes.values()) for knight in table.hunters.values())
        for seek in (True, False) if planned.clue else (False,):
            chances = hunt_chances(table.rulings, modifier, top, seek=seek)
            for who, name in takers(table, planned).items():
                knight = self.names.index(who)
                attribute = self.conditions[knight].attributes.index(name)
                yield Way(knight, attribute, seek, chances[:, :, self.conditions[knight].rating[attribute]])

    def showdown(self, found: int, *, surprise: bool) -> Terms:
        """The terms on which rested knights would meet the Xeno."""
        start = self.start
        knights = {name: rested(knight) for name, knight in start.hunters.items()}
        table = replace(start, characters={**start.characters, **knights}, clues=start.clues + found)
        return terms_of(open_showdown(table, table.quarry, showdown_party(table), surprise=surprise).state)


class HuntValues:
    """`win[place][left, found, party]`, and the `action` that gets it. With no Seal left, it is the Surprise."""

    def __init__(self, trail: Trail) -> None:
        self.trail, self.seals = trail, trail.start.seals_left
        sizes = [len(each) for each in trail.conditions]
        self.strides, self.parties = strides(sizes), prod(sizes)
        # One Clue more than can be found is solved too, to say what it would buy.
        self.founds = list(accumulate((planned.clue for planned in trail.conflicts), initial=2))
        if (self.seals + 1) * sum(self.founds) * self.parties > HUNT_BUDGET:
            raise OutOfReach(f"This hunt is past the solver's budget of {HUNT_BUDGET:,} states.")
        terms = trail.showdown(0, surprise=False)
        ladders = [Ladder(knight) for knight in terms.knights]
        require_budget(ladders, terms.need, 2 * self.founds[-1])
        lattice = Lattice(ladders)
        self.fights = [
            FightPlan(trail.showdown(found, surprise=False), lattice) for found in range(self.founds[-1])
        ]
        self.digits = np.indices(sizes).reshape(len(sizes), -1)
        self.rested = RESTED * sum(self.strides)
        rungs = (each.rungs(ladder) for each, ladder in zip(trail.conditions, ladders, strict=True))
        self.fighting_party: Ints = np.array(lattice.strides) @ np.array(
            [rung[digit] for rung, digit in zip(rungs, self.digits, strict=True)]
        )
        self._solve(lattice)

    def _solve(self, lattice: Lattice) -> None:
        faced = np.array(
            [fight.values.win[-1][lattice.node[0][self.fighting_party]] for fight in self.fights]
        )
        surprised = np.array(
            [
                fight.defence(self.trail.showdown(found, surprise=True))[0].win[0][self.fighting_party]
                for found, fight in enumerate(self.fights)
            ]
        )
        self.faced = faced
        self.win = [np.empty((self.seals + 1, founds, self.parties)) for founds in self.founds]
        self.action = [np.full(win.shape, FACE, np.int8) for win in self.win]
        left, party = np.arange(1, self.seals + 1)[:, None, None], np.arange(self.parties)
        for place in reversed(range(len(self.win))):
            win, action, founds = self.win[place], self.action[place], self.founds[place]
            win[0], win[1:] = surprised[:founds], faced[:founds]
            found = np.arange(founds)[:, None]
            for number, way in enumerate(self.ways(place), LULL + 1):
                _keep_better(win[1:], action[1:], self.worth(place, way, left, found, party), number)
            # A rested party gains nothing by a Lull, so these values are final already.
            _keep_better(win[1:], action[1:], win[:-1, :, self.rested, None].copy(), LULL)
            if len(self.strides) == 1:
                win[:, :, KO], action[:, :, KO] = 0, FACE

    def ways(self, place: int) -> Sequence[Way]:
        return self.trail.ways[place] if place < len(self.trail.ways) else ()

    def worth(self, place: int, way: Way, left: Ints, found: Ints, party: Ints) -> Floats:
        later = self.win[place + 1]
        total = np.zeros(np.broadcast_shapes(left.shape, found.shape, party.shape))
        for chance, seals, clues, parties in self._readings(way, left, found, party):
            wins = [later.take(self._flat(later, seals, clues, each)) for each in parties]
            total += chance * (wins[0] if len(wins) == 1 else np.max(wins, axis=0))
        return total

    def branches(self, place: int, way: Way, left: Ints, found: Ints, party: Ints) -> Iterator[Branch]:
        """As `worth` weighs them, with each cost's Fatigue where it is best. A knight who goes KO is left so."""
        later = self.win[place + 1]
        for chance, seals, clues, parties in self._readings(way, left, found, party, tended=False):
            wins = [
                later.take(self._flat(later, seals, clues, self.tended(each, party, way, seals)))
                for each in parties
            ]
            usual = self.trail.conditions[way.knight].safest[self.digits[way.knight, party]]
            leaning = _ROUNDING * (np.arange(len(parties))[:, None] == usual)
            yield Branch(chance, seals, clues, np.choose(np.argmax(wins + leaning, axis=0), parties))

    def tended(self, party: Ints, before: Ints, way: Way, left: Ints) -> Ints:
        """Tending puts a KO knight back as they were, if there is someone to do it and time for it."""
        if len(self.strides) == 1:
            return party
        return np.where((self.digits[way.knight, party] == KO) & (left > 0), before, party)

    def _readings(
        self, way: Way, left: Ints, found: Ints, party: Ints, *, tended: bool = True
    ) -> Iterator[tuple[Floats, Ints, Ints, list[Ints]]]:
        """Each reading's chance, the Seals and Clues after it, and the parties that the knight can choose among."""
        condition = self.digits[way.knight, party]
        shifts = (self.trail.conditions[way.knight].marked[:, condition] - condition) * self.strides[
            way.knight
        ]
        for clue in (0, 1) if way.seek else (0,):
            seals = left - (way.seek and not clue)
            marked = [
                self.tended(party + shift, party, way, seals) if tended else party + shift for shift in shifts
            ]
            for result, parties in ((FAILURE, [marked[way.attribute]]), (COST, marked), (CLEAN, [party])):
                yield way.chances[clue, result, condition], seals, found + clue, parties

    def _flat(self, win: Floats, left: Ints, found: Ints, party: Ints) -> Ints:
        index: Ints = (left * win.shape[1] + found) * self.parties + party
        return index


def _keep_better(win: Floats, action: Ints, other: Floats, number: int) -> None:
    better = other > win + _ROUNDING
    np.copyto(win, other, where=better)
    action[better] = number
