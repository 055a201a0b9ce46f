"""Hoffman-Karp strategy iteration for states that lead back to one another, with a bound on each side.

The party's strategy is improved until it is the best against the foe's best reply, which gives a lower bound.
The same for the foe gives an upper bound. Each pair of strategies is valued by a linear solve in which endless
play is worth nothing, so a move that only marks time never passes for one that wins.
"""

from typing import NamedTuple

import numpy as np

from affray.games.dragons.solver.arrays import Flags, Floats, Ints
from affray.games.dragons.solver.markov_chain import LEFT, LENGTH, LOSE, ROUNDING, WIN, fixed_point
from affray.kit.solving import OutOfReach

_GAIN = 1e-13
_MOST_SOLVES = 60
_MOST_SWEEPS = 200


class _Valued(NamedTuple):
    """What fixed moves are worth: in rows, as the party's score, and what each other move would gain its maker."""

    rows: Floats
    score: Floats
    gains: Floats


class Cycles:
    """`successors[result, state]` is a row of `values`: one that is solved, or one of `cells`, still zero.

    `chances[side, move, result]` has the party first, `ours` marks the states in which it acts, and `left` is
    its Energy in each.
    """

    def __init__(
        self, values: Floats, cells: Ints, successors: Ints, chances: Floats, ours: Flags, left: Ints
    ) -> None:
        self._size = len(cells)
        self._states = np.arange(self._size)
        self._chances, self._ours, self._left = chances, ours, left
        self._sign = np.where(ours, 1, -1)
        # Each successor's place among the cells, with one more place for all that lie outside.
        places = np.full(len(values), self._size)
        places[cells] = self._states
        self._inside = places[successors]
        self._values, self._successors = values, successors
        self._banked = self._expected((values[:, WIN] - values[:, LOSE]).take(successors))
        self._valued: dict[bytes, _Valued] = {}

    def solve(self) -> tuple[Ints, Floats, float]:
        """The best move and the values in each state, and the width of the bound."""
        party = self._secure(1, self._first_guess())
        foe = self._secure(-1, party)
        best = np.where(self._ours, party, foe)
        lower, upper = self._value(party).score, self._value(foe).score
        # A reply is best only to within rounding, and what it gives away can add up over its length.
        slack = self._slack(party, -1) + self._slack(foe, 1)
        width: float = (upper - lower).max(initial=0.0)
        return best, self._value(best).rows, float(width + slack)

    def _expected(self, after: Floats | Flags) -> Floats:
        """For each move and state, the mean of something that is given for each result and state."""
        both = self._chances @ np.asarray(after, dtype=np.float64)
        return np.asarray(np.where(self._ours, both[0], both[1]))

    def _prospects(self, score: Floats) -> Floats:
        """What each move is worth to the one who makes it."""
        ahead = self._expected(np.append(score, 0.0).take(self._inside))
        return np.asarray(self._sign * (self._banked + ahead))

    def _first_guess(self) -> Ints:
        """A few cheap sweeps of value iteration save most of the linear solves."""
        score = np.zeros(self._size)
        for _ in range(_MOST_SWEEPS):
            prospects = self._prospects(score)
            before, score = score, self._sign * prospects.max(axis=0)
            if np.abs(score - before).max() < 1e-3:
                break
        return np.asarray(prospects.argmax(axis=0))

    def _secure(self, sign: int, moves: Ints) -> Ints:
        """One side's best strategy, with the other's best reply to it."""
        while True:
            while (replied := self._improved(-sign, moves, answered=False)) is not None:
                moves = replied
            if (improved := self._improved(sign, moves, answered=True)) is None:
                return moves
            moves = improved

    def _improved(self, sign: int, moves: Ints, *, answered: bool) -> Ints | None:
        """Better moves for one side, if there are any. If `answered`, the other may change its own in turn."""
        gains, own = self._value(moves).gains, self._sign == sign
        if (better := own & (gains.max(axis=0) > _GAIN)).any():
            return np.where(better, gains.argmax(axis=0), moves)
        # No single move shows the worth of a draw, so look for losing states that play can be kept inside.
        level = gains >= -_GAIN
        if not answered:
            level &= own | (np.arange(len(gains))[:, None] == moves)
        refuge = sign * self._value(moves).score < -_GAIN
        while refuge.any():
            stays = self._expected(np.append(~refuge, True).take(self._inside)) == 0
            kept = refuge & np.where(own, (level & stays).any(axis=0), (~level | stays).all(axis=0))
            if (kept == refuge).all():
                stalling = np.where(own & refuge, (level & stays).argmax(axis=0), moves)
                return stalling if (stalling != moves).any() else None
            refuge = kept
        return None

    def _slack(self, moves: Ints, replier: int) -> float:
        forgone = self._value(moves).gains[:, self._sign == replier].max(initial=0.0)
        return float((forgone + ROUNDING) * max(1.0, self._value(moves).rows[:, LENGTH].max()))

    def _value(self, moves: Ints) -> _Valued:
        key = moves.tobytes()
        if key not in self._valued:
            if len(self._valued) >= _MOST_SOLVES:
                raise OutOfReach("The moves in this duel are too finely balanced for the bounds to meet.")
            rows = self._linear_solve(moves)
            score = rows[:, WIN] - rows[:, LOSE]
            prospects = self._prospects(score)
            self._valued[key] = _Valued(rows, score, prospects - prospects[moves, self._states])
        return self._valued[key]

    def _linear_solve(self, moves: Ints) -> Floats:
        size, chances = self._size, self._chances[np.where(self._ours, 0, 1), moves]
        origins, results = np.nonzero(chances)
        weights, places = chances[origins, results], self._inside[results, origins]
        outside = self._values.take(self._successors[results, origins], axis=0)
        known = np.add.reduceat(outside * weights[:, None], np.searchsorted(origins, self._states))
        known[:, LENGTH] += 1
        ends = np.append(known[:, WIN] + known[:, LOSE] > 0, False)
        while len(more := origins[ends[places] & ~ends[origins]]):
            ends[more] = True
        # Where play can never end, it is a draw on the spot.
        endless = ~ends[:size]
        known[endless], known[endless, LEFT] = 0, self._left[endless]
        inside = ends[origins] & (places < size)
        values = fixed_point(known, origins[inside], places[inside], weights[inside])
        values[endless] = known[endless]
        return values
