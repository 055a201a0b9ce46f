"""The tactics that a figure takes for granted, in words."""

from collections.abc import Iterable, Sequence
from typing import Any

from affray import words
from affray.kit.game import Game
from affray.kit.rulings import Rules
from affray.kit.tactics import read_tactics


def full_tactics(game: Game[Any]) -> tuple[str, ...]:
    return read_tactics(game.tactics, "full")


def tactics_line(game: Game[Any], tactics: Sequence[str]) -> str:
    """Nothing, in a game that has no tactics."""
    rest = [tactic.name for tactic in game.tactics if tactic.name not in tactics]
    if not tactics:
        return f"This assumes plain play, with no {words.series(rest, 'or')}." if rest else ""
    without = f", and no {words.series(rest, 'or')}" if rest else ""
    return f"This assumes these tactics: {words.series(tactics)}{without}."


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
