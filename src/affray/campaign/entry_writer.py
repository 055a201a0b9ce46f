"""The entries of one command, as they are written up."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial
from typing import Any

from affray.campaign.changes import Change, upkeep
from affray.campaign.entries import Entry, Kind
from affray.campaign.log import Log
from affray.campaign.seats import Seat, shown_to_players
from affray.campaign.snapshots import Snapshot, take
from affray.engine.masking import Mask
from affray.engine.position import Turn
from affray.engine.secrecy import keep_track
from affray.errors import Forbidden
from affray.kit.events import Event


def timestamp() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


@dataclass
class EntryWriter:
    """It reads the log and writes nothing; `now` and `entries` are the result."""

    log: Log
    now: Snapshot
    revision: int
    seat: Seat
    seen: int | None = None
    entries: list[Entry] = field(default_factory=list)
    sent: object = ()
    """The words that a player sent, if it is their command."""

    @property
    def next(self) -> int:
        return self.revision + len(self.entries) + 1

    def require_gm(self, deed: str) -> None:
        if self.seat.role != "gm":
            raise Forbidden(f"Only the GM can {deed}. Ask them.")

    def add(
        self,
        kind: Kind,
        exchange: int,
        command: Mapping[str, Any],
        made: list[Change],
        events: Sequence[Event],
        private: str = "",
        again: Callable[[Mask], Turn[Any]] | None = None,
    ) -> None:
        """`again` words the events under a mask. For a command that is played, that is to take it again."""
        again = again or partial(take, self.now.position, command, exchange)
        before, self.now = self.now, self.now.reached_by(made)
        # Reading the position back checks every bound, so nothing is logged that would not load.
        if (tracked := keep_track(before.position, self.now.position, self.sent)) is not self.now.position:
            kept = upkeep(self.now.to(tracked), "secret")
            made, self.now = [*made, *kept], self.now.after(kept)
        self.entries.append(
            Entry(
                number=self.next,
                exchange=exchange,
                kind=kind,
                time=timestamp(),
                seat=self.seat.id,
                by=self.seat.name,
                command=command,
                changes=made,
                told=[event.to_json() for event in events],
                shown=shown_to_players(before.position, self.now.position, events, again, self.sent),
                private=private,
            )
        )
