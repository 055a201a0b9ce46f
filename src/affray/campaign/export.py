"""A whole campaign as one versioned JSON document."""

import json
from collections.abc import Iterable
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, Any, Literal

from annotated_types import Len
from pydantic import BaseModel, ConfigDict, TypeAdapter, ValidationError
from pydantic_core import from_json

from affray import limits, words
from affray.campaign.changes import Mismatch, Saved, apply
from affray.campaign.entries import PLAYED, Entry
from affray.campaign.seats import Settings
from affray.errors import AffrayError, BadFile, TooLarge
from affray.games import find_game, game_name
from affray.kit.events import Event
from affray.kit.saving import restore

if TYPE_CHECKING:
    from affray.campaign.campaign import Campaign

FORMAT = "affray-campaign"
VERSION = 1

_EVENTS = TypeAdapter(list[Event])


class Export(BaseModel):
    model_config = ConfigDict(extra="forbid")

    format: Literal["affray-campaign"]
    version: Literal[1]
    name: str
    game: str
    created: str
    settings: Settings
    cast: list[str]
    """The characters in order, which sets their turns and which a JSON tool may lose by sorting keys."""
    position: Saved
    entries: Annotated[list[Entry], Len(1, limits.LOG_ENTRIES + 1)]


def export(campaign: "Campaign", entries: Iterable[Entry], saved: Saved) -> str:
    """Plain ASCII with one entry to a line, so that it survives any editor and compares well."""
    head = {"format": FORMAT, "version": VERSION, "name": campaign.name, "game": campaign.game}
    head |= {"created": campaign.created, "settings": asdict(campaign.settings)}
    head |= {"cast": list(saved["state"]["characters"]), "position": saved}
    lines = [f"{json.dumps(key)}: {json.dumps(value)}" for key, value in head.items()]
    log = ",\n".join(json.dumps(vars(entry)) for entry in entries)
    return "{\n" + ",\n".join([*lines, f'"entries": [\n{log}\n]']) + "\n}\n"


def read_export(text: str, source: str) -> Export:
    """An export whose log leads, change by change, to its position, and whose position can be played on."""

    def refusal(problem: str) -> BadFile:
        return BadFile([words.plain(f"{source}: {problem} Nothing was imported.")])

    if len(text) > limits.EXPORT_BYTES:
        raise TooLarge(f"{source} is over the limit of {limits.EXPORT_BYTES // 1_000_000} MB.")
    try:
        data = from_json(text.lstrip("\ufeff").encode(errors="replace"), allow_inf_nan=False)
    except ValueError as error:
        raise refusal(f"this is not whole JSON ({error}). Export it again.") from None
    data = {words.fold(key): value for key, value in data.items()} if isinstance(data, dict) else {}
    if data.get("format") != FORMAT:
        raise refusal("this is not an Affray export. Make one with affray export.")
    version = data["version"] = words.whole(data.get("version"), f"{source}: version", 1)
    if version > VERSION:
        raise refusal(
            f"it comes from a newer Affray (format {version}; this reads up to {VERSION}). Upgrade Affray."
        )
    try:
        read = Export.model_validate(data)
        read.game = game_name(read.game)
        read.position = _replayed(read)
        position = restore(find_game(read.game), read.position)
        position.game.board(position.state, True)
        for number in position.open:
            position.ask(number)
    except ValidationError as error:
        first = error.errors()[0]
        raise refusal(f"{'.'.join(map(str, first['loc']))[:200]}: {first['msg']}. Export it again.") from None
    except AffrayError as error:
        raise refusal(str(error)) from None
    except (Mismatch, LookupError, TypeError, ValueError, AttributeError):
        raise refusal(
            "its log does not lead to its position, so it was cut or edited. Export it again."
        ) from None
    return read


def _replayed(read: Export) -> Saved:
    saved: dict[str, Any] = {}
    undone = set()
    for number, entry in enumerate(read.entries, 1):
        if (
            entry.number != number
            or not 0 < entry.exchange <= number
            or (number == 1) != (entry.kind == "start")
        ):
            raise Mismatch
        _EVENTS.validate_python([*entry.told, *entry.shown], extra="forbid")
        saved = apply(saved, entry.changes)
        if entry.kind == "undo":
            undone.add(entry.exchange)
        elif entry.kind == "redo":
            undone.remove(entry.exchange)
    flags_agree = all(e.undone == (e.kind in PLAYED and e.exchange in undone) for e in read.entries)
    if (
        saved != read.position
        or not flags_agree
        or not all(0 < int(n) <= len(read.entries) for n in saved["open"])
    ):
        raise Mismatch
    sheets = saved["state"]["characters"]
    if sorted(read.cast) != sorted(sheets):
        raise Mismatch
    return saved | {"state": saved["state"] | {"characters": {name: sheets[name] for name in read.cast}}}
