"""A simple game's ordinary play, as its designer wrote it for each side, and what a conflict costs."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from inspect import getdoc
from typing import Any

from affray.errors import Illegal
from affray.kit.simple.conflict import Conflict
from affray.kit.simple.throws import Action
from affray.kit.solving import Analyst

Play = Callable[[Any, str], Action[Any, Any] | Iterable[Action[Any, Any]] | None]
"""From the table and whose turn it is, the action to take, or several with the most wanted first."""


def wishes(play: Play, state: Conflict) -> Iterable[Action[Any, Any]]:
    wished = play(state, who := state.acting()[0]) or ()
    for each in wished if isinstance(wished, Iterable) and not isinstance(wished, str) else [wished]:
        if not isinstance(each, Action):
            raise Illegal(
                f"{play.__name__} gives {each!r:.40}. It must give an action, as in Strike(who=who)."
            )
        yield each if each.who else replace(each, who=who)


class Bookkeeper(Analyst[Conflict]):
    """It solves nothing, which leaves that to the default analyst."""

    def __init__(self, party: Play | None, foes: Play | None) -> None:
        self._plays = {"The party": party, "The foes": foes}

    def rule_of_thumb(self, state: Conflict) -> tuple[str, ...]:
        if not any(self._plays.values()):
            return ()
        sides = list(self._plays.items())[: 1 + bool(state.side(party=False))]
        return tuple(f"{side}: {_told(play)}" for side, play in sides)

    def toll(self, start: Conflict, end: Conflict) -> Mapping[str, float]:
        return end.measures()


def _told(play: Play | None) -> str:
    if play is None:
        return "Make the first move that the game puts forward."
    return " ".join((getdoc(play) or f"Play as {play.__name__} has it.").partition("\n\n")[0].split())
