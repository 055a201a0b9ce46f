"""One table while people are at it: its campaign, its listeners, and what they have been told.

Everything here runs on the event loop, one command at a time, so every seat hears of them in one order.
"""

import asyncio
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from pydantic_core import to_json

from affray.campaign.campaign import Campaign
from affray.campaign.commands import Command, Make
from affray.campaign.entries import Entry
from affray.campaign.links import Link, Links
from affray.campaign.seats import Seat
from affray.campaign.views import Views
from affray.errors import AffrayError
from affray.games import TITLES
from affray.kit.forms import help_line
from affray.kit.rulings import settings
from affray.web.drafts import Draft, Preview

LOG_PAGE = 40
_BACKLOG = 200

REVOKED, BEHIND = 4401, 4408
"""Why a live channel is closed. After BEHIND, the page connects again and gets the whole view."""


@dataclass(eq=False)
class Listener:
    """A live channel. Its queue holds messages, and lastly the code to close it with."""

    token: str
    seat: Seat
    queue: asyncio.Queue[str | int] = field(default_factory=asyncio.Queue)

    def tell(self, message: dict[str, Any], common: bytes = b"") -> None:
        """`common` is a JSON object with more of the message, written once for all who get it."""
        if self.queue.qsize() <= _BACKLOG:
            text = to_json(message)[:-1] + b"," + common[1:] if common else to_json(message)
            self.queue.put_nowait(text.decode() if self.queue.qsize() < _BACKLOG else BEHIND)


class Room:
    def __init__(self, campaign: Campaign, links: Links) -> None:
        self.campaign, self.links = campaign, links
        self.settings = campaign.settings
        self.listeners: set[Listener] = set()
        self.drafts: dict[str, Draft] = {}
        self.touched = time.monotonic()
        self.after_change: Callable[[], object] = lambda: None
        self._previews: dict[str, Preview] = {}
        self._published = campaign.revision
        self._views = self._fresh_views()

    def view(self, seat: Seat) -> dict[str, Any]:
        self.catch_up()
        return {
            "revision": self.campaign.revision,
            **self._seating(seat),
            **self._views.of(seat),
            "drafts": self._glimpses(seat),
            "log": self.log(seat),
        }

    def log(self, seat: Seat, before: int | None = None) -> list[dict[str, Any]]:
        """A page of the entries that this seat may read, looking some way past those that it may not."""
        page: list[dict[str, Any]] = []
        for _ in range(25):
            entries = self.campaign.entries(LOG_PAGE, before=before)
            page = seen_by(seat, entries) + page
            if len(page) >= LOG_PAGE // 2 or len(entries) < LOG_PAGE:
                break
            before = entries[0].number
        return page

    def submit(self, command: Command, seat: Seat, retry: str = "", seen: int | None = None) -> list[Entry]:
        try:
            entries = self.campaign.submit(command, seat, retry=retry, seen=seen)
        except AffrayError:
            self._publish()
            raise
        finished = self.drafts.pop(seat.id, None) if isinstance(command, Make) else None
        self._publish(entries, drafts=bool(finished and finished.shared))
        return entries

    def catch_up(self) -> None:
        """Tell everyone of what the terminal has played meanwhile."""
        self.campaign.refresh()
        self._publish()

    def reseat(self) -> None:
        """After seats, links or settings change: tell each listener its new place, or that it has none."""
        self.settings = self.campaign.settings
        self._views, self._previews = self._fresh_views(), {}
        seats = {link.id: link.seat for link in self.links.players(self.campaign.id)}
        self.drafts = {
            key: d for key, d in self.drafts.items() if d.seat.role == "gm" or seats.get(key) == d.seat
        }
        for listener in list(self.listeners):
            link = self.links.find(listener.token)
            if link and link.seat:
                listener.seat = seat = link.seat
                listener.tell(
                    {
                        "type": "seats",
                        **self._seating(seat),
                        **self._views.of(seat),
                        "drafts": self._glimpses(seat),
                    }
                )
            else:
                self.listeners.discard(listener)
                listener.queue.put_nowait(REVOKED)
        self.after_change()

    def keep_draft(self, seat: str, preview: Preview | None) -> None:
        was = self.drafts.pop(seat, None)
        self._previews.pop(seat, None)
        if preview:
            self.drafts[seat] = preview.draft
        now = self.drafts.get(seat)
        if was != now and any(draft and draft.shared for draft in (was, now)):
            for listener in self.listeners:
                listener.tell({"type": "drafts", "drafts": self._glimpses(listener.seat)})

    def preview(self, draft: Draft) -> Preview:
        return Preview(draft, self.campaign.position, self.settings)

    def players(self) -> list[Link]:
        return self.links.players(self.campaign.id)

    def _publish(self, entries: Sequence[Entry] = (), *, drafts: bool = False) -> None:
        revision, missed = self.campaign.revision, self.campaign.revision - self._published
        if not missed:
            return
        if len(entries) != missed or entries[-1].number != revision:
            entries = self.campaign.entries(min(missed, _BACKLOG + 1))
        self._published, self._views, self._previews = revision, self._fresh_views(entries), {}
        drafts = drafts or any(draft.shared for draft in self.drafts.values())
        audiences = {listener.seat.role == "gm" for listener in self.listeners}
        common = {gm: to_json(self._views.common(gm)) for gm in audiences}
        for listener in self.listeners:
            seat = listener.seat
            if missed > _BACKLOG:
                listener.queue.put_nowait(BEHIND)
                continue
            update = {
                "type": "update",
                "revision": revision,
                "entries": seen_by(seat, entries),
                **self._views.own(seat),
            }
            if drafts:
                update["drafts"] = self._glimpses(seat)
            listener.tell(update, common[seat.role == "gm"])
        self.after_change()

    def _fresh_views(self, entries: Sequence[Entry] = ()) -> Views:
        position, known = self.campaign.position, {entry.exchange: entry for entry in entries}
        private = {
            number: (known.get(number) or self.campaign.opening(number)).private for number in position.open
        }
        return Views(position, self.settings, private)

    def _seating(self, seat: Seat) -> dict[str, Any]:
        shown = self.settings if seat.role == "gm" else replace(self.settings, handed=())
        seats = [link.seat for link in self.players()]
        return {"table": self._table(), "seat": seat, "seats": seats, "settings": shown}

    def _table(self) -> dict[str, Any]:
        campaign, position = self.campaign, self.campaign.position
        moves = [
            {"verb": kind.verb, "title": kind.title, "help": help_line(kind), "group": kind.group}
            for kind in position.moves.values()
        ]
        table = {
            "id": campaign.id,
            "name": campaign.name,
            "game": campaign.game,
            "title": TITLES[campaign.game],
        }
        rulings = [setting.to_json() for setting in settings(type(position.state.rulings)).values()]
        return table | {"moves": moves, "rulings": rulings}

    def _glimpses(self, seat: Seat) -> list[dict[str, Any]]:
        glimpses = []
        for key, draft in list(self.drafts.items()):
            if not draft.shared:
                continue
            try:
                if key not in self._previews:
                    self._previews[key] = self.preview(draft)
            except AffrayError:
                del self.drafts[key]  # The move is no longer on offer.
                continue
            glimpses.append(self._previews[key].glimpse(seat))
        return list(filter(None, glimpses))


def seen_by(seat: Seat, entries: Sequence[Entry]) -> list[dict[str, Any]]:
    return [seen for entry in entries if (seen := entry.seen_by(seat))]
