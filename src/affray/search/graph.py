"""Every point that a conflict can reach, found by calling the rules once for each move and reading."""

import time
from array import array
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Generic

from affray import limits
from affray.dice.weights import Distribution
from affray.errors import TooLarge
from affray.kit.game import Game
from affray.kit.moves import Exchange
from affray.kit.prompts import Answer, Choice, Roll
from affray.kit.solving import OutOfReach
from affray.kit.state import Outcome, S
from affray.search.walk import Point, Walk, answers, party_picks


@dataclass(frozen=True)
class Budget:
    """When to give up. Points and links bound the memory, and the seconds are this thread's own work."""

    seconds: float
    points: int = limits.SEARCH_POSITIONS
    links: int = limits.SEARCH_LINKS


class Graph(Generic[S]):
    """Points are numbered from the start, 0. Each has some options, and each option links to points by chance.

    Options lie in `first_option[point]:first_option[point + 1]`, and links likewise by `first_link`. A roll that
    follows a roll is a point with one option, and an ending has none.
    """

    def __init__(self, game: Game[S], start: Point[S], budget: Budget) -> None:
        self.numbers: dict[Hashable, int] = {}
        self.endings: dict[int, tuple[Outcome, S]] = {}
        self.first_option, self.first_link = array("q", [0]), array("q", [0])
        self.targets, self.chances = array("q"), array("d")
        self.foes_choose, self.between = array("b"), array("b")
        self.walk = Walk(game)
        self._waiting: list[Point[S] | None] = []
        self._throws: dict[int, tuple[Distribution[Answer], list[Answer], array[float]]] = {}
        self._number(start)
        try:
            self._explore(budget)
        except TooLarge as error:
            raise OutOfReach(str(error)) from None
        self._waiting.clear()

    def _explore(self, budget: Budget) -> None:
        deadline = time.thread_time() + budget.seconds
        for number, point in enumerate(self._waiting):
            assert point
            self._waiting[number] = None
            self.between.append(point[1] is None)
            self.foes_choose.append(self._expand(number, point))
            self.first_option.append(len(self.first_link) - 1)
            if len(self._waiting) > budget.points or len(self.targets) > budget.links:
                raise OutOfReach("This conflict can reach too many positions to keep them all.")
            if time.thread_time() > deadline:
                raise OutOfReach(f"Listing every position would take over {budget.seconds:g} seconds.")

    def _expand(self, number: int, point: Point[S]) -> bool:
        """Add a point's options, and say whether the foes have a choice among them."""
        walk, game = self.walk, self.walk.game
        state, exchange, prompt = point
        if exchange is None:
            outcome = game.outcome(state)
            moves = () if outcome else game.candidates(state)
            if not moves:
                self.endings[number] = outcome or "draw", state
            for move in moves:
                self._option(walk.make(state, move))
            return len(moves) > 1 and not game.party_moves(state)
        if not isinstance(prompt, Choice):
            self._option(point)
            return False
        each = answers(prompt)
        for picks in each:
            self._option(walk.reach(exchange.step(state, Answer(picks=picks))))
        return len(each) > 1 and not party_picks(state, prompt)

    def _option(self, point: Point[S]) -> None:
        state, exchange, prompt = point
        if exchange and isinstance(prompt, Roll):
            self._roll(state, exchange, prompt)
        else:
            self.targets.append(self._number(point))
            self.chances.append(1.0)
        self.first_link.append(len(self.targets))

    def _roll(self, state: S, exchange: Exchange[S], roll: Roll) -> None:
        throws = roll.throws()
        if id(throws) not in self._throws:
            chances = array("d", (ways / throws.total for ways in throws.weights.values()))
            self._throws[id(throws)] = throws, list(throws.weights), chances
        _, each, chances = self._throws[id(throws)]
        number, reach, step = self._number, self.walk.reach, exchange.step
        self.targets.extend([number(reach(step(state, answer))) for answer in each])
        self.chances.extend(chances)

    def _number(self, point: Point[S]) -> int:
        fresh = len(self._waiting)
        number = self.numbers.setdefault(self.walk.key(point), fresh)
        if number == fresh:
            self._waiting.append(point)
        return number
