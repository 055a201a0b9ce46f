"""A plan told in a few sentences, from what it is seen to do: by itself, or else through the real rules."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from affray import words
from affray.analysis.default_analyst.playout import Player, Playout
from affray.analysis.planner import Planner
from affray.kit.moves import Exchange, Move
from affray.kit.prompts import Choice
from affray.kit.references import actor_of
from affray.kit.solving import Habit, Plan
from affray.kit.state import State

_TURNS = 200
_TURNS_IF_SLOW = 40
_MOST_CHARACTERS = 5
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
        who = actor_of(first.move)
        told = first.label.removeprefix(f"{who}: ").replace(f": {who}, ", ": ").removesuffix(f": {who}")
        self.made.setdefault(who, Counter())[told] += 1
        return first.move

    def picks(self, state: State, exchange: Exchange[Any], choice: Choice) -> tuple[str, ...]:
        return self._planner.picks(state, exchange, choice)


def strategy_of(planner: Planner, plan: Plan[Any], state: State) -> tuple[str, ...]:
    return narrate(plan.habits(state)) or narrate(_habits(planner, plan, state))


def narrate(habits: Iterable[Habit]) -> tuple[str, ...]:
    """A rare habit is told only if it says how rare it is."""
    sentences: dict[str | int, dict[str, list[str]]] = {}
    for place, (does, share, what, who) in enumerate(habits):
        named = sum(isinstance(each, str) for each in sentences)
        worth_telling = share > 0 if "{share}" in does else share >= _WORTH_TELLING
        if worth_telling and (not who or who in sentences or named < _MOST_CHARACTERS):
            deeds = sentences.setdefault(who or place, {})
            deeds.setdefault(does.replace("{share}", _roughly(share)), []).append(what)
    return tuple(_sentence(who if isinstance(who, str) else "", deeds) for who, deeds in sentences.items())


def _roughly(share: float) -> str:
    tenths = round(10 * share)
    return {0: "a few", 10: "nearly all"}.get(tenths, f"about {tenths}0%")


def _sentence(who: str, deeds: dict[str, list[str]]) -> str:
    told = words.series(f"{does} {words.series(whats)}".rstrip() for does, whats in deeds.items())
    return f"{who} {told}.".lstrip()


def _habits(planner: Planner, plan: Plan[Any], state: State) -> Iterator[Habit]:
    """Of each character whose play is mostly one or two moves."""
    watched = _Watched(planner)
    playout, left = Playout(watched, 0), _TURNS if plan.best else _TURNS_IF_SLOW
    while left > 0:
        left -= max(1, playout.conflict((state, None, None), left)[1])
    for who, made in watched.made.items():
        usual = {move: times / made.total() for move, times in made.most_common(2)}
        if made.total() >= _FEWEST_TURNS and sum(usual.values()) >= _MOSTLY:
            for does, move in zip(("mostly plays", "at times"), usual, strict=False):
                yield Habit(does, usual[move], f'"{move}"', who or "The party")
