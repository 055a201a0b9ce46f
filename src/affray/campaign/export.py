"""A whole campaign as one versioned JSON document. Its log is read an entry at a time, since it may be huge."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Annotated, Any, Literal

from annotated_types import Len
from pydantic import BaseModel, ConfigDict, TypeAdapter, ValidationError
from pydantic_core import from_json

from affray import limits, words
from affray.campaign.changes import Mismatch, Saved, apply
from affray.campaign.entries import PLAYED, RESTATED, Entry
from affray.campaign.seats import Settings
from affray.campaign.shelf import require_encounter
from affray.engine.saving import restore
from affray.errors import AffrayError, BadFile, Malformed, StorageError, TooLarge
from affray.games import find_game, game_name
from affray.kit.events import Event
from affray.scenarios.scenario import check
from affray.scenarios.toml import require_shallow

FORMAT = "affray-campaign"
VERSION = 3
"""Format 2 added the shelf. Format 3 gives events their data, and retells exchanges whole."""

_ENTRY, _EVENTS = TypeAdapter(Entry), TypeAdapter(list[Event])
_SPACE = re.compile(r"[ \t\n\r]*")


class Export(BaseModel):
    model_config = ConfigDict(extra="forbid", arbitrary_types_allowed=True)

    format: Literal["affray-campaign"]
    version: Literal[1, 2, 3]
    name: str
    game: str
    created: str
    settings: Settings
    cast: list[str]
    """The characters in order, which sets their turns and which a JSON tool may lose by sorting keys."""
    position: Saved
    entries: Annotated[list[slice], Len(1, limits.LOG_ENTRIES + 1)]
    """Where each one is in the text."""
    shelf: Annotated[list[dict[str, Any]], Len(0, limits.SHELF)] = []


def export(about: dict[str, Any], saved: Saved, entries: Iterable[Entry], shelf: list[dict[str, Any]]) -> str:
    """Plain ASCII with one entry to a line, so that it survives any editor and compares well."""
    head = {
        "format": FORMAT,
        "version": VERSION,
        **about,
        **({"shelf": shelf} if shelf else {}),
    }
    head |= {"cast": list(saved["state"]["characters"]), "position": saved}
    lines = [f"{json.dumps(key)}: {json.dumps(value)}" for key, value in head.items()]
    log = ",\n".join(json.dumps(vars(entry)) for entry in entries)
    return "".join(["{\n", ",\n".join(lines), ',\n"entries": [\n', log, "\n]\n}\n"])


def read_export(text: str, source: str, keep: Callable[[Entry], object] = id) -> Export:
    """An export whose log leads, change by change, to its position, and whose position can be played on.

    `keep` is handed each entry as it is read, so before the whole is known to be sound.
    """

    def refusal(problem: str) -> BadFile:
        return BadFile([words.plain(f"{source}: {problem} Nothing was imported.")])

    if len(text) > limits.EXPORT_BYTES:
        raise TooLarge(f"{source} is over the limit of {limits.EXPORT_BYTES // 1_000_000} MB.")
    text = text.lstrip("\ufeff")
    try:
        data = _Outline(text).read()
    except (ValueError, RecursionError) as error:
        raise refusal(f"this is not whole JSON ({error}). Export it again.") from None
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
        read.position = _replayed(read, _entries(text, read.entries), keep)
        position = restore(find_game(read.game), read.position)
        for keys in read.shelf:
            require_shallow(keys, "its shelf")
            require_encounter(check(keys, "its shelf"), read.game)
        position.game.board(position.state, True)
        for number in position.open:
            position.ask(number)
    except ValidationError as error:
        raise refusal(_problem(error)) from None
    except StorageError:
        raise
    except AffrayError as error:
        raise refusal(str(error)) from None
    except (Mismatch, LookupError, TypeError, ValueError, AttributeError):
        raise refusal(
            "its log does not lead to its position, so it was cut or edited. Export it again."
        ) from None
    return read


def _problem(error: ValidationError, *within: object) -> str:
    first = error.errors()[0]
    return f"{'.'.join(map(str, (*within, *first['loc'])))[:200]}: {first['msg']}. Export it again."


def _parsed(text: str) -> Any:
    return from_json(text.encode(errors="replace"), allow_inf_nan=False)


class _Outline:
    """The document's keys and values, with a slice of the text in place of each entry."""

    def __init__(self, text: str) -> None:
        self._text, self._at, self._decoder = text, 0, json.JSONDecoder()

    def read(self) -> dict[str, Any]:
        data: dict[str, Any] = {}
        if self._took("{"):
            for _ in self._items("}"):
                key = words.fold(str(_parsed(self._text[self._value()])))
                self._require(":")
                if key == "entries" and self._took("["):
                    data[key] = [self._value() for _ in self._items("]")]
                else:
                    data[key] = _parsed(self._text[self._value()])
        else:
            self._value()
        if self._skip() < len(self._text):
            raise json.JSONDecodeError("Extra data", self._text, self._at)
        return data

    def _items(self, closing: str) -> Iterator[None]:
        if not self._took(closing):
            yield
            while self._took(","):
                yield
            self._require(closing)

    def _value(self) -> slice:
        start = self._skip()
        _, self._at = self._decoder.raw_decode(self._text, start)
        return slice(start, self._at)

    def _skip(self) -> int:
        found = _SPACE.match(self._text, self._at)
        self._at = found.end() if found else self._at
        return self._at

    def _took(self, mark: str) -> bool:
        if found := self._text.startswith(mark, self._skip()):
            self._at += 1
        return found

    def _require(self, mark: str) -> None:
        if not self._took(mark):
            raise json.JSONDecodeError(f"Expecting '{mark}'", self._text, self._at)


