"""Whole conflicts played step by step by the real rules."""

import random
from typing import Generic

from affray.dice.sources import Dice
from affray.kit.game import Game
from affray.kit.moves import Exchange, Move
from affray.kit.prompts import Answer, Choice, Roll
from affray.kit.solving import Runs
from affray.kit.state import S
from affray.search.reckoning import reckon
from affray.search.walk import LONGEST, Point, Walk, answers


class Player(Generic[S]):
    """Plays every seat. This one keeps to the simple policy."""

    def __init__(self, game: Game[S]) -> None:
        self.game = game

    def move(self, state: S) -> Move[S] | None:
        return next(iter(self.game.candidates(state)), None)

    def picks(self, state: S, exchange: Exchange[S], choice: Choice) -> tuple[str, ...]:
        return choice.default

    def luck(self, point: Point[S], after: Point[S], dice: Dice) -> float:
        """What a roll adds to `Runs.luck`."""
        return 0


class RandomPlayer(Player[S]):
    def __init__(self, game: Game[S], seed: int) -> None:
        super().__init__(game)
        self._random = random.Random(f"moves {seed}")

    def move(self, state: S) -> Move[S] | None:
        moves = self.game.candidates(state)
        return self._random.choice(moves) if moves else None

    def picks(self, state: S, exchange: Exchange[S], choice: Choice) -> tuple[str, ...]:
        return self._random.choice(answers(choice))


class Playout(Generic[S]):
    """The dice come from one seed."""

    def __init__(self, player: Player[S], seed: int) -> None:
        self._player, self._dice, self._spare = player, Dice(seed), Dice(seed + 1)
        self.walk = Walk(player.game)

    def runs(self, start: Point[S], runs: int) -> Runs:
        game = self.walk.game
        ends, lengths, luck = zip(*(self.conflict(start) for _ in range(runs)), strict=True)
        outcomes, reckoned = [game.outcome(end) for end in ends], reckon(game, start[0], ends)
        won, lost = ([outcome == goal for outcome in outcomes] for goal in ("win", "lose"))
        return Runs(won, lost, lengths, reckoned.toll, reckoned.out, luck=luck if any(luck) else None)

    def conflict(self, point: Point[S], longest: int = LONGEST) -> tuple[S, int, float]:
        """The last state, the number of exchanges begun on the way to it, and the luck of their rolls."""
        walk, player, length, luck = self.walk, self._player, 0, 0.0
        while True:
            state, exchange, prompt = point
            if exchange and isinstance(prompt, Roll):
                faces = tuple(self._dice.roll(hand.dice) for hand in prompt.hands)
                before, point = point, walk.reach(exchange.advance(state, Answer(faces)))
                luck += player.luck(before, point, self._spare)
            elif exchange and isinstance(prompt, Choice):
                point = walk.reach(
                    exchange.advance(state, Answer(picks=player.picks(state, exchange, prompt)))
                )
            elif length < longest and walk.game.outcome(state) is None and (move := player.move(state)):
                point, length = walk.make(state, move), length + 1
            else:
                return state, length, luck
