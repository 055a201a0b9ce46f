"""Fatigue and its Tags, going KO, and being tended."""

from dataclasses import replace

from affray import limits
from affray.games.medievalien.rules.zones import disengaged
from affray.games.medievalien.sheet import Knight, Tag
from affray.games.medievalien.state import KnightsTable
from affray.kit.state import with_sheet


def safest_attribute(knight: Knight) -> str:
    """Where a cost hurts least in a fight: never on a 1, and away from the Attributes that they fight best with."""
    ratings, fighting = knight.ratings, knight.fighting
    return min(ratings, key=lambda name: (ratings[name] <= 1, name in fighting, ratings[name]))


def fatigued(knight: Knight, attribute: str, marks: int = 1) -> Knight:
    marked = min(knight.fatigue.get(attribute, 0) + marks, knight.attributes[attribute])
    return replace(knight, fatigue={**knight.fatigue, attribute: marked})


def with_fatigue(table: KnightsTable, who: str, attribute: str, marks: int = 1) -> KnightsTable:
    """A knight who goes KO no longer holds a Chokepoint."""
    knight = fatigued(table.knight(who), attribute, marks)
    return with_sheet(disengaged(table, who) if knight.ko else table, who, knight)


def tagged(knight: Knight, tag: Tag) -> Knight:
    if tag in knight.tags:
        return knight
    return replace(knight, tags=(*knight.tags, tag)[-limits.ITEMS :])


def rested(knight: Knight) -> Knight:
    """Back to full ratings, with no Fatigue Tags."""
    kept = tuple(tag for tag in knight.tags if not tag.attribute)
    return replace(knight, fatigue=dict.fromkeys(knight.attributes, 0), tags=kept)


def tended(knight: Knight) -> Knight:
    marks = {name: min(knight.fatigue.get(name, 0), full - 1) for name, full in knight.attributes.items()}
    return replace(knight, fatigue=marks)


def tending_is_rolled(table: KnightsTable) -> bool:
    return table.combat is not None and table.rulings.tending == "conflict"
