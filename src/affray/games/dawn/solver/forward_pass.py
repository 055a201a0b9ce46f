"""The forward pass of the Markov chain that best play makes: how it ends, how long it lasts and what it costs.

The chance of being in each state is laid out as the values of `value_iteration` are.
"""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from affray.games.dawn.rules.ladder import LARGEST
from affray.games.dawn.solver.chances import Flags, Floats
from affray.games.dawn.solver.model import LOST, STEPS, STEPS_WORSE, WON, Front, Standing, goes_out
from affray.games.dawn.solver.stages import Next
from affray.games.dawn.solver.value_iteration import SETTLED, ValueIteration

UNSETTLED = SETTLED * 5_000
"""The analysis calls a conflict of more exchanges endless, so unsettled sweeps can add up over no more."""
_NEGLIGIBLE = 1e-9


@dataclass(frozen=True)
class Forecast:
    """`error` is the most that unsettled sweeps, and the CP and opportunities past the count, could add."""

    outcomes: dict[str, float]
    error: float
    length: float
    toll: dict[str, float]
    out: dict[str, float]


class _Flow:
    """The chance of being in each state, as it drains into the two ends."""

    def __init__(self, solved: ValueIteration, start: Standing) -> None:
        self._solved, space = solved, solved.space
        self.chances: defaultdict[Next, Floats] = defaultdict(lambda: np.zeros(space.shape))
        self.chances[start.front].flat[solved.index(start)] = 1
        self.length, downhill = 0.0, solved.terms.only_worsens
        self.error = 0.0 if downhill else UNSETTLED
        self._at_top = None if downhill else self._counted_no_further()
        for stage in reversed(solved.course.stages):
            left = 0.0 if downhill else _NEGLIGIBLE
            while sum(self.chances[front].sum() for front in stage if front in self.chances) > left:
                for front in filter(self.chances.__contains__, reversed(stage)):
                    self._take_turn(front, self.chances.pop(front))
            for front in stage:
                self.chances.pop(front, None)

    def _counted_no_further(self) -> Flags:
        space = self._solved.space
        at_top = np.zeros(space.shape, dtype=bool)
        at_top[-1] = space.bank > 0
        for place, track in enumerate(space.tracks):
            if track.top is not None:
                at_top |= space.along(place, track.cp) == track.top
        return at_top

    def _take_turn(self, front: Front, now: Floats) -> None:
        solved, space = self._solved, self._solved.space
        choices = solved.choices[solved.places[front]].reshape(space.shape)
        self.chances[LOST][solved.over] += now[solved.over]
        now[solved.over] = 0
        if self._at_top is not None:
            self.error += float(now[self._at_top] @ (1 - solved.values[front][self._at_top]))
        flat = now.reshape(-1)
        preparing = np.flatnonzero((choices > 0) & (choices <= len(space.preps)))
        while len(moving := preparing[flat[preparing] > 0]):
            chances, flat[moving] = flat[moving], 0
            for prep, after in enumerate(space.prepared, 1):
                these = choices.flat[moving] == prep
                np.add.at(flat, after[moving[these]], chances[these])
        if (passing := now * (choices == 0)).any():
            self.chances[solved.course.passed(front)] += passing
        self.length += float(now.sum() - passing.sum())
        defends = solved.terms.round[front.turn].kind == "defend"
        for roll in solved.rolls[front]:
            theirs = now * (space.worst_off == roll.fighter) if defends else now
            chosen = space.turned(roll.fighter, choices)[:, None] == np.reshape(roll.options, (-1, 1, 1, 1))
            if (rolling := space.turned(roll.fighter, theirs)[:, None] * chosen).any():
                for each, matrix in zip(roll.bout.following, roll.matrices, strict=True):
                    self.chances[each] += space.carried(roll.fighter, matrix, rolling)


def forecast(solved: ValueIteration, start: Standing) -> Forecast:
    flow, space = _Flow(solved, start), solved.space
    won, lost = flow.chances[WON], flow.chances[LOST]
    draw = 0.0 if solved.terms.timed else float(won[solved.over].sum())
    win = solved.win(start)
    lose = min(float(lost.sum()), 1.0) if solved.terms.only_worsens else max(1 - win - draw, 0.0)
    toll, out, ended = {STEPS: 0.0}, {}, won + lost
    for place, (track, own) in enumerate(zip(space.tracks, start.party, strict=True)):
        chances = space.turned(place, ended).sum(axis=(2, 3)).ravel()
        toll[STEPS] += float(chances @ STEPS_WORSE[own.complication, track.complication])
        out[track.fighter.name] = min(float(chances[track.complication == LARGEST].sum()), 1.0)
        toll[goes_out(track.fighter.name)] = out[track.fighter.name] if own.complication < LARGEST else 0.0
    return Forecast({"win": win, "lose": lose, "draw": draw}, flow.error, flow.length, toll, out)
