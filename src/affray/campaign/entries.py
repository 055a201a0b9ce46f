"""One line of the log."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, cast

from affray.campaign import replies
from affray.campaign.changes import Change
from affray.campaign.seats import Seat
from affray.formats.replies import Event as Sent
from affray.kit.events import REASONING, Event

Told = Mapping[str, Any]
"""An event as JSON."""

Kind = Literal["start", "scenario", "move", "answer", "undo", "redo"]
PLAYED: tuple[Kind, ...] = ("scenario", "move", "answer")
"""The kinds that make up an exchange, and so can be undone."""

NARRATION = "narration"
"""The one key of a command that only adds its sender's words to an exchange."""

FIGURE, RESTATED, TOUCHES = "figure", "restated", "touches"
"""The kinds of event that say what a reversal changes, how later lines then read, and what a correction corrects."""


_DESCRIPTION = re.compile("(?<=[.!?]) \u201c(.+)\u201d$", re.DOTALL)


@dataclass(frozen=True, kw_only=True)
class Entry:
    """A command, what it changed, and how that was told.

    An exchange is numbered after its first entry; an undo or redo carries the number of the one it reverses.
    `told` is the events for the GM, and `shown` what players were given at the time. Of a `private` entry,
    only the GM and the seat with that id know.
    """

    number: int
    exchange: int
    kind: Kind
    time: str
    seat: str
    by: str
    command: Mapping[str, Any]
    changes: Sequence[Change]
    told: Sequence[Told]
    shown: Sequence[Told]
    private: str = ""
    undone: bool = False

    @property
    def events(self) -> tuple[Event, ...]:
        return tuple(map(Event.from_json, self.told))

    def seen_by(self, seat: Seat) -> replies.Entry | None:
        """The entry as a seat may read it, if there is anything in it for them."""
        if seat.role != "gm" and self.private and self.private != seat.id:
            return None
        events = self.told if seat.role == "gm" else self.shown
        if self.kind == "undo" and seat.role != "gm":
            events = [event for event in events if event.get("data", {}).get("private", "") in ("", seat.id)]
        if not events:
            return None
        return {
            "number": self.number,
            "exchange": self.exchange,
            "kind": self.kind,
            "time": self.time,
            "by": self.by,
            "private": bool(self.private),
            "undone": self.undone,
            "events": cast(Sequence[Sent], events),
        }


def described(kind: str, text: str) -> tuple[str, str]:
    """A move's event as the rules' words, and then its sender's: a note, or what an action ends by quoting."""
    if kind == "action" and (found := _DESCRIPTION.search(text)):
        return text[: found.start()], found[1]
    return ("", text) if kind == "note" else (text, "")


def headline(entries: Iterable[Entry], *, gm: bool = True, signed: bool = False) -> str:
    """What an exchange was, in one of the sentences that the GM was told, or else the players."""
    events = [(event, entry) for entry in entries for event in (entry.told if gm else entry.shown)]
    if not events:
        return ""
    first, entry = min(events, key=lambda each: (each[0]["kind"] != "action", each[0]["kind"] in REASONING))
    return f"{entry.by}: " * (signed and (first["kind"], entry.kind) == ("note", "move")) + str(first["text"])


def restated(entries: Sequence[Entry]) -> Iterator[Entry]:
    """The end of the log, with the entries that its undos have retold."""
    return restated_by((entry for entry in entries if entry.kind not in PLAYED), entries)


def restated_by(reversals: Iterable[Entry], entries: Iterable[Entry]) -> Iterator[Entry]:
    undos: dict[int, Entry] = {}
    for entry in reversals:
        undos.pop(entry.exchange, None)
        if entry.kind == "undo":
            undos[entry.exchange] = entry
    told, shown = _retellings(e.told for e in undos.values()), _retellings(e.shown for e in undos.values())
    for entry in entries:
        if entry.number in told:
            gm, players = (each.get(entry.number, ()) for each in (told, shown))
            yield replace(
                entry, told=_reading(entry, entry.told, gm), shown=_reading(entry, entry.shown, players)
            )
        else:
            yield entry


def _retellings(undos: Iterable[Sequence[Told]]) -> dict[int, list[Told]]:
    """By the number of each entry that they retell, oldest first."""
    found: dict[int, list[Told]] = {}
    for data in (event["data"] for events in undos for event in events if event["kind"] == RESTATED):
        for number in {*data.get("whole", ()), *(line["entry"] for line in data["lines"])}:
            found.setdefault(number, []).append(data)
    return found


def _reading(entry: Entry, logged: Sequence[Told], retellings: Sequence[Told]) -> list[Told]:
    """Format 2 retold single lines, each in the place of the one that was logged."""
    events = dict(enumerate(logged))
    for retelling in retellings:
        events = {} if "whole" in retelling else events
        for line in (line for line in retelling["lines"] if line["entry"] == entry.number):
            own = {key: value for key, value in line.items() if key not in ("entry", "event")}
            events[line["event"]] = {**events.get(line["event"], {}), **own}
    said = {event["text"] for event in logged}
    return [
        event if event["text"] in said else {**event, "data": {**event.get("data", {}), RESTATED: True}}
        for event in events.values()
    ]
