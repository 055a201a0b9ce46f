"""Whole conflicts played step by step by the real rules."""

import random
from typing import Generic, NamedTuple

from affray.analysis.default_analyst.toll import reckon, standing_party
from affray.analysis.default_analyst.walk import LONGEST, Point, Walk, answers, party_picks
from affray.dice.sources import Dice
from affray.kit.game import Game
from affray.kit.moves import Exchange, Move
from affray.kit.prompts import Answer, Choice, Roll
from affray.kit.solving import Runs
from affray.kit.state import S


class Player(Generic[S]):
    """Plays every seat. This one keeps to the simple policy."""

    def __init__(self, game: Game[S]) -> None:
        self.game = game

    def move(self, state: S) -> Move[S] | None:
        return self.game.ordinary_move(state)

    def picks(self, state: S, exchange: Exchange[S], choice: Choice) -> tuple[str, ...]:
        return self.game.ordinary_picks(state, exchange, choice)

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


class Sides(Player[S]):
    """One player for the party, and another for its foes."""

    def __init__(self, party: Player[S], foes: Player[S]) -> None:
        super().__init__(party.game)
        self._party, self._foes = party, foes

    def move(self, state: S) -> Move[S] | None:
        if not self.game.candidates(state):
            return None
        return (self._party if self.game.party_moves(state) else self._foes).move(state)

    def picks(self, state: S, exchange: Exchange[S], choice: Choice) -> tuple[str, ...]:
        return (self._party if party_picks(state, choice) else self._foes).picks(state, exchange, choice)

    def luck(self, point: Point[S], after: Point[S], dice: Dice) -> float:
        return self._party.luck(point, after, dice) or self._foes.luck(point, after, dice)


class Played(NamedTuple, Generic[S]):
    """One conflict: its last state, the exchanges begun on the way, their luck, and whether any of the party fell."""

    end: S
    length: int
    luck: float
    any_out: bool
    rolled: int
    """How many of the exchanges had dice."""


class Playout(Generic[S]):
    """The dice come from one seed."""

    def __init__(self, player: Player[S], seed: int) -> None:
        self._player, self._dice, self._spare = player, Dice(seed), Dice(seed + 1)
        self.walk = Walk(player.game)

    def runs(self, start: Point[S], runs: int) -> Runs:
        game = self.walk.game
        ends, lengths, luck, any_out, _ = zip(*(self.conflict(start) for _ in range(runs)), strict=True)
        outcomes, reckoned = [game.outcome(end) for end in ends], reckon(game, start[0], ends)
        won, lost = ([outcome == goal for outcome in outcomes] for goal in ("win", "lose"))
        lucky = luck if any(luck) else None
        return Runs(won, lost, lengths, reckoned.toll, reckoned.out, luck=lucky, any_out=any_out)

    def rested(self, state: S) -> S:
        """After all that the game gives for nothing between two conflicts."""
        for _ in range(LONGEST):
            if not (move := self.walk.game.respite(state)):
                break
            state = self.conflict(self.walk.make(state, move), longest=0).end
        return state

    def conflict(self, point: Point[S], longest: int = LONGEST) -> Played[S]:
        walk, player, length, luck = self.walk, self._player, 0, 0.0
        standing, any_out, rolled = standing_party(walk.game, point[0]), False, set()
        while True:
            state, exchange, prompt = point
            if exchange and isinstance(prompt, Roll):
                before, point = point, walk.throw(point, self._dice)
                luck += player.luck(before, point, self._spare)
                rolled.add(length)
                continue
            if exchange and isinstance(prompt, Choice):
                picks = player.picks(state, exchange, prompt)
                point = walk.reach(exchange.advance(state, Answer(picks=picks)))
                continue
            any_out = any_out or not standing.isdisjoint(walk.game.out(state))
            if length < longest and walk.game.outcome(state) is None and (move := player.move(state)):
                point, length = walk.make(state, move), length + 1
            else:
                return Played(state, length, luck, any_out, len(rolled))
