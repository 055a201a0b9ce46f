"""Zones in a line, the distances between them, and the Zone Tags that bind a fight."""

from dataclasses import replace

from affray.games.medievalien.notation import CHOKEPOINT, Zone
from affray.games.medievalien.sheet import Foe
from affray.games.medievalien.state import KnightsTable


def place_of(table: KnightsTable, name: str) -> int:
    """Until they move, knights are in the first Zone and their enemies in the last."""
    for place, zone in enumerate(table.zones):
        if zone.name == table.places.get(name):
            return place
    return len(table.zones) - 1 if isinstance(table.characters.get(name), Foe) else 0


def zone_of(table: KnightsTable, name: str) -> Zone:
    return table.zones[place_of(table, name)]


def distance(table: KnightsTable, one: str, other: str) -> int:
    return abs(place_of(table, one) - place_of(table, other))


def weapon_in_range(table: KnightsTable, who: str, target: str) -> str:
    apart = distance(table, who, target)
    return next((name for name, reach in table.knight(who).arms.items() if apart in reach), "")


def zone_to_strike_from(table: KnightsTable, who: str, target: str, *, helped: bool = False) -> str:
    """The nearest Zone that has the target in range: the knight's own, if it will do. Helpers need open ground."""
    here, there = place_of(table, who), place_of(table, target)
    reach = {apart for distances in table.knight(who).arms.values() for apart in distances}
    narrow = [helped and CHOKEPOINT in zone.tags for zone in table.zones]
    places = (place for place in range(len(narrow)) if abs(place - there) in reach)
    nearest = min(
        places, key=lambda place: (narrow[place] or narrow[there], abs(place - here)), default=there
    )
    return table.zones[nearest].name


def way_into_range(table: KnightsTable, who: str, target: str) -> str:
    """The Zone to strike from, unless the field is too small for any of the knight's weapons."""
    zone = zone_to_strike_from(table, who, target)
    return zone if weapon_in_range(moved(table, who, zone), who, target) else ""


def moved(table: KnightsTable, name: str, zone: str) -> KnightsTable:
    """Moving ends any one-on-one fight that the mover was in."""
    if zone_of(table, name).name == zone:
        return table
    return replace(disengaged(table, name), places={**table.places, name: zone})


def disengaged(table: KnightsTable, name: str = "") -> KnightsTable:
    """With no one-on-one fight left for this character or, given no name, for anyone."""
    characters = {
        other: replace(sheet, engaged_with="")
        if isinstance(sheet, Foe) and sheet.engaged_with and name in ("", other, sheet.engaged_with)
        else sheet
        for other, sheet in table.characters.items()
    }
    return replace(table, characters=characters)


def chokepoint(table: KnightsTable, who: str, target: str) -> str:
    """The Chokepoint that an attack is made from or into, if there is one."""
    zones = (zone_of(table, who), zone_of(table, target))
    return next((zone.name for zone in zones if CHOKEPOINT in zone.tags), "")


def rival(table: KnightsTable, who: str, target: str) -> str:
    """The other knight who is fighting the target one-on-one, and so keeps this one out."""
    holder = table.foe(target).engaged_with
    held = holder not in ("", who) and holder in table.standing and chokepoint(table, holder, target)
    return holder if held else ""


def approach(table: KnightsTable, who: str, target: str, *, helped: bool) -> KnightsTable:
    """With the knight in the Zone that they would strike from."""
    return moved(table, who, zone_to_strike_from(table, who, target, helped=helped))
