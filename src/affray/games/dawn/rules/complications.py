"""Complications: how they rise and fall."""

from affray.games.dawn.rules.ladder import GONE, SMALLEST, step_up
from affray.games.dawn.sheet import Character
from affray.games.dawn.state import Table
from affray.kit.state import sheet_of

UNNAMED = "Setback"


def worsened(die: int, steps: int) -> int:
    """The first step makes a d6, or raises the complication that is there."""
    return step_up(die or SMALLEST, steps) if steps else die


def steps_to(complication: int) -> int:
    """How far up the ladder a complication is. None and a d4 are both one step from a d6."""
    return max(complication - SMALLEST, 0) // 2


def largest(sheet: Character) -> str:
    return max(sheet.complications, key=sheet.complications.__getitem__, default="")


def largest_die(sheet: Character) -> int:
    return max(sheet.complications.values(), default=GONE)


def treatable(table: Table, who: str) -> dict[str, int]:
    """What can be stepped down. Nothing brings someone who is out back into a conflict."""
    sheet = sheet_of(table.characters, who)
    return {} if sheet.out and table.in_conflict else dict(sheet.complications)
