"""The states of a hunt: the knights' conditions, the ways to take each Conflict, and the Showdown."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from math import prod

import numpy as np

from affray.games.medievalien.moves.fight import open_showdown
from affray.games.medievalien.rules.fatigue import fatigued, rested, tended
from affray.games.medievalien.rules.hunt import takers
from affray.games.medievalien.rules.pools import shared_modifier
from affray.games.medievalien.rules.turns import showdown_party
from affray.games.medievalien.sheet import MOST_KNIGHTS, Knight
from affray.games.medievalien.solver.factors import (
    KO,
    RESTED,
    Flags,
    Floats,
    Ints,
    conditions_of,
    hunt_chances,
    strides,
)
from affray.games.medievalien.solver.terms import Terms, terms_of
from affray.games.medievalien.state import MOST_CLUES, KnightsTable, Planned
from affray.kit.solving import OutOfReach

FACE, LULL = 0, 1
"""The first two actions. Action 2 and up are the `ways` of the next Conflict."""


@dataclass(frozen=True)
class Way:
    """One way to take a Conflict. `chances` is [Clue found, result, the knight's condition]."""

    knight: int
    attribute: int
    seek: bool
    modifier: int
    chances: Floats


class HuntStates:
    """A state is a Conflict's place, a `row`, the Clues `found` since the start, and the `party`.

    The party is the knights' conditions as the digits of one number, with 0 for all rested. It can need 64 bits. The
    row is the Seals left, for a knight who goes KO is tended at once. Past those are the rows where a knight stays
    `down`, one for each.
    """

    def __init__(self, table: KnightsTable) -> None:
        if table.surprised or len(table.hunters) > MOST_KNIGHTS:
            raise OutOfReach(
                f"The solver takes a hunt of up to {MOST_KNIGHTS} knights whose Surprise is still to come."
            )
        self.start, self.names, self.seals = table, list(table.hunters), table.seals_left
        self.conflicts = table.hunt.to_go if table.hunt else ()
        if table.clues + sum(planned.clue for planned in self.conflicts) >= MOST_CLUES:
            raise OutOfReach(f"The solver takes a hunt of fewer than {MOST_CLUES} Clues.")
        self.conditions = [conditions_of(knight, table.rulings) for knight in table.hunters.values()]
        sizes = [len(each.knights) for each in self.conditions]
        self.strides, self.parties = strides(sizes), prod(sizes)
        self.down, self.lone = self.seals + 1, len(sizes) == 1
        self.ways = [*(list(self._ways(planned)) for planned in self.conflicts), []]

    def _ways(self, planned: Planned) -> Iterator[Way]:
        table = self.start
        helpers = len(self.names) - 1 if "assist" in table.tactics else 0
        modifier = (
            planned.advantage
            - planned.disadvantage
            + table.rulings.assistance(helpers)
            + shared_modifier(table)
        )
        top = max(max(knight.attributes.values()) for knight in table.hunters.values())
        for seek in (True, False) if planned.clue else (False,):
            chances = hunt_chances(table.rulings, modifier, top, seek=seek)
            for who, name in takers(table, planned).items():
                knight = self.names.index(who)
                attribute = self.conditions[knight].attributes.index(name)
                rating = self.conditions[knight].rating[attribute]
                yield Way(knight, attribute, seek, modifier, chances[:, :, rating])

    def party(self, table: KnightsTable) -> int:
        """With those who are KO taken as tended."""
        places = zip(self.conditions, table.hunters.values(), self.strides, strict=True)
        return sum((each.number(tended(knight)) - RESTED) * stride for each, knight, stride in places)

    def condition(self, party: Ints, seat: int) -> Ints:
        return party // self.strides[seat] % len(self.conditions[seat].knights) + RESTED

    def marked(
        self, seat: int, result: Ints | int, attribute: Ints | int, seals: Ints, party: Ints
    ) -> tuple[Ints, Ints, Flags]:
        """The row and the party after a failure's or a cost's Fatigue, and whether it takes a tending to get there."""
        before, conditions = self.condition(party, seat), self.conditions[seat]
        at = (result * len(conditions.attributes) + attribute) * len(conditions) + before
        ko = conditions.marked.take(at) == KO
        down = ko & ((seals == 0) | self.lone)
        return (
            np.where(down, self.down + seat, seals),
            party + (conditions.left.take(at) - before) * np.int64(self.strides[seat]),
            ko & ~down,
        )

    def rungs(self, number: Callable[[int, Knight], int], row: Ints, party: Ints) -> Ints:
        """[seat, state]: the knights as a fight numbers them."""
        rungs = []
        for seat, each in enumerate(self.conditions):
            fallen = [fatigued(k, min(k.ratings, key=k.ratings.__getitem__)) for k in each.knights]
            numbers = np.array(
                [[number(seat, knight) for knight in sheets] for sheets in (each.knights, fallen)]
            )
            rungs.append(numbers[(row == self.down + seat).astype(int), self.condition(party, seat) - RESTED])
        return np.array(rungs)

    def surprised(self, row: Ints) -> Flags:
        """A knight alone who is down meets no Xeno."""
        return np.asarray((row == 0) | ((row >= self.down) & (not self.lone)))

    def faced(self, row: Ints) -> Flags:
        return (row > 0) & (row < self.down)

    def showdown(self, found: int, *, surprise: bool) -> Terms:
        return terms_of(self.meeting(found, surprise=surprise))

    def meeting(self, found: int, *, surprise: bool) -> KnightsTable:
        """The table on which rested knights would meet the Xeno."""
        start = self.start
        knights = {name: rested(knight) for name, knight in start.hunters.items()}
        table = replace(start, characters={**start.characters, **knights}, clues=start.clues + found)
        return open_showdown(table, table.quarry, showdown_party(table), surprise=surprise).state
