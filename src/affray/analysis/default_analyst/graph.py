"""Every point that a conflict can reach, found by calling the rules once for each move and reading."""

from array import array
from collections.abc import Collection, Hashable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Generic

from affray import limits
from affray.analysis.default_analyst.walk import Point, Walk, answers, party_picks
from affray.errors import TooLarge
from affray.kit.game import Game
from affray.kit.moves import Step
from affray.kit.prompts import Answer, Choice, Roll
from affray.kit.readings import Reading, Weighed
from affray.kit.simple.throws import Action, Decision, Throw
from affray.kit.solving import OutOfReach
from affray.kit.state import Outcome, S

_ROLLS_AT_ONCE = 2
_FEW_READINGS = 3
# The unit of work is to resolve one reading of a Throw. Any other exchange tells its story at each step.
_MOVE_WORK, _STEP_WORK = 2, 20
_SEEN_ENOUGH, _FAR_OVER = 0.02, 2
"""Once this share of the work is done, give up if the points in sight would take so many times the whole."""


@dataclass(frozen=True)
class Budget:
    """When to give up. Work is counted and not timed, so that every machine gives the same answer."""

    work: float = limits.SEARCH_WORK
    points: int = limits.SEARCH_POSITIONS


class Graph(Generic[S]):
    """Points are numbered from the start, 0. Each has some options, and each option links to points by chance.

    Options lie in `first_option[point]:first_option[point + 1]`, and links likewise by `first_link`. A roll that
    follows a roll may be a point with one option, and an ending has none. `out` has who is out at each.
    """

    def __init__(self, game: Game[S], start: Point[S], budget: Budget) -> None:
        self.numbers: dict[Hashable, int] = {}
        self.endings: dict[int, tuple[Outcome, S]] = {}
        self.first_option, self.first_link = array("q", [0]), array("q", [0])
        self.targets, self.chances = array("q"), array("d")
        self.foes_choose, self.between = array("b"), array("b")
        self.out: list[Collection[str]] = []
        self.doubt = 0.0
        """How far out the chances of one option's links can be, because of the roll that is most `doubtful`."""
        self.doubtful: Weighed | None = None
        self.walk, self._work = Walk(game), 0
        self._waiting: list[Point[S] | None] = []
        self._unsettled: dict[Hashable, int] = {}
        self._number(start, self.walk.key(start))
        try:
            self._explore(budget)
        except TooLarge as error:
            raise OutOfReach(str(error)) from None
        self._waiting, self._unsettled = [], {}

    def _explore(self, budget: Budget) -> None:
        for number, point in enumerate(self._waiting):
            assert point
            self._waiting[number] = None
            if len(self._unsettled) > budget.points:
                self._unsettled.clear()
            self.between.append(point[1] is None)
            self.out.append((point[1] is None and self.walk.game.out(point[0])) or ())
            self.foes_choose.append(self._expand(number, point))
            self.first_option.append(len(self.first_link) - 1)
            if len(self._waiting) > budget.points:
                raise OutOfReach("This conflict can reach too many positions to keep them all.")
            in_sight = self._work * len(self._waiting) / (number + 1)
            hopeless = self._work > _SEEN_ENOUGH * budget.work and in_sight > _FAR_OVER * budget.work
            if hopeless or self._work > budget.work:
                raise OutOfReach("Listing every position would take too long.")

    def _expand(self, number: int, point: Point[S]) -> bool:
        """Add a point's options, and say whether the foes have a choice among them."""
        game, (state, exchange, prompt) = self.walk.game, point
        if exchange is None:
            outcome = game.outcome(state)
            moves = () if outcome else game.candidates(state)
            if not moves:
                self.endings[number] = outcome or "draw", state
            for move in (self.walk.filled(state, each) for each in moves):
                # A plain Action begins with no more than its narration and its own roll.
                if isinstance(move, Action) and type(move).begin is Action.begin:
                    self._work += _MOVE_WORK
                    self._option(Step(state, (), move))
                else:
                    self._work += _STEP_WORK
                    self._option(move.begin(state))
            return len(moves) > 1 and not game.party_moves(state)
        if not isinstance(prompt, Choice):
            self._option(Step(state, (), exchange))
            return False
        each = answers(prompt)
        self._work += len(each) * (_MOVE_WORK if isinstance(exchange, Decision) else _STEP_WORK)
        for picks in each:
            self._option(exchange.advance(state, Answer(picks=picks)))
        return len(each) > 1 and not party_picks(state, prompt)

    def _option(self, step: Step[S]) -> None:
        self._link(step, 1.0, _ROLLS_AT_ONCE)
        self.first_link.append(len(self.targets))

    def _link(self, step: Step[S], chance: float, rolls: int) -> None:
        """Link the newest option to wherever a step leads within so many more rolls."""
        fallen = self._rolled(step) if rolls else None
        if fallen is None:
            self.targets.append(self._settled(step.state) if step.then is None else self._reached(step))
            self.chances.append(chance)
            return
        # Many readings may lead to one next roll, which as a point of its own is then thrown only once.
        further = rolls - 1 if len(fallen) <= _FEW_READINGS else 0
        for after, share in fallen:
            if isinstance(after, Step):
                self._link(after, chance * share, further)
            else:
                self.targets.append(self._settled(after))
                self.chances.append(chance * share)

    def _rolled(self, step: Step[S]) -> list[tuple[Any, float]] | None:
        """What follows from each reading, with its chance, if the step has come to a roll."""
        state, exchange = step.state, step.then
        if isinstance(exchange, Throw):
            weighed, shares = _shares(exchange.dice(state))
            self._note(weighed)
            self._work += len(shares)
            return [(exchange.resolve(state, read), share) for read, share in shares]
        if exchange is None or not isinstance(roll := exchange.ask(state), Roll):
            return None
        throws = roll.throws()
        self._work += _STEP_WORK * len(throws)
        for reading in roll.readings():
            self._note(reading.weighed())
        return [
            (exchange.advance(state, answer), ways / throws.total) for answer, ways in throws.weights.items()
        ]

    def _note(self, weighed: Weighed) -> None:
        if weighed.drawn:
            raise OutOfReach("A roll can fall in too many ways to weigh each one.")
        if _ROLLS_AT_ONCE * weighed.error > self.doubt:
            self.doubt, self.doubtful = _ROLLS_AT_ONCE * weighed.error, weighed

    def _settled(self, state: S) -> int:
        """Most exchanges end in a state that is known, so it is looked for before the rules settle it."""
        game = self.walk.game
        key = game.essence(state)
        number = self.numbers.get(key)
        if number is None:
            number = self._unsettled.get(key)
        if number is None:
            settled = game.settle(state).state
            if settled is state:
                return self._number((state, None, None), key)
            number = self._unsettled[key] = self._number((settled, None, None), game.essence(settled))
        return number

    def _reached(self, step: Step[S]) -> int:
        point = self.walk.reach(step)
        return self._number(point, self.walk.key(point))

    def _number(self, point: Point[S], key: Hashable) -> int:
        fresh = len(self._waiting)
        number = self.numbers.setdefault(key, fresh)
        if number == fresh:
            self._waiting.append(point)
        return number


@lru_cache(maxsize=4096)
def _shares(reading: Reading[Any]) -> tuple[Weighed, list[tuple[Any, float]]]:
    weighed = reading.weighed()
    return weighed, [(read, ways / weighed.chances.total) for read, ways in weighed.chances.weights.items()]
