"""One line of the log."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, cast

from affray.campaign import replies
from affray.campaign.changes import Change
from affray.campaign.seats import Seat
from affray.kit.events import Event
from affray.kit.replies import Event as Told

Kind = Literal["start", "scenario", "move", "answer", "undo", "redo"]
PLAYED: tuple[Kind, ...] = ("scenario", "move", "answer")
"""The kinds that make up an exchange, and so can be undone."""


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
    told: Sequence[Mapping[str, Any]]
    shown: Sequence[Mapping[str, Any]]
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
            "events": cast(Sequence[Told], events),
        }
