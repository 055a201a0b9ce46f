"""What the table itself adds to a knight's pool: the Xeno, an ambush, helpers and the Tags that stay invoked."""

from collections.abc import Iterable

from affray.games.medievalien.notation import Zone
from affray.games.medievalien.rules.conflict import against_xeno
from affray.games.medievalien.rules.zones import zone_of
from affray.games.medievalien.state import KnightsTable


def tags_in_play(table: KnightsTable, who: str, zones: Iterable[Zone]) -> list[str]:
    """The knight's own Tags, those of the Zones that the deed touches, and the Season's."""
    own = [tag.name for tag in table.knight(who).tags] if who else []
    return list(dict.fromkeys((*own, *(tag for zone in zones for tag in zone.tags), *table.season)))


def shared_modifier(table: KnightsTable, target: str = "") -> int:
    """What invoked Tags do to every knight's roll, wherever they stand: the Season's and those of a target's Zone."""
    zones = table.zones if len(table.zones) == 1 else [zone_of(table, target)] if target else []
    return sum(table.invoked.get(tag, 0) for tag in tags_in_play(table, "", zones))


def xeno_modifier(table: KnightsTable) -> int:
    return against_xeno(table.clues, table.xeno().lethality)


def attack_modifier(table: KnightsTable) -> int:
    """What every knight's attack has in this fight, before any helpers."""
    xeno = table.fight.xeno
    return xeno_modifier(table) + shared_modifier(table, xeno) if xeno else shared_modifier(table)


def defends_against_xeno(table: KnightsTable) -> bool:
    return table.rulings.defending == "against_xeno"


def defence_modifier(table: KnightsTable) -> int:
    return (xeno_modifier(table) if defends_against_xeno(table) else 0) - table.surprise_disadvantage


def willing_helpers(table: KnightsTable, who: str) -> tuple[str, ...]:
    """Those who assist under that tactic: every other standing knight, for as long as each adds a die."""
    others = [name for name in table.standing_company if name != who]
    dice = table.rulings.assistance(len(others)) if "assist" in table.tactics else 0
    return tuple(others[: table.rulings.helpers]) if dice else ()
