"""Complications: how they rise and fall."""

from affray.games.dawn.rules.ladder import SMALLEST, step_up

UNNAMED = "Setback"


def worsened(die: int, steps: int) -> int:
    """The first step makes a d6, or raises the complication that is there."""
    return step_up(die or SMALLEST, steps) if steps else die


def steps_to(complication: int) -> int:
    """How far up the ladder a complication is. None and a d4 are both one step from a d6."""
    return max(complication - SMALLEST, 0) // 2
