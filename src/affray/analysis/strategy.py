"""A plan told in a few sentences, from what it is seen to do."""

from collections import Counter
from typing import Any

from affray import words
from affray.analysis.planner import Planner
from affray.kit.moves import Exchange, Move
from affray.kit.prompts import Choice
from affray.kit.state import State
from affray.search.playout import Player, Playout
from affray.search.walk import actor

_TURNS = 200
_TURNS_IF_SLOW = 40
_MOST_SENTENCES = 5
_WORTH_TELLING = 0.1


class _Watched(Player[Any]):
    def __init__(self, planner: Planner) -> None:
        super().__init__(planner.game)
        self._planner = planner
        self.made: dict[str, Counter[str]] = {}

    def move(self, state: State) -> Move[Any] | None:
        plan = self._planner.plan(state) if self.game.candidates(state) else None
        first = plan.first(state, None) if plan else None
        if not (first and first.move):
            return super().move(state)
        who = actor(first.move)
        told = first.label.replace(f": {who}, ", ": ").removesuffix(f": {who}") if who else first.label
        self.made.setdefault(who, Counter())[told] += 1
        return first.move

    def picks(self, state: State, exchange: Exchange[Any], choice: Choice) -> tuple[str, ...]:
        return self._planner.picks(state, exchange, choice)


def strategy_of(planner: Planner, state: State) -> tuple[str, ...]:
    watched, plan = _Watched(planner), planner.plan(state)
    playout, left = Playout(watched, 0), _TURNS if plan and plan.best else _TURNS_IF_SLOW
    while left > 0:
        left -= max(1, playout.conflict((state, None, None), left)[1])
    return tuple(_sentence(who, made) for who, made in list(watched.made.items())[:_MOST_SENTENCES])


def _sentence(who: str, made: Counter[str]) -> str:
    turns, ((usual, count), *rest) = made.total(), made.most_common(3)
    others = [f'"{move}" ({times})' for move, times in rest if times >= _WORTH_TELLING * turns]
    otherwise = f", and next {words.series(others)}" if others else ""
    seen = f"{count} of {words.count(turns, 'sampled turn')}"
    return f'{who or "The party"} most often plays "{usual}" ({seen}){otherwise}.'
