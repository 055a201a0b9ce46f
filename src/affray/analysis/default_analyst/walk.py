"""The rules as a tree: the points where somebody chooses or the dice fall, and the steps between them."""

from collections.abc import Hashable, Sequence
from typing import Generic

from affray import limits
from affray.dice.sources import Dice
from affray.engine.forms import bind
from affray.errors import Illegal
from affray.kit.essence import frozen
from affray.kit.game import Game
from affray.kit.move_fields import given_values
from affray.kit.moves import Exchange, Move, Step
from affray.kit.prompts import Answer, Choice, Prompt, Roll
from affray.kit.simple.throws import Throw, resolved
from affray.kit.state import S

LONGEST = limits.EXCHANGES

Point = tuple[S, Exchange[S] | None, Prompt | None]
"""A state between exchanges, or else with the exchange that waits on a roll or a tactical choice."""

_A_THROW = Roll("", "", ())
"""Stands for a Throw's prompt, which only people need: solvers go by its dice."""


class Walk(Generic[S]):
    """Takes steps with none of the referee's bookkeeping, and counts them."""

    def __init__(self, game: Game[S]) -> None:
        self.game, self.steps = game, 0
        self._complete: set[Hashable] = set()

    def make(self, state: S, move: Move[S]) -> Point[S]:
        return self.reach(self.filled(state, move).begin(state))

    def filled(self, state: S, move: Move[S]) -> Move[S]:
        """A candidate as the referee would take it. One that lacked nothing is not checked again."""
        key = frozen(move)
        if key in self._complete:
            return move
        checked = bind(type(move), state, given_values(move))
        if checked == move:
            self._complete.add(key)
        return checked

    def throw(self, point: Point[S], dice: Dice) -> Point[S]:
        """Where a roll leads with these dice. A Throw's explosions are all thrown at once."""
        state, exchange, roll = point
        assert exchange and isinstance(roll, Roll)
        if isinstance(exchange, Throw):
            return self.reach(resolved(exchange, state, exchange.dice(state).throw(dice)))
        return self.reach(exchange.advance(state, Answer(tuple(dice.roll(hand.dice) for hand in roll.hands))))

    def reach(self, step: Step[S]) -> Point[S]:
        """Where a step leads, once each choice that is not tactical has taken its default."""
        for _ in range(LONGEST):
            self.steps += 1
            state, exchange = step.state, step.then
            if exchange is None:
                return self.game.settle(state).state, None, None
            prompt = _A_THROW if isinstance(exchange, Throw) else exchange.ask(state)
            if isinstance(prompt, Roll) or branches(prompt):
                return state, exchange, prompt
            step = exchange.advance(state, Answer(picks=prompt.default))
        raise Illegal(f"An exchange of {self.game.name} never ends if each choice takes its default.")

    def key(self, point: Point[S]) -> Hashable:
        state, exchange, _ = point
        essence = self.game.essence(state)
        return essence if exchange is None else (essence, frozen(exchange))


def branches(choice: Choice) -> bool:
    """Whether policies differ on this choice."""
    return choice.tactical or bool(choice.answers)


def answers(choice: Choice) -> list[tuple[str, ...]]:
    """Each way to answer a tactical choice, its default first."""
    if choice.answers:
        return list(dict.fromkeys([choice.default, *choice.answers]))
    each = [(option.value,) for option in choice.options]
    return list(dict.fromkeys([choice.default, *each, *([] if choice.least else [()])]))


def party_picks(state: S, choice: Choice) -> bool:
    """The GM picks for the foes."""
    return choice.who in state.characters and state.characters[choice.who].party


def pick_label(choice: Choice, picks: Sequence[str]) -> str:
    labels = {option.value: option.label or option.value for option in choice.options}
    return ", ".join(labels.get(pick, pick) for pick in picks) or "None of them"
