"""Backward induction for a hunt, from the Showdown back to the next Conflict.

There is an array of values for each Conflict: [Seals left or knight who is down, Clues found, party's conditions].
"""

from collections.abc import Iterator
from itertools import accumulate
from operator import mul
from typing import NamedTuple

import numpy as np

from affray.games.medievalien.rules.seals import after_clue_die, broken
from affray.games.medievalien.solver.factors import CLEAN, COST, FAILURE, RESTED, Floats, Ints
from affray.games.medievalien.solver.fight_plan import solve_fight
from affray.games.medievalien.solver.hunt_states import FACE, LULL, HuntStates, Way
from affray.kit.solving import OutOfReach

HUNT_BUDGET = 8_000_000

_ROUNDING = 1e-13
_NEVER = 1_000


def _require_budget(states: int) -> None:
    if states > HUNT_BUDGET:
        raise OutOfReach(f"This hunt is past the solver's budget of {HUNT_BUDGET:,} states.")


class Fall(NamedTuple):
    """One way for a Conflict's dice to fall, for many states at once, with the Seals and Clues after it."""

    chance: Floats
    result: int
    seals: Ints
    found: Ints


def _marks_away(states: HuntStates) -> Ints:
    """For each party, the least Fatigue that leads to it, from the start or from a Lull."""
    rested = tired = np.zeros(1, np.int16)
    start = np.array(states.party(states.start))
    for seat, each in enumerate(states.conditions):
        ratings = each.rating[:, RESTED:]
        lost = each.rating[:, states.condition(start, seat), None] - ratings
        rested = np.add.outer(rested, (ratings[:, :1] - ratings).sum(axis=0)).ravel()
        tired = np.add.outer(tired, np.where((lost < 0).any(axis=0), _NEVER, lost.sum(axis=0))).ravel()
    return np.minimum(rested, tired)


class HuntValues:
    """`win[place][row, found, column]`, and the `action` that gets it. With no Seal left, it is the Surprise.

    A Conflict marks only so much Fatigue, so a place has a `column` only for the `parties` that can have come about.
    """

    def __init__(self, states: HuntStates) -> None:
        self.states = states
        # One Clue more than can be found is solved too, to say what it would buy.
        self.founds = list(accumulate((planned.clue for planned in states.conflicts), initial=2))
        _require_budget(states.parties)
        away, rows = _marks_away(states), states.down + len(states.names)
        order = np.argsort(away, kind="stable")
        most = max(int(each.fatigue.max()) for each in states.conditions)
        sizes = np.searchsorted(away[order], most * np.arange(len(self.founds)), side="right").tolist()
        _require_budget(states.down * sum(map(mul, self.founds, sizes)))
        self.parties: Ints = order[: sizes[-1]]
        self.column: Ints = np.argsort(order)
        first = solve_fight(states.showdown(0, surprise=False), 2 * self.founds[-1])
        self.fights = [first, *(first.with_clues(found) for found in range(1, self.founds[-1]))]
        self.endings = states.rungs(first.number, *np.meshgrid(np.arange(rows), self.parties, indexing="ij"))
        """[seat, row, column]: the rungs on which the Showdown would open."""
        self.win = [np.empty((rows, *shape)) for shape in zip(self.founds, sizes, strict=True)]
        self.action = [np.full(win.shape, FACE, np.int8) for win in self.win]
        self._meet(self.win[-1])
        self.faced = self.win[-1][min(1, states.seals)].copy()
        for win in self.win[:-1]:
            win[:] = self.win[-1][:, : win.shape[1], : win.shape[2]]
        for place in reversed(range(len(self.win))):
            self._solve(place)

    def _meet(self, win: Floats) -> None:
        states, late = self.states, [0, *range(self.states.down, len(win))]
        ambushed = self.endings[:, late].reshape(len(states.names), -1)
        for found, fight in enumerate(self.fights):
            win[:, found] = fight.wins(fight.terms, self.endings[:, 0])
            win[late, found] = fight.wins(states.showdown(found, surprise=True), ambushed).reshape(
                len(late), -1
            )

    def _solve(self, place: int) -> None:
        states, hunting = self.states, slice(1, self.states.down)
        win, action = self.win[place][hunting], self.action[place][hunting]
        left, found, column = np.ogrid[hunting, : win.shape[1], : win.shape[2]]
        party = self.parties.take(column)
        for number, way in enumerate(states.ways[place], LULL + 1):
            _keep_better(win, action, self.worth(place, way, left, found, party), number)
        # A rested party gains nothing by a Lull, so its values are final already.
        _keep_better(win, action, self.win[place][broken(left), found, 0], LULL)

    def readings(self, way: Way, left: Ints, found: Ints, party: Ints) -> Iterator[Fall]:
        condition = self.states.condition(party, way.knight)
        for clue in (False, True) if way.seek else (False,):
            seals, clues = after_clue_die(left, found, found=clue) if way.seek else (left, found)
            for result in (FAILURE, COST, CLEAN):
                yield Fall(way.chances[int(clue), result, condition], result, seals, clues)

    def _later(self, place: int, row: Ints, found: Ints, party: Ints) -> Floats:
        win = self.win[place + 1]
        return np.asarray(win.take((row * win.shape[1] + found) * win.shape[2] + self.column.take(party)))

    def _marked(
        self, place: int, seat: int, result: int, attribute: int, seals: Ints, found: Ints, party: Ints
    ) -> Floats:
        row, marked, _ = self.states.marked(seat, result, attribute, seals, party)
        return self._later(place, row, found, marked)

    def _paid(self, place: int, seat: int, seals: Ints, found: Ints, party: Ints) -> Floats:
        """[Attribute, ...]: the chance to win with a cost's Fatigue there."""
        attributes = range(len(self.states.conditions[seat].attributes))
        return np.array([self._marked(place, seat, COST, each, seals, found, party) for each in attributes])

    def worth(self, place: int, way: Way, left: Ints, found: Ints, party: Ints) -> Floats:
        total = np.zeros(np.broadcast_shapes(left.shape, found.shape, party.shape))
        for chance, result, seals, clues in self.readings(way, left, found, party):
            if result == FAILURE:
                total += chance * self._marked(place, way.knight, FAILURE, way.attribute, seals, clues, party)
            elif result == COST:
                total += chance * self._paid(place, way.knight, seals, clues, party).max(axis=0)
            else:
                total += chance * self._later(place, seals, clues, party)
        return total

    def placing(self, place: int, seat: int, seals: Ints, found: Ints, party: Ints) -> Ints:
        """Where a cost's Fatigue is best. The usual Attribute wins a tie."""
        wins = self._paid(place, seat, seals, found, party)
        usual = self.states.conditions[seat].safest[self.states.condition(party, seat)]
        return np.asarray(np.argmax(wins + _ROUNDING * (np.arange(len(wins))[:, None] == usual), axis=0))


def _keep_better(win: Floats, action: Ints, other: Floats, number: int) -> None:
    better = other > win + _ROUNDING
    np.copyto(win, other, where=better)
    action[better] = number