def _entries(text: str, places: list[slice]) -> Iterator[Entry]:
    for index, place in enumerate(places):
        try:
            entry = _ENTRY.validate_python(_parsed(text[place]), extra="forbid")
            _EVENTS.validate_python([*entry.told, *entry.shown], extra="forbid")
        except ValidationError as error:
            raise Malformed(_problem(error, "entries", index)) from None
        yield entry


def _replayed(read: Export, entries: Iterable[Entry], keep: Callable[[Entry], object]) -> Saved:
    saved: Saved = {}
    undone: set[int] = set()
    flagged: dict[bool, set[int]] = {True: set(), False: set()}
    for number, entry in enumerate(entries, 1):
        in_place = entry.number == number and 0 < entry.exchange <= number
        if not in_place or (number == 1) != (entry.kind == "start"):
            raise Mismatch
        saved = apply(saved, entry.changes)
        if entry.kind in PLAYED:
            flagged[entry.undone].add(entry.exchange)
        elif entry.undone:
            raise Mismatch
        elif entry.kind == "undo":
            undone.add(entry.exchange)
        elif entry.kind == "redo":
            undone.remove(entry.exchange)
        if entry.kind == "undo":
            _require_readable(entry)
        keep(entry)
    flags_agree = flagged[True] <= undone and undone.isdisjoint(flagged[False])
    opened_here = all(0 < int(n) <= len(read.entries) for n in saved["open"])
    sheets = saved["state"]["characters"]
    if saved != read.position or not (flags_agree and opened_here) or sorted(read.cast) != sorted(sheets):
        raise Mismatch
    return saved | {"state": saved["state"] | {"characters": {name: sheets[name] for name in read.cast}}}


def _require_readable(undo: Entry) -> None:
    for data in (event["data"] for event in (*undo.told, *undo.shown) if event["kind"] == RESTATED):
        for line in data["lines"]:
            if not all(
                type(number) is int for number in (line["entry"], line["event"], *data.get("whole", ()))
            ):
                raise Mismatch
            event = {key: value for key, value in line.items() if key not in ("entry", "event")}
            _EVENTS.validate_python([event if "whole" in data else {"kind": "", **event}], extra="forbid")
