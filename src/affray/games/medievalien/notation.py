"""Tags, weapons, attacks and Zones as people write them: "#InjuredHand", "Bow 1-2", "Nave #Fog"."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated

from annotated_types import Interval

from affray import words
from affray.errors import Malformed
from affray.kit.params import read_items
from affray.kit.references import Trait, Words

FOG, CHOKEPOINT, POISONOUS = "#Fog", "#Chokepoint", "#Poisonous"

_NAME_AND_DISTANCES = re.compile(r"(.*?)(?:(?:^|[\s=:]+)(\d+(?:\s*[/,\-\u30fc]\s*\d+)*))?")

FARTHEST = 2
MOST_ZONES = FARTHEST + 1

Distances = tuple[Annotated[int, Interval(ge=0, le=FARTHEST)], ...]


@dataclass(frozen=True, kw_only=True)
class Zone:
    name: Words
    tags: tuple[Words, ...] = ()


@dataclass(frozen=True, kw_only=True)
class XenoAttack:
    name: Trait
    distances: Distances = (0,)
    tag: Words = ""
    revealed: bool = False


BASIC_ATTACK = XenoAttack(name="Basic Attack", distances=(0, 1, 2))


def read_tag(raw: object) -> str:
    """From "injured hand" or "#InjuredHand" to "#InjuredHand"."""
    parts = " ".join(words.Typed(words.name(raw, "A Tag")).split("#")).split()
    if not parts:
        raise Malformed("A Tag needs a word, as in #InjuredHand.")
    tag = words.name("#" + "".join(part[0].upper() + part[1:] for part in parts), "A Tag")
    return next(iter(words.matches(tag, (FOG, CHOKEPOINT, POISONOUS))), tag)


def read_distances(raw: object) -> Distances:
    """From 1, [0, 2], "0/2" or "0-2"."""
    if isinstance(raw, str):
        typed = re.sub(r"\s*-\s*", "-", words.plain_keys(words.name(raw, "The distances")))
        spans = [part.split("-", 1) for part in re.split(r"[\s/,;]+", typed) if part]
    else:
        spans = [
            [item] for item in (read_items(raw, "Distances") if isinstance(raw, (list, tuple)) else [raw])
        ]
    found: set[int] = set()
    for span in spans:
        ends = [words.whole(end, "A distance, in Zones,", 0, FARTHEST) for end in span]
        found.update(range(min(ends), max(ends) + 1))
    if not found:
        raise Malformed("Give at least one distance: 0 for the same Zone, 1 for the next, 2 for the far one.")
    return tuple(sorted(found))


def show_distances(distances: Distances) -> str:
    return "/".join(map(str, distances))


def show_distance(apart: int) -> str:
    return f"{words.count(apart, 'Zone')} away" if apart else "in the same Zone"


def out_of_range(weapon: str, distances: Distances, target: str, apart: int) -> str:
    works = words.series(map(str, distances), "or")
    return f"{weapon} works at distance {works}, and {target} is {show_distance(apart)}."


def _name_and_tags(raw: object, what: str) -> tuple[str, tuple[str, ...]]:
    name, *tags = words.Typed(words.name(raw, what)).split("#")
    return name.strip(), tuple(dict.fromkeys(map(read_tag, tags)))


def read_weapon(raw: object) -> tuple[str, Distances]:
    """A name and its distances, which are 0 if none is given."""
    typed = words.Typed(words.name(raw, "A weapon or an attack"))
    found = _NAME_AND_DISTANCES.fullmatch(typed.plain)
    if not found or not found[1]:
        raise Malformed(f"{words.quoted(raw)} has no name. Write each as 'Bow 1-2', with semicolons between.")
    return typed.cut(*found.span(1)), read_distances(typed.cut(*found.span(2)) or 0)


def read_weapons(items: Iterable[object]) -> dict[str, Distances]:
    weapons = [read_weapon(item) for item in items]
    require_distinct([name for name, _ in weapons], "weapons")
    return dict(weapons)


def show_weapons(weapons: Mapping[str, Distances]) -> tuple[str, ...]:
    return tuple(f"{name} {show_distances(reach)}" for name, reach in weapons.items())


def read_attack(raw: object) -> XenoAttack:
    """From "Crook 0-1 #Hooked"."""
    weapon, tags = _name_and_tags(raw, "An attack")
    if len(tags) > 1:
        raise Malformed(f"{words.quoted(raw)} has {len(tags)} Tags. An attack brings one at most.")
    name, distances = read_weapon(weapon)
    return XenoAttack(name=name, distances=distances, tag="".join(tags))


def read_attacks(typed: Iterable[object]) -> tuple[XenoAttack, ...]:
    return tuple(map(read_attack, typed)) or (BASIC_ATTACK,)


def show_attacks(attacks: Iterable[XenoAttack]) -> tuple[str, ...]:
    return tuple(map(show_attack, attacks))


def show_attack(attack: XenoAttack) -> str:
    return f"{attack.name} {show_distances(attack.distances)} {attack.tag}".strip()


def read_zone(raw: object) -> Zone:
    name, tags = _name_and_tags(raw, "A Zone")
    if not name:
        raise Malformed(f"The Zone {words.quoted(raw)} has no name. Write it as 'Nave #Fog'.")
    return Zone(name=name, tags=tags)


def read_zones(raw: object) -> tuple[Zone, ...]:
    """From "Nave #Fog; Crypt", or from a number of plain Zones."""
    if isinstance(raw, int) or (isinstance(raw, str) and words.plain_keys(raw).strip().isdecimal()):
        number = words.whole(raw, "The number of Zones", 1, MOST_ZONES)
        return tuple(
            Zone(name=name) for name in (["Field"], ["Near", "Far"], ["Near", "Middle", "Far"])[number - 1]
        )
    return checked_zones([read_zone(item) for item in read_items(raw, "The Zones")])


def checked_zones(zones: Sequence[Zone]) -> tuple[Zone, ...]:
    if not 1 <= len(zones) <= MOST_ZONES:
        raise Malformed(
            f"A field has 1 to {MOST_ZONES} Zones, not {len(zones)}. Write them as 'Nave #Fog; Crypt'."
        )
    require_distinct([zone.name for zone in zones], "Zones")
    return tuple(zones)


def show_zone(zone: Zone) -> str:
    return " ".join((zone.name, *zone.tags))


def require_distinct(names: Sequence[str], what: str) -> None:
    folded = [words.fold(name) for name in names]
    for place, name in enumerate(names):
        if folded[place] in folded[:place]:
            raise Malformed(f"Two {what} are named {words.quoted(name)}. Rename one.")
