"""Every state of a party that works together, as arrays: each knight's rung, and who has acted this round.

`rungs[seat, state]` holds the knights in their order, and `acted[state]` has a bit for each seat.
"""

from collections.abc import Hashable
from math import comb, prod

import numpy as np

from affray.games.medievalien.rules.conflict import marks_for
from affray.games.medievalien.rules.fatigue import fatigued, safest_attribute, tended
from affray.games.medievalien.rules.turns import next_turn
from affray.games.medievalien.sheet import Knight
from affray.games.medievalien.solver.factors import COST, FAILURE, LOST, MOST_RUNGS, Flags, Ints, strides
from affray.games.medievalien.solver.terms import Terms
from affray.kit.solving import OutOfReach

MOST_SEATS = 8
_MOST_PARTIES = 4_000_000

BITS = np.array([mask.bit_count() for mask in range(1 << MOST_SEATS)])


def require_room(count: int, budget: int) -> None:
    if count > budget:
        raise OutOfReach("With these tactics, this fight is past the solver's budget.")


class Rungs:
    """Every way that the knights' sheets can stand, with one number for sheets that play alike.

    A rung's `marks[way, rung]` are the rungs that a Fatigue can lead to, the usual one first, and `rating` is what
    is rolled by that way, or 0. `fails` is where a failure of that roll leads. Fatigue
    that a tending would lift does not lower the `height`.
    """

    def __init__(self, terms: Terms) -> None:
        self.tending, self.failing = "tend" in terms.tactics, marks_for("failure", terms.rulings)
        self._index: dict[Hashable, int] = {}
        self._sheets: list[tuple[Knight, bool]] = []
        tops = [self._add(*each) for each in zip(terms.knights, terms.helped, strict=True)]
        ways, up = [], []
        for knight, helped in self._sheets:
            up.append(self._add(tended(knight) if self.tending else knight, helped))
            ways.append(self._ways(knight, helped))
        width = max(map(len, ways))
        padded = [each + [(*each[0][:2], 0)] * (width - len(each)) for each in ways]
        self.marks, self.fails, self.rating = np.array(padded, np.int16).T
        self.rolling = np.argsort(-self.rating, axis=0, kind="stable")
        """[place, rung]: the ways, from the highest rating down."""
        self.tended = np.array(up, np.int16)
        self.standing = np.array([not knight.ko for knight, _ in self._sheets])
        self.helped = np.array([helped for _, helped in self._sheets])
        self.points = np.array([sum(knight.ratings.values()) for knight, _ in self._sheets])
        self.height = (self.points * self.standing)[self.tended]
        self.own = [self._below(top) for top in tops]

    def _key(self, knight: Knight, helped: bool) -> Hashable:
        if knight.ko and not self.tending:
            return None
        fighting = knight.fighting
        return helped, knight.ko, *sorted((name in fighting, max(n, 1)) for name, n in knight.ratings.items())

    def _add(self, knight: Knight, helped: bool) -> int:
        rung = self._index.setdefault(self._key(knight, helped), len(self._sheets))
        if rung == len(self._sheets):
            require_room(rung, MOST_RUNGS)
            self._sheets.append((knight, helped))
        return rung

    def _ways(self, knight: Knight, helped: bool) -> list[tuple[int, ...]]:
        if knight.ko:
            return [(rung := self._add(knight, helped), rung, 0)]
        ratings, fighting = knight.ratings, knight.fighting
        unlike = {(name in fighting, ratings[name]): name for name in (safest_attribute(knight), *ratings)}
        return [
            (
                *(self._add(fatigued(knight, name, marks), helped) for marks in (1, self.failing)),
                rating * rolls,
            )
            for (rolls, rating), name in unlike.items()
        ]

    def _below(self, top: int) -> Ints:
        found = np.arange(len(self._sheets)) == top
        while not found[later := np.vstack([self.marks, self.fails, self.tended])[:, found]].all():
            found[later] = True
        return np.flatnonzero(found).astype(np.int16)

    def number(self, knight: Knight, helped: bool) -> int:
        """-1 for a sheet that this fight cannot lead to."""
        return self._index.get(self._key(knight, helped), -1)

    def rolled(self, rung: Ints, result: Ints, way: Ints, paid: Ints) -> tuple[Ints, Ints]:
        """The rung after a roll by that way, with any cost `paid` by another, and the Fatigue that it marks."""
        failed, cost = result == FAILURE, result == COST
        after = np.where(failed, self.fails[way, rung], np.where(cost, self.marks[paid, rung], rung))
        return after, np.where(failed, np.minimum(self.rating[way, rung], self.failing), cost)

    def standing_seats(self, rungs: Ints) -> Ints:
        return np.asarray(sum((self.standing << seat).take(row) for seat, row in enumerate(rungs)))

    def key(self, rungs: Ints) -> Ints:
        """One number for each party."""
        key: Ints = len(self._sheets) ** np.arange(len(rungs), dtype=np.int64) @ rungs
        return key


