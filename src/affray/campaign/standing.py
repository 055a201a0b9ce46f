"""Characters in a line each, for the recap: as a file brought them, and as they stand."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from affray.campaign.entries import Entry
from affray.campaign.seats import Seat
from affray.engine.masking import Mask
from affray.engine.position import Position
from affray.engine.saving import restore
from affray.engine.sight import Sight
from affray.errors import AffrayError
from affray.kit.game import Game
from affray.scenarios.keys import without
from affray.scenarios.landing import sheet_keys


def standing(now: Position[Any], seat: Seat) -> list[str]:
    def lines(table: Position[Any], sight: Sight) -> list[str]:
        return [_stands(table, who) for who in table.state.characters if sight.sees([who])]

    return Mask(seat.sight(now)).shown(now, lines)


def _stands(table: Position[Any], who: str) -> str:
    gauges = table.state.gauges_of(who).items()
    said = ", ".join(
        what if each.shown == "yes" else f"{what} {each.shown}" for what, each in gauges if each.shown
    )
    return f"{who}: {said}." if said else f"{who} is unharmed."


def brought(game: Game[Any], entry: Entry) -> Iterator[str]:
    """Each sheet that an entry adds, in a scenario's own keys."""
    for who, saved in _added(entry):
        with suppress(AffrayError):  # a plug-in's sheets may have changed since
            table = restore(game, {"state": {"characters": {who: saved}}, "open": {}})
            keys = without(sheet_keys(table, who), "name")
            parts = (f"{key.replace('_', ' ')}: {_spelt(value)}" for key, value in keys.items())
            yield f"{who} ({'; '.join(parts) or 'a blank sheet'})."


def _added(entry: Entry) -> Iterator[tuple[str, object]]:
    for change in (change for change in entry.changes if "old" not in change):
        if change["path"] == ["state"]:
            yield from change["new"]["characters"].items()
        elif change["path"][:-1] == ["state", "characters"]:
            yield change["path"][-1], change["new"]


def _spelt(value: object) -> str:
    if isinstance(value, Mapping):
        return ", ".join(f"{key} {_spelt(item)}".strip() for key, item in value.items())
    if isinstance(value, (list, tuple)):
        return ", ".join(f"({_spelt(item)})" if isinstance(item, Mapping) else _spelt(item) for item in value)
    return ("yes" if value else "no") if isinstance(value, bool) else str(value)
