"""Seasonal, Zone and Fatigue Tags: which ones the GM can invoke, and the moves that write and erase them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Annotated

from affray import limits
from affray.errors import Illegal, TooLarge
from affray.games.medievalien.notation import FOG, read_tag
from affray.games.medievalien.rules.pools import tags_in_play
from affray.games.medievalien.rules.zones import moved, zone_of
from affray.games.medievalien.sheet import Tag
from affray.games.medievalien.state import KnightsTable
from affray.kit.events import Event
from affray.kit.moves import Move, Step
from affray.kit.params import Given, Name, One
from affray.kit.prompts import Option
from affray.kit.state import with_sheet

SEASON = "Season"


def _touching(table: KnightsTable, given: Given) -> list[str]:
    """A knight who moves first brings the Tags of the Zone that they enter into play."""
    who = given["who"]
    table = moved(table, who, given["zone"]) if given.get("zone") else table
    return tags_in_play(table, who, (zone_of(table, name) for name in (who, given.get("target")) if name))


def invocable(dice: int) -> Callable[[KnightsTable, Given], list[Option]]:
    def options(table: KnightsTable, given: Given) -> list[Option]:
        return [
            Option(tag, hint=f"{dice:+}d6" + (" if sight matters" if tag == FOG and dice < 0 else ""))
            for tag in _touching(table, given)
        ]

    return options


def invoked(dice: int) -> Callable[[KnightsTable, Given], tuple[str, ...]]:
    """The Tags that stay invoked one way, but for any that the GM has just invoked against this roll."""

    def tags(table: KnightsTable, given: Given) -> tuple[str, ...]:
        touching = _touching(table, given) if table.invoked else ()
        return tuple(
            t for t in touching if table.invoked.get(t) == dice and t not in given.get("hinders", ())
        )

    return tags


def _bearers(table: KnightsTable) -> dict[str, tuple[str, ...]]:
    """The Tags of everything that can have some. A Zone is "Zone NAME" only if a knight shares its name."""
    bearers = {name: tuple(dict.fromkeys(tag.name for tag in k.tags)) for name, k in table.knights.items()}
    zones = {_zone_label(table, zone.name): zone.tags for zone in table.zones}
    return {SEASON: table.season, **zones, **bearers}


def _zone_label(table: KnightsTable, zone: str) -> str:
    return f"Zone {zone}" if zone in table.characters or zone == SEASON else zone


def _retagged(
    table: KnightsTable, on: str, change: Callable[[tuple[str, ...]], tuple[str, ...]]
) -> KnightsTable:
    now = _bearers(table)[on]
    tags = change(now)
    if len(tags) > limits.ITEMS:
        raise TooLarge(f"{on} has {limits.ITEMS} Tags already. Erase some with `untag`.")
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
class AddTag(Move[KnightsTable]):
    """Write a Tag on the Season, a Zone or a knight. No Lull clears it."""

    verb = "tag"
    title = "Write a Tag"
    group = "scene"

    tag: Annotated[str, Name("Tag, such as #Winter", required=True)]
    on: Annotated[
        str, One("On", lambda table, _: list(_bearers(table)), noun="place for a Tag", required=True)
    ] = SEASON

    def begin(self, state: KnightsTable) -> Step[KnightsTable]:
        tag = read_tag(self.tag)
        if tag in _bearers(state)[self.on]:
            raise Illegal(f"{self.on} has {tag} already.")
        return Step(
            _retagged(state, self.on, lambda tags: (*tags, tag)), (Event("tag", f"{self.on}: {tag}."),)
        )


def _written(table: KnightsTable, given: Given) -> list[str]:
    return list(dict.fromkeys(tag for tags in _bearers(table).values() for tag in tags))


def _having(table: KnightsTable, given: Given) -> list[str]:
    return [name for name, tags in _bearers(table).items() if given["tag"] in tags]


@dataclass(frozen=True, kw_only=True)
class EraseTag(Move[KnightsTable]):
    """Erase a Tag. Any Fatigue that came with it stays."""

    verb = "untag"
    title = "Erase a Tag"
    group = "scene"

    tag: Annotated[str, One("Tag", _written, noun="Tag", required=True)] = ""
    on: Annotated[str, One("From", _having, noun="bearer of that Tag", required=True)] = ""

    @classmethod
    def allow(cls, state: KnightsTable) -> None:
        if not _written(state, {}):
            raise Illegal("There is no Tag to erase.")

    def begin(self, state: KnightsTable) -> Step[KnightsTable]:
        erased = _retagged(state, self.on, lambda tags: tuple(tag for tag in tags if tag != self.tag))
        still = {tag: dice for tag, dice in state.invoked.items() if tag in _written(erased, {})}
        return Step(replace(erased, invoked=still), (Event("tag", f"{self.on} loses {self.tag}."),))


_WAYS = (
    Option("against", "Against", "-1d6"),
    Option("favour", "In favour", "+1d6"),
    Option("off", "Only when I say"),
)


def _invocable(table: KnightsTable, given: Given) -> list[str]:
    return list(dict.fromkeys((*_written(table, given), *table.invoked)))


@dataclass(frozen=True, kw_only=True)
class InvokeTag(Move[KnightsTable]):
    """Invoke a Tag on every roll that it touches, until you stop. No player can leave it out."""

    verb = "invoke"
    title = "Keep a Tag invoked"
    group = "scene"

    tag: Annotated[str, One("Tag", _invocable, noun="Tag", required=True)] = ""
    way: Annotated[str, One("How", _WAYS, noun="way to invoke it", required=True)] = "against"

    @classmethod
    def allow(cls, state: KnightsTable) -> None:
        if not _invocable(state, {}):
            raise Illegal("There is no Tag to invoke. Write one with `tag`.")

    def begin(self, state: KnightsTable) -> Step[KnightsTable]:
        kept = {tag: dice for tag, dice in state.invoked.items() if tag != self.tag}
        said = f"{self.tag} now counts only when the GM invokes it on a roll."
        if self.way != "off":
            kept[self.tag] = -1 if self.way == "against" else 1
            effect = "a Disadvantage" if self.way == "against" else "an Advantage"
            said = f"{self.tag} now gives {effect} on every roll that it touches."
        return Step(replace(state, invoked=kept), (Event("tag", said),))