class Nodes:
    """The states that the solver tells apart, numbered by rising height after the LOST one.

    `actors[seat, node]` may take the next turn, and `patients[seat, node]` may be tended in it.
    """

    actors: Flags
    patients: Flags

    def __init__(self, sheets: Rungs, rungs: Ints, acted: Ints) -> None:
        height = sheets.height.take(rungs).sum(axis=0)
        order = np.argsort(height, kind="stable")
        self._numbers = np.empty(len(order), np.int32)
        self._numbers[order] = np.arange(1, len(order) + 1)
        order = np.append(0, order)
        self.sheets, self.rungs, self.acted = sheets, rungs.take(order, axis=1), acted.take(order)
        self.height = height.take(order)
        self.height[LOST] = -1

    def __len__(self) -> int:
        return len(self.height)

    def holds(self, rungs: Ints) -> bool:
        raise NotImplementedError

    def node(self, rungs: Ints, acted: Ints) -> Ints:
        raise NotImplementedError


class InOrder(Nodes):
    """Nobody passes. A knight who is tended still has this round's turn, so who has acted is part of the state."""

    def __init__(self, sheets: Rungs) -> None:
        sizes, masks = [len(own) for own in sheets.own], np.arange(1 << len(sheets.own))
        require_room(prod(sizes) * len(masks), _MOST_PARTIES)
        parties = np.array(np.meshgrid(*sheets.own, indexing="ij")).reshape(len(sizes), -1)
        standing = sheets.standing_seats(parties)
        turn, same = next_turn(masks[:, None], masks)
        if not sheets.tending:
            same = np.maximum(turn - 1, 0)
        party, acted = np.nonzero((same == masks)[standing] & (standing > 0)[:, None])
        super().__init__(sheets, parties.take(party, axis=1), acted)
        table = np.full((len(standing), len(masks)), LOST, np.int32)
        table[party, acted] = self._numbers
        self._table = np.take_along_axis(table, same[standing], axis=1).ravel()
        self._shares = np.full((len(sizes), len(sheets.height)), -1, np.int32)
        for shares, own, stride in zip(self._shares, sheets.own, strides(sizes), strict=True):
            shares[own] = np.arange(len(own)) * stride * len(masks)
        self.actors = (
            next_turn(sheets.standing_seats(self.rungs), self.acted)[0] == 1 << masks[: len(sizes), None]
        )
        self.patients = ~sheets.standing.take(self.rungs) & sheets.tending

    def holds(self, rungs: Ints) -> bool:
        return all(rung in own for rung, own in zip(rungs, self.sheets.own, strict=True))

    def node(self, rungs: Ints, acted: Ints) -> Ints:
        return self._table.take(sum((s.take(row) for s, row in zip(self._shares, rungs, strict=True)), acted))


class AnyOrder(Nodes):
    """The others can pass until the turn comes to whoever should have it, so a state is just the sorted rungs."""

    def __init__(self, sheets: Rungs) -> None:
        seats, kinds = len(sheets.own), len(sheets.height)
        most = min(prod(map(len, sheets.own)), comb(kinds + seats - 1, seats))
        require_room(most * seats, _MOST_PARTIES)
        parties = np.zeros((0, 1), np.int16)
        for own in sheets.own:
            parties = np.sort([*np.repeat(parties, len(own), axis=1), np.tile(own, parties.shape[1])], axis=0)
            self._keys, first = np.unique(sheets.key(parties), return_index=True)
            parties = parties.take(first, axis=1)
        fighting = sheets.standing_seats(parties) > 0
        super().__init__(sheets, parties[:, fighting], np.zeros(fighting.sum(), np.int64))
        self._table = np.full(len(fighting), LOST, np.int32)
        self._table[fighting] = self._numbers
        unlike, up = np.diff(self.rungs, axis=0, prepend=-1) > 0, sheets.standing.take(self.rungs)
        self.actors, self.patients = unlike & up, unlike & ~up & sheets.tending

    def holds(self, rungs: Ints) -> bool:
        return bool(rungs.min() >= 0 and self.sheets.key(np.sort(rungs)) in self._keys)

    def node(self, rungs: Ints, acted: Ints) -> Ints:
        return self._table.take(np.searchsorted(self._keys, self.sheets.key(np.sort(rungs, axis=0))))
