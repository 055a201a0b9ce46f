"""Who is in a fight, and whose turn it is. The solver applies `next_turn` to arrays."""

from dataclasses import replace
from typing import Any

from affray.games.medievalien.sheet import MOST_KNIGHTS
from affray.games.medievalien.state import KnightsTable


def showdown_party(table: KnightsTable) -> tuple[str, ...]:
    """The knights who face the Xeno unless the players say otherwise: five at most, the standing ones first."""
    knights = table.hunters
    chosen = sorted(knights, key=lambda name: knights[name].ko)[:MOST_KNIGHTS]
    return tuple(name for name in knights if name in chosen)


def foes_left(table: KnightsTable) -> list[str]:
    return [name for name in table.fight.foes if not table.foe(name).defeated]


def next_turn(standing: Any, acted: Any) -> tuple[Any, Any]:
    """The first knight who stands and has not acted; if there is none, a new round begins, in which nobody has.

    It gives that knight and those who have acted before them. Each is a set of seats in the order, a bit for each.
    """
    acted = acted * (standing & ~acted != 0)
    due = standing & ~acted
    return due & -due, acted


def to_act(table: KnightsTable) -> list[str]:
    """The knights who still have a turn this round, or a Surprise Attack to defend against."""
    combat, found = table.fight, []
    waiting = combat.surprise.defenders if combat.surprise else set(combat.order) - set(combat.acted)
    due = sum(
        1 << seat for seat, name in enumerate(combat.order) if name in waiting and not table.knight(name).ko
    )
    while due:
        turn, _ = next_turn(due, 0)
        found.append(combat.order[turn.bit_length() - 1])
        due ^= turn
    return found


def acting(table: KnightsTable) -> str:
    return next(iter(to_act(table)), "")


def turn_taken(table: KnightsTable, who: str) -> KnightsTable:
    combat = table.fight
    if combat.surprise:
        left = tuple(name for name in combat.surprise.defenders if name != who)
        return replace(table, combat=replace(combat, surprise=replace(combat.surprise, defenders=left)))
    return replace(table, combat=replace(combat, acted=tuple(dict.fromkeys((*combat.acted, who)))))


def rolled_over(table: KnightsTable) -> KnightsTable:
    """With the next round begun, if this one or the Surprise Attack is spent."""
    combat = table.combat
    if combat is None or to_act(table):
        return table
    number = combat.round if combat.surprise else combat.round + 1
    return replace(table, combat=replace(combat, round=number, acted=(), surprise=None))


def undeclared(table: KnightsTable) -> bool:
    """Whether a Surprise Attack waits for the GM to say what it is."""
    return bool(table.combat and table.combat.surprise and not table.combat.surprise.attack)
