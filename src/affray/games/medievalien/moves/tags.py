"""Seasonal, Zone and Fatigue Tags: which ones the GM can invoke, and the moves that write and erase them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Annotated

from affray import limits
from affray.errors import Illegal, TooLarge
from affray.games.medievalien.notation import FOG, read_tag
from affray.games.medievalien.rules.zones import zone_of
from affray.games.medievalien.sheet import Tag
from affray.games.medievalien.state import Table
from affray.kit.events import Event
from affray.kit.game import with_sheet
from affray.kit.moves import Move, Step
from affray.kit.params import Given, Name, One
from affray.kit.prompts import Option

SEASON = "Season"


def invocable(effect: str) -> Callable[[Table, Given], list[Option]]:
    """The knight's own Tags, those of the Zones that the deed touches, and the Season's."""

    def options(table: Table, given: Given) -> list[Option]:
        zones = (zone_of(table, name) for name in (given["who"], given.get("target")) if name)
        own = (tag.name for tag in table.knight(given["who"]).tags)
        tags = dict.fromkeys((*own, *(tag for zone in zones for tag in zone.tags), *table.season))
        return [
            Option(tag, hint=effect + " if sight matters" * (tag == FOG and effect.startswith("-")))
            for tag in tags
        ]

    return options


def _bearers(table: Table) -> dict[str, tuple[str, ...]]:
    """The Tags of everything that can have some. A Zone is "Zone NAME" only if a knight shares its name."""
    bearers = {name: tuple(dict.fromkeys(tag.name for tag in k.tags)) for name, k in table.knights.items()}
    zones = {_zone_label(table, zone.name): zone.tags for zone in table.zones}
    return {SEASON: table.season, **zones, **bearers}


def _zone_label(table: Table, zone: str) -> str:
    return f"Zone {zone}" if zone in table.characters or zone == SEASON else zone


def _retagged(table: Table, on: str, change: Callable[[tuple[str, ...]], tuple[str, ...]]) -> Table:
    now = _bearers(table)[on]
    tags = change(now)
    if len(tags) > limits.ITEMS:
        raise TooLarge(f"{on} has {limits.ITEMS} Tags already. Erase some with untag.")
    if on in table.knights:
        knight = table.knight(on)
        kept = (tag for tag in knight.tags if tag.name in tags)
        added = (Tag(name=name) for name in tags if name not in now)
        return with_sheet(table, on, replace(knight, tags=(*kept, *added)))
    if on == SEASON:
        return replace(table, season=tags)
    zones = (
        replace(zone, tags=tags) if _zone_label(table, zone.name) == on else zone for zone in table.zones
    )
    return replace(table, zones=tuple(zones))


@dataclass(frozen=True, kw_only=True)
class AddTag(Move[Table]):
    """Write a Tag on the Season, a Zone or a knight. No Lull clears it."""

    verb = "tag"
    title = "Write a Tag"
    group = "scene"

    tag: Annotated[str, Name("Tag, such as #Winter", required=True)]
    on: Annotated[
        str, One("On", lambda table, _: list(_bearers(table)), noun="place for a Tag", required=True)
    ] = SEASON

    def begin(self, state: Table) -> Step[Table]:
        tag = read_tag(self.tag)
        if tag in _bearers(state)[self.on]:
            raise Illegal(f"{self.on} has {tag} already.")
        return Step(
            _retagged(state, self.on, lambda tags: (*tags, tag)), (Event("tag", f"{self.on}: {tag}."),)
        )


def _written(table: Table, given: Given) -> list[str]:
    return list(dict.fromkeys(tag for tags in _bearers(table).values() for tag in tags))


def _having(table: Table, given: Given) -> list[str]:
    return [name for name, tags in _bearers(table).items() if given["tag"] in tags]


@dataclass(frozen=True, kw_only=True)
class EraseTag(Move[Table]):
    """Erase a Tag. Any Fatigue that came with it stays."""

    verb = "untag"
    title = "Erase a Tag"
    group = "scene"

    tag: Annotated[str, One("Tag", _written, noun="Tag", required=True)] = ""
    on: Annotated[str, One("From", _having, noun="bearer of that Tag", required=True)] = ""

    @classmethod
    def allow(cls, state: Table) -> None:
        if not _written(state, {}):
            raise Illegal("There is no Tag to erase.")

    def begin(self, state: Table) -> Step[Table]:
        erased = _retagged(state, self.on, lambda tags: tuple(tag for tag in tags if tag != self.tag))
        return Step(erased, (Event("tag", f"{self.on} loses {self.tag}."),))
