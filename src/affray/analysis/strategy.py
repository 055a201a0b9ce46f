"""A plan told in a few sentences, from what it is seen to do."""

from collections import Counter
from typing import Any

from affray.analysis.default_analyst.playout import Player, Playout
from affray.analysis.default_analyst.walk import actor
from affray.analysis.planner import Planner
from affray.kit.moves import Exchange, Move
from affray.kit.prompts import Choice
from affray.kit.state import State

_TURNS = 200
_TURNS_IF_SLOW = 40
_MOST_SENTENCES = 5
_FEWEST_TURNS = 10
_WORTH_TELLING = 0.15
_MOSTLY = 0.6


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
        if len(self.game.candidates(state)) < 2:
            return first.move
        who = actor(first.move)
        told = first.label.removeprefix(f"{who}: ").replace(f": {who}, ", ": ").removesuffix(f": {who}")
        self.made.setdefault(who, Counter())[told] += 1
        return first.move

    def picks(self, state: State, exchange: Exchange[Any], choice: Choice) -> tuple[str, ...]:
        return self._planner.picks(state, exchange, choice)


def strategy_of(planner: Planner, state: State) -> tuple[str, ...]:
    watched, plan = _Watched(planner), planner.plan(state)
    playout, left = Playout(watched, 0), _TURNS if plan and plan.best else _TURNS_IF_SLOW
    while left > 0:
        left -= max(1, playout.conflict((state, None, None), left)[1])
    told = (_sentence(who, made) for who, made in watched.made.items() if made.total() >= _FEWEST_TURNS)
    return tuple(filter(None, told))[:_MOST_SENTENCES]


def _sentence(who: str, made: Counter[str]) -> str:
    """Nothing, unless one or two moves make up most of their play."""
    (usual, often), *rest = made.most_common(2)
    others = {move: times for move, times in rest if times >= _WORTH_TELLING * made.total()}
    if often + sum(others.values()) < made.total() * _MOSTLY:
        return ""
    otherwise = "".join(f', and at times "{move}"' for move in others)
    return f'{who or "The party"} mostly plays "{usual}"{otherwise}.'
