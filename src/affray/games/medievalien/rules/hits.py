"""What a success does to a foe, and how a fight is won or lost."""

from dataclasses import replace
from typing import Literal

from affray.games.medievalien.rules.turns import foes_left
from affray.games.medievalien.rulings import Result
from affray.games.medievalien.state import KnightsTable
from affray.kit.state import with_sheet


def hits_needed(table: KnightsTable) -> int:
    return table.rulings.hits_needed(len(table.fight.order), table.xeno().lethality)


def successes_needed(table: KnightsTable) -> int:
    """The Hits that the Xeno can still take or, in an ordinary combat, one for each opponent."""
    return max(0, hits_needed(table) - table.xeno().hits) if table.fight.xeno else len(foes_left(table))


def struck(table: KnightsTable, target: str, result: Result) -> KnightsTable:
    """After a success: Hits on the Xeno, or the end of anyone else."""
    if target != table.fight.xeno:
        return with_sheet(table, target, replace(table.foe(target), defeated=True))
    hits = min(table.xeno().hits + table.rulings.hits_for(result), hits_needed(table))
    return with_sheet(table, target, replace(table.xeno(), hits=hits))


def fight_outcome(table: KnightsTable) -> Literal["win", "lose"] | None:
    """The win is looked for first, so a Hit that also KOs the last knight wins."""
    if not successes_needed(table) or (table.fight.xeno and table.xeno().defeated):
        return "win"
    return "lose" if all(table.knight(name).ko for name in table.fight.order) else None
