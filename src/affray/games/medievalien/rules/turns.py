"""Who is in a fight, and whose turn it is."""

from dataclasses import replace

from affray.games.medievalien.sheet import MOST_KNIGHTS
from affray.games.medievalien.state import KnightsTable


def showdown_party(table: KnightsTable) -> tuple[str, ...]:
    """The knights who face the Xeno unless the players say otherwise: five at most, the standing ones first."""
    knights = table.hunters
    chosen = sorted(knights, key=lambda name: knights[name].ko)[:MOST_KNIGHTS]
    return tuple(name for name in knights if name in chosen)


def foes_left(table: KnightsTable) -> list[str]:
    return [name for name in table.fight.foes if not table.foe(name).defeated]


def to_act(table: KnightsTable) -> list[str]:
    """The knights who still have a turn this round, or a Surprise Attack to defend against."""
    combat = table.fight
    waiting = combat.surprise.defenders if combat.surprise else set(combat.order) - set(combat.acted)
    return [name for name in combat.order if name in waiting and not table.knight(name).ko]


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
