"""Good play where the best is out of reach: try each move for one exchange, and value where it leads."""

from collections.abc import Callable, Hashable, Sequence
from functools import partial
from typing import Any, Generic

from affray.analysis.default_analyst.values import WORTH
from affray.analysis.default_analyst.walk import Point, Walk, answers, party_picks
from affray.dice.sources import Dice
from affray.errors import TooLarge
from affray.kit.game import Game
from affray.kit.moves import Exchange, Move, Step
from affray.kit.prompts import Answer, Choice, Roll
from affray.kit.simple.throws import Throw, resolved
from affray.kit.state import S

_MOST_READINGS = 40
_DRAWS = 16
_DEEPEST = 6
_REMEMBERED = 50_000
_MOST_MOVES = 24


class LookAhead(Generic[S]):
    """Every value is the party's, and depends on its point alone, so the same dice always bring the same play."""

    def __init__(self, game: Game[S], estimate: Callable[[S], float]) -> None:
        self.walk, self._estimate = Walk(game), estimate
        self._known: dict[Hashable, float] = {}

    def moves(self, state: S) -> list[tuple[Move[S], float]]:
        """The first candidates with their values, the chooser's best first."""
        tried = self._tried(state)
        if self._stalls(tried[0][2]):
            tried.sort(key=lambda each: each[2][1] is None)
        return [(move, value) for move, value, _ in tried]

    def _tried(self, state: S) -> list[tuple[Move[S], float, Point[S]]]:
        walk, game = self.walk, self.walk.game
        moves = [walk.filled(state, move) for move in game.candidates(state)[:_MOST_MOVES]]
        points = [walk.reach(move.begin(state)) for move in moves]
        order = _order([self.value(point) for point in points], game.party_moves(state))
        return [(moves[place], value, points[place]) for place, value in order]

    def _stalls(self, point: Point[S]) -> bool:
        """Whether play would go on from here with no dice, as a rough value can have everyone pass for ever."""
        game = self.walk.game
        for _ in range(len(point[0].characters) + 2):
            if point[1] or game.outcome(point[0]) or not game.candidates(point[0]):
                return False
            point = self._tried(point[0])[0][2]
        return True

    def picks(self, state: S, exchange: Exchange[S], choice: Choice) -> list[tuple[tuple[str, ...], float]]:
        each = answers(choice)
        values = [self.value(self.walk.reach(exchange.advance(state, Answer(picks=picks)))) for picks in each]
        order = _order(values, party_picks(state, choice))
        return [(each[place], value) for place, value in order]

    def forget(self) -> None:
        self._known.clear()

    def luck(self, point: Point[S], after: Point[S], dice: Dice) -> float:
        """How much better a roll went than it was expected to. This averages zero."""
        return self.value(after) - self._expected(point, 0, dice)

    def value(self, point: Point[S], depth: int = 0) -> float:
        state, exchange, prompt = point
        if exchange is None and (outcome := self.walk.game.outcome(state)):
            return WORTH[outcome]
        if depth > _DEEPEST:  # rolls that can follow one another for ever
            return self.value((self.walk.game.settle(state).state, None, None))
        key = self.walk.key(point), depth if exchange else 0
        if (known := self._known.get(key)) is not None:
            return known
        if exchange is None:
            value = self._estimate(state)
        elif isinstance(prompt, Choice):
            steps = (exchange.advance(state, Answer(picks=picks)) for picks in answers(prompt))
            best = max if party_picks(state, prompt) else min
            value = best(self.value(self.walk.reach(step), depth + 1) for step in steps)
        else:
            value = self._expected(point, depth + 1, None)
        if len(self._known) > _REMEMBERED:
            self.forget()
        self._known[key] = value
        return value

    def _expected(self, point: Point[S], depth: int, dice: Dice | None) -> float:
        """Over every reading if there are few. Otherwise over some throws: of these dice, or the same each time."""
        if steps := _few_readings(point):
            return sum(chance * self.value(self.walk.reach(step), depth) for step, chance in steps)
        dice = dice or Dice(0)
        return sum(self.value(self.walk.throw(point, dice), depth) for _ in range(_DRAWS)) / _DRAWS


def _few_readings(point: Point[Any]) -> list[tuple[Step[Any], float]]:
    """Only exact weights will do, or a run's luck would not average zero."""
    state, exchange, roll = point
    assert exchange and isinstance(roll, Roll)
    follow: Callable[[Any, Any], Step[Any]]
    try:
        if isinstance(exchange, Throw):
            readings = [exchange.dice(state)]
            throws, follow = readings[0].weighed().chances, partial(resolved, exchange)
        elif all(hand.reading or len(hand.dice) < 3 for hand in roll.hands):
            readings, throws, follow = [*roll.readings()], roll.throws(), exchange.advance
        else:
            return []
    except TooLarge:
        return []
    if len(throws) > _MOST_READINGS or any(reading.weighed().method == "sampled" for reading in readings):
        return []
    return [(follow(state, each), ways / throws.total) for each, ways in throws.weights.items()]


def _order(values: Sequence[float], party: bool) -> list[tuple[int, float]]:
    sign = -1 if party else 1
    return sorted(enumerate(values), key=lambda each: round(sign * each[1], 12))
