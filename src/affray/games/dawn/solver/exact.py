"""The exact chance to win from every state of a conflict with one opponent, or of a timed test.

A roll changes only the roller's track and the opposition, so it is one small matrix on one axis of the party's
states. Those are kept with the roller's axis first and the others in turn order, which makes each roll a
single matrix product. Nothing ever gets better, so a fixed number of sweeps is exact.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import prod
from typing import TypeVar

import numpy as np

from affray.games.dawn.rules.complications import steps_to
from affray.games.dawn.rules.ladder import LARGEST
from affray.games.dawn.solver.chances import Floats, Ints, Matchups
from affray.games.dawn.solver.model import STEPS, Clock, Model, Next, Obstacle, course, goes_out
from affray.games.dawn.solver.transitions import Track, most_dice, roll_effects
from affray.kit.solving import OutOfReach

STATE_BUDGET = 25_000_000
"""Pairs of a state and a move. A track of over 32 states counts for more, as its matrices cost more."""
OPPOSITION_BUDGET = 5_000
TRACK_BUDGET = 250
_MATRIX_BUDGET = 20_000_000
_SWEEPS = steps_to(LARGEST) + 1
_WORTH_BUYING = 1e-12

T = TypeVar("T")


@dataclass(frozen=True)
class Forecast:
    outcomes: dict[str, float]
    length: float
    toll: dict[str, float]


def _from_turn(items: Sequence[T], turn: int) -> list[T]:
    return [*items[turn:], *items[:turn]]


class Solved:
    """It also holds the states with one more CP each and one more beat, to say what those are worth."""

    def __init__(self, model: Model) -> None:
        if len(model.obstacles) > 1:
            raise OutOfReach("There is no exact method for several opponents.")
        terms, (start,) = model.terms, model.obstacles
        starts = [start, replace(start, beats=start.beats + 1)] if isinstance(start, Clock) else [start]
        self.terms, self.course = terms, course(starts, terms.rulings, OPPOSITION_BUDGET)
        rolls = self._longest() + _SWEEPS
        self.tracks = [
            Track(terms, fighter, complication, cp + 1, rolls)
            for fighter, complication, cp in zip(terms.fighters, model.complications, model.cp, strict=True)
        ]
        self._size = prod(track.size for track in self.tracks)
        self._require_budget()
        self._matchups = Matchups(terms.by_effect)
        self._effects = roll_effects(terms, max(map(most_dice, terms.fighters)))
        self._matrices: dict[object, list[Floats]] = {}
        self.places = {obstacle: place for place, obstacle in enumerate(self.course)}
        self.choices = np.zeros((len(self.course), len(self.tracks), self._size), dtype=np.uint8)
        won = np.ones(self._size)
        won[-1] = terms.timed  # with the whole party out, a fight is only drawn
        self._values: dict[Next, list[Floats]] = {"win": [won] * len(self.tracks), "lose": [0 * won]}
        for obstacle in self.course:
            self._solve(obstacle)

    def _longest(self) -> int:
        """The most rolls that can change the opposition."""
        rolls: dict[Next, int] = {}
        for obstacle, following in self.course.items():
            rolls[obstacle] = 1 + max(rolls.get(each, 0) for each in following)
        return max(rolls.values())

    def _require_budget(self) -> None:
        if (widest := max(self.tracks, key=lambda track: track.size)).size > TRACK_BUDGET:
            raise OutOfReach(
                f"The CP and complications of {widest.fighter.name} make {widest.size:,} states, "
                f"and the solver's budget is {TRACK_BUDGET} for one character."
            )
        moves = [(len(track.fighter.purchases), track.size) for track in self.tracks]
        work = len(self.course) * self._size * sum(count * max(size, 32) for count, size in moves) // 32
        pools = len({(each.dice, each.complication) for each in self.course})
        cells = 5 * pools * sum(count * max(size, 32) ** 2 for count, size in moves)
        if work > STATE_BUDGET or cells > _MATRIX_BUDGET:
            raise OutOfReach(
                f"This conflict is past the solver's budget of {STATE_BUDGET:,} states and moves."
            )

    def _rolls(self, obstacle: Obstacle, turn: int) -> list[list[tuple[Next, Floats]]]:
        """For each purchase, the matrix that goes with each next state of the opposition."""
        track, following = self.tracks[turn], list(dict.fromkeys(self.course[obstacle]))
        kinds = tuple(map(following.index, self.course[obstacle]))
        key = (turn, obstacle.dice, obstacle.complication, kinds)
        if key not in self._matrices:
            self._matrices[key] = [
                track.transitions(purchase, obstacle, np.array(kinds), self._matchups, self._effects)
                for purchase in track.fighter.purchases
            ]
            if obstacle in following:
                self._matrices[key][0][following.index(obstacle), -1, -1] = (
                    1  # one who is out passes the turn
                )
        return [list(zip(following, matrices, strict=True)) for matrices in self._matrices[key]]

    def _later(self, following: Next, turn: int) -> Floats:
        """The chances to win once this turn is over, by the roller's state (row) and the others' (column)."""
        values = self._values[following]
        return values[(turn + 1) % len(values)].reshape(-1, self.tracks[turn].size).T

    def _solve(self, obstacle: Obstacle) -> None:
        turns = range(len(self.tracks))
        rolls = [self._rolls(obstacle, turn) for turn in turns]
        onward = [
            [
                sum(matrix @ self._later(each, turn) for each, matrix in roll if each != obstacle)
                for roll in rolls[turn]
            ]
            for turn in turns
        ]
        values = self._values[obstacle] = [np.zeros(self._size) for _ in turns]
        sweeps = _SWEEPS if obstacle in self.course[obstacle] else 1
        for sweep in range(1, sweeps + 1):
            for turn in reversed(turns):
                later = self._later(obstacle, turn)
                wins = [
                    np.ravel(sum((matrix @ later for each, matrix in roll if each == obstacle), start=known))
                    for roll, known in zip(rolls[turn], onward[turn], strict=True)
                ]
                best = wins[0]
                for purchase, win in enumerate(wins[1:], 1):
                    if sweep == sweeps:
                        self.choices[self.places[obstacle], turn, win > best + _WORTH_BUYING] = purchase
                    best = np.maximum(best, win)
                values[turn] = best

    def covers(self, model: Model) -> bool:
        same = model.terms == self.terms and len(model.obstacles) == 1 and model.obstacles[0] in self.course
        return same and all(map(Track.holds, self.tracks, model.complications, model.cp))

    def index(self, turn: int, complications: Sequence[Ints | int], cp: Sequence[Ints | int]) -> Ints:
        """Where the party's state is, on this turn."""
        index = np.zeros((), dtype=np.intp)
        for track, die, points in _from_turn(list(zip(self.tracks, complications, cp, strict=True)), turn):
            index = index * track.size + track.state(die, points)
        return index

    def win(self, model: Model) -> float:
        index = self.index(model.turn, model.complications, model.cp)
        return min(float(self._values[model.obstacles[0]][model.turn][index]), 1.0)

    def best(self, model: Model) -> int:
        index = self.index(model.turn, model.complications, model.cp)
        return int(self.choices[self.places[model.obstacles[0]], model.turn, index])

    def wins(self, model: Model) -> list[float]:
        """The chance to win after each purchase, which is 0 for one that cannot be paid for."""
        turn = model.turn
        index = int(self.index(turn, model.complications, model.cp))
        own, others = divmod(index, self._size // self.tracks[turn].size)
        return [
            min(float(sum(matrix[own] @ self._later(each, turn)[:, others] for each, matrix in roll)), 1.0)
            for roll in self._rolls(model.obstacles[0], turn)
        ]

    def forecast(self, model: Model) -> Forecast:
        """Follow best play forwards from a state, carrying the chance of being in each."""
        count = len(self.tracks)
        chances: defaultdict[Next, Floats] = defaultdict(lambda: np.zeros((count, self._size)))
        chances[model.obstacles[0]][model.turn, self.index(model.turn, model.complications, model.cp)] = 1
        length = 0.0
        for obstacle in filter(chances.__contains__, reversed(self.course)):
            here = chances[obstacle]
            for turn in [*range(count)] * (_SWEEPS if obstacle in self.course[obstacle] else 1):
                now, here[turn] = here[turn].copy(), 0
                chances["lose"][0, -1] += now[-1]
                now[-1] = 0
                shape = (self.tracks[turn].size, -1)
                length += float(now.reshape(shape)[:-1].sum())
                for purchase, roll in enumerate(self._rolls(obstacle, turn) if now.any() else ()):
                    buying = (now * (self.choices[self.places[obstacle], turn] == purchase)).reshape(shape)
                    for each, matrix in roll:
                        chances[each][(turn + 1) % count] += (buying.T @ matrix).ravel()
            chances["lose"][0, -1] += chances.pop(obstacle)[:, -1].sum()
        won, lost = chances["win"], chances["lose"]
        draw = 0.0 if self.terms.timed else float(won[:, -1].sum())
        outcomes = {"win": self.win(model), "lose": min(float(lost.sum()), 1.0), "draw": draw}
        return Forecast(outcomes, length, self._toll(model, won + lost))

    def _toll(self, model: Model, ends: Floats) -> dict[str, float]:
        toll = {STEPS: 0.0}
        for place, (track, before) in enumerate(zip(self.tracks, model.complications, strict=True)):
            chances = np.zeros(track.size)
            for turn, ended in enumerate(ends):
                sizes = [each.size for each in _from_turn(self.tracks, turn)]
                ahead = prod(sizes[: (place - turn) % len(sizes)])
                chances += ended.reshape(ahead, track.size, -1).sum(axis=(0, 2))
            steps = [steps_to(die) - steps_to(before) for die in track.complication_in_each().tolist()]
            toll[STEPS] += float(chances @ steps)
            toll[goes_out(track.fighter.name)] = float(chances[-1]) if before < LARGEST else 0.0
        return toll
