"""Whole conflicts played step by step through the real engine."""

import random
from typing import Any

from affray.analysis.planner import Planner
from affray.dice.sources import Dice
from affray.kit.moves import Move
from affray.kit.position import Position
from affray.kit.prompts import Answer, Roll
from affray.kit.solving import Policy, Tally

LONGEST = 5_000
"""A conflict that lasts more exchanges than this counts as endless, and so as a draw."""


class Playout:
    """Plays every seat under one policy, with dice and random moves from one seed."""

    def __init__(self, policy: Policy, seed: int, planner: Planner | None = None) -> None:
        self._policy = policy
        self._planner = planner or Planner()
        self._dice = Dice(seed)
        self._random = random.Random(f"moves {seed}")

    def tally(self, start: Position[Any], runs: int, first: Move[Any] | None = None) -> Tally:
        analyst, total = start.game.analyst(), Tally()
        for _ in range(runs):
            end, length = self.conflict(start, first)
            total += Tally(1, {end.outcome or "draw": 1}, length, analyst.toll(start.state, end.state))
        return total

    def conflict(self, position: Position[Any], first: Move[Any] | None = None) -> tuple[Position[Any], int]:
        """The final position, and the number of exchanges that led to it."""
        position, length = self._finish_open(position), 0
        while position.outcome is None and length < LONGEST:
            move = first if first and not length else self._move(position)
            position = self._finish_open(position.begin(position.check(move), 1)[0])
            length += 1
        return position, length

    def _move(self, position: Position[Any]) -> Move[Any]:
        if self._policy == "best":
            return self._planner.best_move(position)
        candidates = position.game.candidates(position.state)
        return candidates[0] if self._policy == "simple" else self._random.choice(candidates)

    def _finish_open(self, position: Position[Any]) -> Position[Any]:
        while position.open:
            number = min(position.open)
            position, _ = position.answer(number, self._answer(position, number))
        return position

    def _answer(self, position: Position[Any], number: int) -> Answer:
        prompt = position.ask(number)
        if isinstance(prompt, Roll):
            return Answer(faces=tuple(self._dice.roll(hand.dice) for hand in prompt.hands))
        if self._policy == "best":
            return Answer(picks=self._planner.best_picks(position, number, prompt))
        if self._policy == "random" and prompt.tactical:
            return Answer(picks=(self._random.choice(prompt.options).value,))
        return Answer(picks=prompt.default)
