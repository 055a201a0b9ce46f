"""The tactics that a figure takes for granted, in words."""

from collections.abc import Iterable, Sequence
from typing import Any

from affray import words
from affray.kit.game import Game
from affray.kit.rulings import Rules
from affray.kit.tactics import read_tactics, titles


def full_tactics(game: Game[Any]) -> tuple[str, ...]:
    return read_tactics(game.tactics, "full")


def tactics_line(game: Game[Any], tactics: Sequence[str]) -> str:
    """Nothing, in a game that has no tactics."""
    rest = titles(game.tactics, {each.name for each in game.tactics} - set(tactics), "or")
    if not tactics:
        return f"This assumes plain play, with no {rest}." if rest else ""
    without = f", and no {rest}" if rest else ""
    return f"This assumes these tactics: {titles(game.tactics, tactics)}{without}."


def idle_rulings(game: Game[Any], tactics: Sequence[str], keys: Iterable[str]) -> tuple[str, ...]:
    """A sentence for each of these rulings that matters only under a tactic that is not in force."""
    told = []
    for key in keys:
        needed = [tactic.name for tactic in game.tactics if key in tactic.rulings]
        if needed and set(needed).isdisjoint(tactics):
            told.append(
                f"The ruling {key} cannot matter here. The tactic {words.series(needed, 'or')} would bring it in."
            )
    return tuple(told)


def differing(ours: Rules, theirs: Rules) -> list[str]:
    return [key for key, value in vars(ours).items() if vars(theirs).get(key, value) != value]
